// The page at /room. `?room=` names a room other than the garden.

import { Wardrobe } from "../client.js";
import { DressingRoom } from "../dressing-room.js";
import { openDialog } from "../ui/dialog.js";
import { find } from "../ui/dom.js";
import { translatePage } from "../ui/language.js";
import { LONGEST_NAME, playerName } from "../ui/player-name.js";
import { knock } from "./door.js";
import { arrival } from "./garden.js";
import { Hud } from "./hud.js";
import { Steering } from "./steering.js";
import { View } from "./view.js";
import { Walker } from "./walker.js";

/** @import { Room } from "../client.js" */
/** @import { Place } from "../client/shapes.js" */

/** After a stall, such as a hidden tab, one long step would carry the player through things. */
const LONGEST_STEP_SECONDS = 0.1;

const t = await translatePage();
document.title = `${t("room")} · Wardrobe`;

const roomName = new URLSearchParams(location.search).get("room")?.trim().slice(0, LONGEST_NAME) || "garden";
const wardrobe = new Wardrobe();
const canvas = /** @type {HTMLCanvasElement} */ (find("#view"));
const view = new View(canvas);
const steering = new Steering(canvas, (event) => view.toWorld(event));
const hud = new Hud(find("#hud"), wardrobe, t, { changeLook, changeName: () => enter(null), rejoin: enterAsBefore });

/** @type {Room | null} */
let room = null;
/** @type {Place} */
let place = { ...arrival(), direction: "down", moving: false };
/** @type {Map<string, Walker>} */
let walkers = new Map();

async function enterAsBefore() {
  const account = await wardrobe.me().catch(() => null);
  await enter(account && playerName.value);
}

/** @param {string | null} name Asked for at the door if null. */
async function enter(name) {
  room?.leave();
  room = null;
  find("#hud").hidden = true;
  name ??= await knock(find("main"), wardrobe, t);
  room = wardrobe.join({ room: roomName, name, live: true, ...place });
  hud.watch(room);
  find("#hud").hidden = false;
  canvas.focus(/** @type {FocusOptions} */ ({ focusVisible: false }));
}

function changeLook() {
  const dressingRoom = new DressingRoom();
  const dialog = openDialog(document.body, { title: t("dressingRoom"), closeLabel: t("close"), kind: "wide" },
    dressingRoom,
  );
  dressingRoom.addEventListener("wardrobe-save", () => {
    dialog.close();
    room?.reconnect();
  });
}

/** @param {number} seconds */
function advance(seconds) {
  const self = room?.status === "closed" ? null : room?.self;
  if (self) room?.move(place = steering.step(place, seconds));
  const present = room && self ? [self, ...room.users.values()] : [];
  walkers = new Map(present.map((user) => {
    const walker = walkers.get(user.id) ?? new Walker(wardrobe, user);
    walker.follow(user, user === self ? Infinity : seconds);
    return [user.id, walker];
  }));
  view.draw({ centre: place, walkers: [...walkers.values()], self: walkers.get(self?.id ?? ""), goal: steering.goal });
}

/** @param {number} last */
function animate(last) {
  requestAnimationFrame((now) => {
    advance(Math.min(Math.max(now - last, 1) / 1000, LONGEST_STEP_SECONDS));
    animate(now);
  });
}

// A hidden tab gets no frames, and would leave its player walking on the spot.
document.addEventListener("visibilitychange", () => room?.move({ ...place, moving: false }));

animate(performance.now());
await enterAsBefore();

// What lies over the garden: who is here, how the connection is, and the buttons.

import { button, iconButton, Notice } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { explain } from "../ui/language.js";
import { Portrait } from "../ui/portrait.js";

/** @import { Room } from "../client/room.js" */
/** @import { RoomUser } from "../client/shapes.js" */
/** @import { Wardrobe } from "../client/wardrobe.js" */
/** @import { Translate } from "../ui/language.js" */

/** @typedef {{ changeLook: () => void, changeName: () => void, rejoin: () => void }} Actions */

export class Hud {
  #t;
  #wardrobe;
  #actions;
  #count = h("summary");
  #people = h("ul", { tabindex: 0 });
  #news = h("p", { "class": "unseen", "aria-live": "polite" });
  #notice = new Notice();
  /** @type {Map<string, { name: string, element: HTMLElement }>} */
  #rows = new Map();

  /**
   * @param {HTMLElement} element
   * @param {Wardrobe} wardrobe
   * @param {Translate} t
   * @param {Actions} actions
   */
  constructor(element, wardrobe, t, actions) {
    this.#t = t;
    this.#wardrobe = wardrobe;
    this.#actions = actions;
    fill(element,
      h("details", { class: "roster panel", open: matchMedia("(width >= 48rem)").matches }, this.#count, this.#people),
      h("div", { class: "row" },
        button(t("changeLook"), actions.changeLook, { icon: "outfit", kind: "primary" }),
        iconButton("edit", t("changeName"), actions.changeName),
      ),
      this.#news,
      this.#notice.element,
    );
  }

  /** @param {Room} room */
  watch(room) {
    /** @type {(type: string, listener: (message: any) => void) => void} */
    const on = (type, listener) => room.addEventListener(type, (event) => {
      listener(/** @type {CustomEvent} */ (event).detail);
      this.#count.textContent = this.#t("here", { count: this.#rows.size });
    });
    on("welcome", () => {
      this.#clear();
      for (const user of [room.self, ...room.users.values()]) if (user) this.#list(user, room);
    });
    on("joined", ({ user }) => {
      if (!this.#rows.has(user.id)) this.#news.textContent = this.#t("joined", { name: user.name });
      this.#list(user, room);
    });
    on("avatarChanged", ({ id }) => {
      const user = id === room.self?.id ? room.self : room.users.get(id);
      if (user) this.#list(user, room);
    });
    on("left", ({ id }) => this.#unlist(id));
    on("status", () => this.#showStatus(room));
    this.#count.textContent = this.#t("connecting");
  }

  /**
   * @param {RoomUser} user
   * @param {Room} room
   */
  #list({ id, name, avatar }, room) {
    const label = id === room.self?.id ? this.#t("you", { name }) : name;
    const element = h("li", {}, new Portrait(() => this.#wardrobe.figure(avatar)).element, h("span", {}, label));
    const old = this.#rows.get(id);
    if (old) old.element.replaceWith(element);
    else this.#people.append(element);
    this.#rows.set(id, { name, element });
  }

  /** @param {string} id */
  #unlist(id) {
    const row = this.#rows.get(id);
    if (!row) return;
    row.element.remove();
    this.#rows.delete(id);
    this.#news.textContent = this.#t("left", { name: row.name });
  }

  #clear() {
    this.#rows.clear();
    fill(this.#people);
  }

  /** @param {Room} room */
  #showStatus({ status, error }) {
    const t = this.#t;
    if (status === "closed") this.#clear();
    if (status === "connected") {
      this.#notice.say(t("howToWalk"));
    } else if (status === "reconnecting") {
      this.#notice.warn(t(error?.code === "room_full" ? "roomFull" : "reconnecting"));
    } else if (error) {
      this.#notice.warn(t(explain(error)), h("button", { onclick: this.#actions.rejoin }, t("rejoin")));
    } else {
      this.#notice.clear();
    }
  }
}

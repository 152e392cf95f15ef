// Asks for a name, and gives a newcomer an account on the way in.

import { Look } from "../dressing-room/look.js";
import { field } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { explain } from "../ui/language.js";
import { LONGEST_NAME, playerName } from "../ui/player-name.js";
import { Portrait } from "../ui/portrait.js";

/** @import { Wardrobe } from "../client/wardrobe.js" */
/** @import { Translate } from "../ui/language.js" */

/**
 * Resolves with the name once the player is signed in.
 * @param {HTMLElement} parent
 * @param {Wardrobe} wardrobe
 * @param {Translate} t
 * @returns {Promise<string>}
 */
export function knock(parent, wardrobe, t) {
  const { promise, resolve } = Promise.withResolvers();
  const guest = guestOf(wardrobe);
  const portrait = new Portrait(async () => wardrobe.figure((await guest).avatar));
  const input = h("input", {
    required: true,
    pattern: ".*\\S.*",
    maxlength: LONGEST_NAME,
    autocomplete: "nickname",
    value: playerName.value,
  });
  const problem = h("p", { class: "problem", role: "alert" });

  /** @param {SubmitEvent} event */
  async function enter(event) {
    event.preventDefault();
    try {
      await wardrobe.signIn(await guest.then(({ choice }) => choice, () => undefined));
      resolve(playerName.value = input.value.trim());
      door.remove();
    } catch (error) {
      fill(problem, t(explain(error)));
    }
  }

  const door = h("div", { class: "door" }, h("form", { class: "panel", onsubmit: enter },
    h("div", { class: "door-picture" }, portrait.element),
    h("h2", {}, t("welcome")),
    field(t("name"), input),
    h("p", { class: "muted" }, t("nameNote")),
    problem,
    h("button", { class: "button primary" }, t("enter")),
    h("a", { href: "/" }, t("changeLook")),
  ));
  parent.append(door);
  input.focus();
  return promise;
}

/**
 * Who is at the door: the player as saved, or a newcomer in a random look where there is one to be had.
 * @param {Wardrobe} wardrobe
 */
async function guestOf(wardrobe) {
  const account = await wardrobe.me();
  if (account) return { avatar: account.avatar };
  const catalogue = await wardrobe.catalogue();
  if (catalogue.parts.some(({ required, collections }) => required && collections.length === 0)) {
    return { avatar: { ...catalogue.fallback, companion: null, isFallback: false } };
  }
  const choice = await wardrobe.random();
  return { choice, avatar: Look.of(choice, catalogue).avatar };
}

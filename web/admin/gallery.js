// Textures as cards, under a heading for each part.

import { PARTS } from "../client/layout.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { PART_NAMES } from "./wording.js";

/** @import { Child } from "../ui/dom.js" */
/** @import { Named } from "./api.js" */
/** @import { Inventory } from "./inventory.js" */

const BATCH = 60;

/**
 * @template {Named} Texture
 * @param {Inventory} inventory
 * @param {Texture[]} textures
 * @param {(texture: Texture) => Child} footer
 */
export function gallery(inventory, textures, footer) {
  const card = (/** @type {Texture} */ texture) => h("li", { class: "texture" },
    h("div", { class: "well" }, inventory.portrait(texture.id)),
    h("strong", { title: texture.name }, texture.name),
    h("span", { class: "muted", title: texture.collection }, texture.collection),
    footer(texture),
  );
  const sections = PARTS.map((part) => {
    const ofPart = textures.filter((texture) => texture.part === part);
    const list = h("ul", {}, ofPart.slice(0, BATCH).map(card));
    const more = button("Show more", () => {
      list.append(...ofPart.slice(list.childElementCount, list.childElementCount + BATCH * 4).map(card));
      more.hidden = list.childElementCount === ofPart.length;
    });
    const heading = h("h2", {}, PART_NAMES[part], " ", h("span", { class: "muted" }, ofPart.length));
    return ofPart.length > 0 && h("section", {}, heading, list, ofPart.length > BATCH && more);
  });
  return h("div", { class: "gallery" }, sections);
}

import { button, field } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { LONGEST_NAME, playerName } from "../ui/player-name.js";
import { CARD_HEIGHT, CARD_WIDTH, loadFonts, paintCard, readTheme } from "./card.js";
import { SLOTS } from "./look.js";

/** @import { Character, Worn } from "./card.js" */
/** @import { Setting } from "./fitting.js" */
/** @import { Look, Slot } from "./look.js" */

/**
 * Shows a look's card, to be named and exported.
 * @param {ParentNode} parent
 * @param {Setting} setting
 * @param {Look} look
 */
export function openCard(parent, setting, look) {
  const { t, wardrobe } = setting;
  const art = Promise.all([wardrobe.figure(look.avatar), ...SLOTS.map((slot) => wornIn(slot, look, setting))]);
  const canvas = h("canvas", { "width": CARD_WIDTH, "height": CARD_HEIGHT, "role": "img", "aria-label": t("card") });
  const input = h("input", { maxlength: LONGEST_NAME, value: playerName.value, placeholder: t("nameless") });
  const name = () => input.value.trim() || t("nameless");

  async function paint() {
    const [figure, ...worn] = await art;
    const slots = /** @type {Character["slots"]} */ (Object.fromEntries(SLOTS.map((slot, at) => [slot, worn[at]])));
    const theme = readTheme(dialog);
    await loadFonts({ name: name(), figure, slots }, theme);
    paintCard(canvas, { name: name(), figure, slots }, theme);
  }

  async function exportPng() {
    await paint();
    canvas.toBlob((blob) => blob && download(blob, `${name().slice(0, 40)}.png`));
  }

  input.oninput = () => {
    playerName.value = input.value.trim() || null;
    paint();
  };
  const dialog = openDialog(parent, { title: t("card"), closeLabel: t("close"), kind: "card" },
    canvas,
    h("div", { class: "row" },
      field(t("name"), input),
      button(t("exportPng"), exportPng, { icon: "download", kind: "primary" }),
    ),
  );
  paint();
}

/**
 * @param {Slot} slot
 * @param {Look} look
 * @param {Setting} setting
 * @returns {Promise<Worn>}
 */
async function wornIn(slot, look, { t, wardrobe }) {
  const item = look.items[slot];
  if (!item) return { slot, label: t(slot), name: null, figure: null };
  const alone = await wardrobe.figure(look.only(slot).avatar);
  const figure = slot === "companion" ? alone.companion : alone;
  return { slot, label: t(slot), name: item.name, figure: alone.isFallback ? null : figure };
}

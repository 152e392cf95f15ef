// The ways a look leaves the dressing room, and comes back: card, link, recipe and pack.

import { choiceToQuery } from "../client/choice.js";
import { Http, WardrobeError } from "../client/http.js";
import { button, field } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { explain } from "../ui/language.js";
import { openCard } from "./card-dialog.js";

/** @import { Fitting, Setting } from "./fitting.js" */

/**
 * @param {Setting} setting
 * @param {Fitting} fitting
 */
export function takeAlong(setting, fitting) {
  const { t, wardrobe, shareUrl } = setting;
  const { notice } = fitting;

  async function copyLink() {
    const link = new URL(shareUrl);
    for (const [name, value] of Object.entries(choiceToQuery(fitting.look.choice))) {
      if (value) link.searchParams.set(name, value);
      else link.searchParams.delete(name);
    }
    // Commas and colons are legal in a query, and people read these links.
    link.search = link.search.replace(/%2C|%3A/g, decodeURIComponent);
    try {
      await navigator.clipboard.writeText(link.href);
      notice.say(t("linkCopied"));
    } catch {
      // Pages on plain HTTP have no clipboard.
      const input = h("input", { readonly: true, value: link.href });
      openDialog(element, { title: t("copyLink"), closeLabel: t("close") }, field(t("link"), input));
      input.focus();
      input.select();
    }
  }

  /** @param {"recipe.json" | "pack.zip"} file */
  async function fetchFile(file) {
    // A link's `download` attribute is ignored across origins, and a failure would replace the page.
    const url = wardrobe.renderUrl(file, fitting.look.choice);
    try {
      const response = await new Http(url).send("GET", url);
      download(await response.blob(), `avatar-${file}`);
    } catch (error) {
      notice.warn(t(explain(error)));
    }
  }

  async function loadRecipe() {
    const [file] = chooser.files ?? [];
    chooser.value = "";
    if (!file) return;
    try {
      const { choice, missing } = await wardrobe.resolveRecipe(JSON.parse(await file.text()));
      fitting.tryOn(choice);
      if (missing.length > 0) notice.warn(t("someMissing"), ` (${missing.map(slotName).join(", ")})`);
      else notice.say(t("recipeLoaded"));
    } catch (error) {
      const refused = error instanceof WardrobeError && [400, 413, 422].includes(error.status);
      notice.warn(t(refused || error instanceof SyntaxError ? "notRecipe" : explain(error)));
    }
  }

  /** @param {{ part: string }} missing */
  const slotName = ({ part }) => t(/** @type {import("./look.js").Slot} */ (part));

  const chooser = h("input", { type: "file", accept: ".json,application/json", hidden: true, onchange: loadRecipe });
  const kind = "quiet";
  /** @type {HTMLElement} */
  const element = h("div", { "class": "take-along", "role": "group", "aria-label": t("takeAlong") },
    button(t("card"), () => openCard(element, setting, fitting.look), { icon: "card", kind }),
    button(t("copyLink"), copyLink, { icon: "link", kind }),
    button(t("saveRecipe"), () => fetchFile("recipe.json"), { icon: "download", kind }),
    button(t("loadRecipe"), () => chooser.click(), { icon: "upload", kind }),
    button(t("downloadPack"), () => fetchFile("pack.zip"), { icon: "pack", kind }),
    chooser,
  );
  return element;
}

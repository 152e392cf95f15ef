// The tenant's own textures: adding, editing, deleting and restoring them.

import { button, emptyState, field, iconButton } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { matcher } from "../ui/search.js";
import { gallery } from "./gallery.js";
import { Inventory } from "./inventory.js";
import { DETAIL_NAMES, sentence } from "./wording.js";

/** @import { Details, Upload } from "./api.js" */
/** @import { Desk } from "./page.js" */

/** @param {Desk} desk */
export async function texturesView({ api, notice, uploader }) {
  let inventory = await Inventory.load(api);
  const label = "Search by name, collection or author";
  const search = h("input", { "type": "search", "placeholder": label, "aria-label": label, "oninput": show });
  const [offered, deleted] = [true, false].map((checked) => {
    return { input: h("input", { type: "radio", name: "shelf", checked, onchange: show }), text: h("span") };
  });
  const results = h("div", { tabindex: -1 });
  const collections = h("datalist", { id: "collections" });

  function show() {
    const shelf = deleted.input.checked ? inventory.deleted : inventory.offered;
    const matches = matcher(search.value);
    const found = shelf.filter(({ name, collection, author }) => matches(name, collection, author ?? ""));
    fill(offered.text, `On offer (${inventory.offered.length})`);
    fill(deleted.text, `Deleted (${inventory.deleted.length})`);
    fill(results, found.length > 0 ? gallery(inventory, found, actions) : nothing(shelf.length > 0));
    const names = new Set(inventory.offered.map(({ collection }) => collection));
    fill(collections, [...names].map((value) => h("option", { value })));
    uploader.serve(inventory, () => reload().catch((error) => notice.warn(sentence(error))));
  }

  /** @param {boolean} searched */
  function nothing(searched) {
    if (searched) return emptyState("none", "Nothing matches");
    return deleted.input.checked
      ? emptyState("trash", "Nothing deleted", h("p", {}, "Deleted textures wait here, ready to be restored."))
      : emptyState("hat", "No textures of your own yet", h("p", {}, "What you add is on offer to players at once."));
  }

  /** @param {Upload} texture */
  function actions(texture) {
    if (texture.deletedAt) {
      const restoring = button("Restore", () => restore(texture), { icon: "undo" });
      restoring.ariaLabel = `Restore ${texture.name}`;
      return h("div", { class: "row" }, restoring);
    }
    return h("div", { class: "row" },
      iconButton("edit", `Edit ${texture.name}`, () => edit(texture)),
      iconButton("trash", `Delete ${texture.name}`, () => remove(texture)),
    );
  }

  async function reload() {
    inventory = await Inventory.load(api);
    const hadFocus = results.contains(document.activeElement);
    show();
    if (hadFocus) results.focus({ preventScroll: true });
  }

  /**
   * @param {Promise<unknown>} write
   * @param {import("../ui/dom.js").Child[]} news
   */
  async function report(write, ...news) {
    try {
      await write;
      await reload();
      notice.say(...news);
    } catch (error) {
      notice.warn(sentence(error));
    }
  }

  /** @param {Upload} texture */
  function remove(texture) {
    const undo = h("button", { onclick: () => restore(texture) }, "Undo");
    report(api.delete(texture.id), `Deleted “${texture.name}”.`, undo);
  }

  /** @param {Upload} texture */
  function restore({ id, name }) {
    report(api.restore(id), `Restored “${name}”.`);
  }

  /** @param {Upload} texture */
  function edit(texture) {
    const keys = /** @type {(keyof Details)[]} */ (Object.keys(DETAIL_NAMES));
    const inputs = keys.map((name) => {
      return h("input", { name, value: texture[name], required: name === "name" || name === "collection" });
    });
    const problem = h("p", { class: "problem", role: "alert" });
    const form = h("form", { class: "stack" },
      keys.map((key, index) => field(DETAIL_NAMES[key], inputs[index])),
      problem,
      h("button", { class: "button primary" }, "Save"),
    );
    const dialog = openDialog(document.body, { title: `Edit “${texture.name}”` }, form);
    inputs[0].focus();
    form.onsubmit = (event) => {
      event.preventDefault();
      // Only what was touched, so as not to undo another admin's edit of the rest.
      const changed = inputs.filter(({ value, defaultValue }) => value !== defaultValue);
      const write = api.edit(texture.id, Object.fromEntries(changed.map(({ name, value }) => [name, value])));
      write.then(() => {
        dialog.close();
        report(write, "Saved.");
      }, (error) => fill(problem, sentence(error)));
    };
  }

  show();
  return h("div", { class: "stack" },
    uploader.element,
    h("div", { class: "toolbar" },
      h("div", { "class": "segments", "role": "radiogroup", "aria-label": "Show" },
        [offered, deleted].map(({ input, text }) => h("label", {}, input, text)),
      ),
      search,
    ),
    results,
    collections,
  );
}

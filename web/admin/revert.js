// Shows what a revert would do, and does it only if that is still what it would do.

import { WardrobeError } from "../client/http.js";
import { button, enable } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { counted, differences, PART_NAMES, sentence } from "./wording.js";

/** @import { AdminApi, Named, Revert } from "./api.js" */
/** @import { Inventory } from "./inventory.js" */

const VERBS = { delete: "Delete", restore: "Restore", edit: "Edit" };
const OVERTAKEN = "The catalogue changed while you were looking. This is what a revert would do now.";

/**
 * @param {AdminApi} api
 * @param {Inventory} inventory
 * @param {number} to A position.
 * @returns {Promise<Revert | null>} Null if the admin thought better of it.
 */
export async function confirmRevert(api, inventory, to) {
  let plan = await api.revert({ to, dryRun: true });
  /** @type {PromiseWithResolvers<Revert | null>} */
  const { promise, resolve } = Promise.withResolvers();
  const list = h("ul", { "class": "changes", "tabindex": 0, "aria-label": "Changes" });
  const problem = h("p", { class: "problem", role: "alert" });
  const confirm = button("Revert", () => apply().catch((error) => show(sentence(error))), { kind: "primary" });

  /** @type {(verb: string, texture: Named, notes: string[]) => HTMLElement} */
  const line = (verb, { id, name, part, collection }, notes) => h("li", {},
    h("div", { class: "well" }, inventory.portrait(id)),
    h("div", {},
      h("strong", {}, `${verb} “${name}”`),
      (notes.length > 0 ? notes : [`${PART_NAMES[part]} in ${collection}`]).map((note) => {
        return h("p", { class: "muted" }, note);
      }),
    ),
  );

  function show(warning = "") {
    const { changes, skipped } = plan;
    fill(list,
      changes.map((change) => line(VERBS[change.action], change, differences(change.from, change.to))),
      skipped.map((texture) => line("Skip", texture, ["It was purged, so it cannot come back."])),
      changes.length === 0 && h("li", {}, "There is nothing to change."),
    );
    fill(problem, warning);
    fill(confirm, `Make ${counted(changes.length, "change")}`);
    enable(confirm, changes.length > 0);
  }

  async function apply() {
    enable(confirm, false);
    try {
      resolve(await api.revert({ to, expected: plan.head }));
      dialog.close();
    } catch (error) {
      if (!(error instanceof WardrobeError && error.code === "catalogue_changed")) throw error;
      plan = await api.revert({ to, dryRun: true });
      show(OVERTAKEN);
    }
  }

  show();
  const dialog = openDialog(document.body, { title: "Revert the catalogue" },
    h("p", { class: "muted" }, "Only textures change. Nothing is erased, so a revert can itself be reverted."),
    list,
    problem,
    h("div", { class: "row end" }, button("Cancel", () => dialog.close()), confirm),
  );
  dialog.addEventListener("close", () => resolve(null));
  return promise;
}

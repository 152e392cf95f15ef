// A slider through the catalogue's past, with a stop at each change.

import { button, emptyState, enable, iconButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { actorName, storyOf } from "./events.js";
import { gallery } from "./gallery.js";
import { Inventory } from "./inventory.js";
import { confirmRevert } from "./revert.js";
import { counted, dayOf, sentence, timeOf } from "./wording.js";

/** @import { Catalogue } from "../client/shapes.js" */
/** @import { AdminApi, Entry, Named } from "./api.js" */
/** @import { Desk } from "./page.js" */

const CATALOGUE_EVENTS = ["TextureAdded", "TextureEdited", "TextureDeleted", "TextureRestored", "TenantFlagsChanged"];

/**
 * @param {Desk} desk
 * @returns {Promise<HTMLElement>}
 */
export async function historyView(desk) {
  const { api, notice } = desk;
  const [inventory, stops] = await Promise.all([Inventory.load(api), loadStops(api)]);
  if (stops.length === 0) {
    return emptyState("history", "No history yet", h("p", {}, "Once you change the catalogue, you can go back here."));
  }
  const last = stops.length - 1;
  const slider = h("input", { "type": "range", "max": last, "value": last, "aria-label": "Moment", "oninput": slide });
  const [title, note] = [h("h2"), h("p", { class: "muted" })];
  const revert = button("Revert to this…", revertHere, { icon: "undo", kind: "primary" });
  const past = h("div", { class: "stack" });
  let fetching = false;

  function slide() {
    const stop = stops[slider.valueAsNumber];
    fill(title, slider.ariaValueText = stop.title);
    fill(note, stop.note);
    enable(revert, stop !== stops[last]);
    return showCatalogue();
  }

  /** One request at a time, however fast the slider moves. */
  async function showCatalogue() {
    if (fetching) return;
    const { value } = slider;
    fetching = true;
    past.ariaBusy = "true";
    try {
      fill(past, catalogueThen(await api.catalogueAt(stops[Number(value)].position), inventory));
    } catch (error) {
      fill(past, emptyState("none", sentence(error)));
    }
    fetching = false;
    past.ariaBusy = "false";
    if (slider.value !== value) await showCatalogue();
  }

  /** @param {number} steps */
  function step(steps) {
    slider.stepUp(steps);
    slide();
  }

  async function revertHere() {
    try {
      const done = await confirmRevert(api, inventory, stops[slider.valueAsNumber].position);
      if (!done) return;
      view.replaceWith(await historyView(desk));
      notice.say(`Reverted, with ${counted(done.changes.length, "change")}.`);
    } catch (error) {
      notice.warn(sentence(error));
    }
  }

  await slide();
  const view = h("div", { class: "stack" },
    h("div", { class: "time-machine panel" },
      h("div", {}, title, note),
      revert,
      h("div", { class: "row" },
        iconButton("left", "Earlier", () => step(-1)),
        slider,
        iconButton("right", "Later", () => step(1)),
      ),
    ),
    past,
  );
  return view;
}

/**
 * Oldest first, beginning just before the first change.
 * @param {AdminApi} api
 */
async function loadStops(api) {
  const pages = await Promise.all(CATALOGUE_EVENTS.map(async (type) => {
    /** @type {Entry[]} */
    const all = [];
    let cursor = null;
    do {
      const page = await api.audit({ type, limit: 1000, cursor });
      all.push(...page.entries);
      cursor = page.next;
    } while (cursor);
    return all;
  }));
  const changes = pages.flat().sort((a, b) => a.position - b.position);
  if (changes.length === 0) return [];
  return [
    { position: changes[0].position - 1, title: "In the beginning", note: "Before the first change" },
    ...changes.map((entry) => ({
      position: entry.position,
      title: storyOf(entry).title,
      note: `${dayOf(entry.at)}, ${timeOf(entry.at)} · ${actorName(entry.actor)} · position ${entry.position}`,
    })),
  ];
}

/**
 * @param {Catalogue} catalogue
 * @param {Inventory} inventory
 */
function catalogueThen({ parts }, inventory) {
  const own = parts.flatMap(({ part, collections }) => collections
    .filter(({ builtIn }) => !builtIn)
    .flatMap(({ name: collection, textures }) => textures.map(({ id, name }) => ({ id, name, part, collection }))));
  const builtIns = parts.some(({ collections }) => collections.some(({ builtIn }) => builtIn));

  /** @param {Named} texture */
  function fate({ id, name }) {
    const today = inventory.find(id);
    const since = !today ? "Purged since" : today.deletedAt ? "Deleted since" : today.name !== name && "Renamed since";
    return since && h("span", { class: "badge warm" }, since);
  }

  const summary = `${counted(own.length, "texture")} of your own, ${builtIns ? "with" : "without"} the built-in ones.`;
  return [h("p", { class: "muted", role: "status" }, `On offer then: ${summary}`), gallery(inventory, own, fate)];
}

// The audit log as a timeline, newest first.

import { button, emptyState, enable, field, select } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { icon } from "../ui/icons.js";
import { actorName, EVENT_TYPES, storyOf, typeName } from "./events.js";
import { Inventory } from "./inventory.js";
import { counted, dayOf, sentence, timeOf } from "./wording.js";

/** @import { Entry } from "./api.js" */
/** @import { Story } from "./events.js" */
/** @import { Desk } from "./page.js" */

const PAGE = 100;

/** @param {Desk} desk */
export async function auditView({ api, notice }) {
  const inventory = await Inventory.load(api);
  const filters = {
    type: select({}, { "": "Any", ...Object.fromEntries(EVENT_TYPES.map((type) => [type, typeName(type)])) }),
    actor: h("input", { placeholder: "Any id" }),
    subject: h("input", { placeholder: "Any id" }),
    from: h("input", { type: "date" }),
    to: h("input", { type: "date" }),
  };
  const timeline = h("div", { class: "timeline panel", tabindex: -1 });
  const older = button("Show older", () => load(shown));
  /** @type {{ entries: Entry[], next: string | null }} */
  let shown = { entries: [], next: null };
  let loads = 0;

  function query() {
    const { type, actor, subject, from, to } = filters;
    return {
      type: type.value,
      actor: actor.value.trim(),
      subject: subject.value.trim(),
      from: from.value && new Date(`${from.value}T00:00`).toISOString(),
      to: to.value && new Date(`${to.value}T23:59:59.999`).toISOString(),
    };
  }

  /** @param {typeof shown} [earlier] The pages to go on from. */
  async function load(earlier) {
    const thisLoad = ++loads;
    enable(older, false);
    try {
      const { entries, next } = await api.audit({ ...query(), limit: PAGE, cursor: earlier?.next });
      if (thisLoad !== loads) return;
      shown = { entries: [...earlier?.entries ?? [], ...entries], next };
      notice.clear();
      show();
    } catch (error) {
      notice.warn(sentence(error));
    } finally {
      enable(older, true);
    }
  }

  function show() {
    const days = [...Map.groupBy(shown.entries, ({ at }) => dayOf(at))].map(([day, entries]) => {
      return h("section", {}, h("h2", { class: "caption" }, day), h("ol", {}, folded(entries).map(row)));
    });
    fill(timeline, days.length > 0 ? days : emptyState("list", "Nothing matches these filters"));
    older.hidden = !shown.next;
  }

  /** @param {Entry[]} run */
  function row(run) {
    const [{ at, position, actor, subject }] = run;
    /** @type {Story} */
    const story = run.length > 1
      ? { title: `Published ${counted(run.length, "built-in sheet")}`, icon: "outfit" }
      : storyOf(run[0]);
    return h("li", {},
      h("div", { class: "well" }, pictures(story)),
      h("div", {},
        h("p", {}, narrowing("subject", run.length > 1 ? null : subject, story.title)),
        story.notes?.map((note) => h("p", { class: "muted" }, note)),
      ),
      h("div", { class: "byline muted" },
        narrowing("actor", actor.id, actorName(actor)),
        h("time", { datetime: at, title: `Position ${position}` }, timeOf(at)),
      ),
    );
  }

  /** @param {Story} story */
  function pictures({ texture, choices, icon: name = "list" }) {
    if (texture) return inventory.portrait(texture);
    return choices?.flatMap((choice, index) => [index > 0 && icon("right"), inventory.choicePortrait(choice)])
      ?? icon(name);
  }

  /**
   * Text that narrows the timeline to one actor or subject when pressed.
   * @param {"actor" | "subject"} filter
   * @param {string | null | undefined} id
   * @param {string} text
   */
  function narrowing(filter, id, text) {
    if (!id) return h("span", {}, text);
    const onclick = () => {
      filters[filter].value = id;
      timeline.focus({ preventScroll: true });
      load();
    };
    return h("button", { class: "narrowing", title: `Show only this ${filter}`, onclick }, text);
  }

  function clear() {
    for (const filter of Object.values(filters)) filter.value = "";
    load();
  }

  function exportCsv() {
    api.auditCsv(query()).then((csv) => download(csv, "audit.csv"), (error) => notice.warn(sentence(error)));
  }

  await load();
  return h("div", { class: "stack" },
    h("div", { "class": "fields filters", "role": "search", "aria-label": "Filters", "onchange": () => load() },
      field("Event", filters.type),
      field("Actor", filters.actor),
      field("Subject", filters.subject),
      field("From", filters.from),
      field("To", filters.to),
      h("div", { class: "row" }, button("Clear", clear), button("CSV", exportCsv, { icon: "download" })),
    ),
    timeline,
    older,
  );
}

/**
 * A release publishes its built-in sheets all at once, and they would bury everything else.
 * @param {Entry[]} entries
 */
function folded(entries) {
  /** @type {Entry[][]} */
  const runs = [];
  for (const entry of entries) {
    const run = runs.at(-1);
    if (entry.type === "BuiltInSheetPublished" && run?.[0].type === entry.type) run.push(entry);
    else runs.push([entry]);
  }
  return runs;
}

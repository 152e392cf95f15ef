// Takes files by the hundred, shows each walking, and adds them one after another.

import { DIRECTIONS } from "../client/layout.js";
import { button, field, select } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { droppedFiles } from "./dropped-files.js";
import { QueuedFile } from "./queued-file.js";
import { counted, PART_NAMES, sentence } from "./wording.js";

/** @import { Part } from "../client/shapes.js" */
/** @import { Notice } from "../ui/controls.js" */
/** @import { AdminApi } from "./api.js" */
/** @import { Dropped } from "./dropped-files.js" */
/** @import { Inventory } from "./inventory.js" */

const ROW_ORDERS = [DIRECTIONS.join(), "up,right,down,left", "up,left,down,right", "down,up,left,right"];

export class Uploader {
  #api;
  #notice;
  /** @type {{ inventory: Inventory, onadded: () => Promise<void> } | undefined} */
  #view;
  /** @type {Set<QueuedFile>} */
  #queue = new Set();
  #list = h("ul", { "aria-label": "Files to add" });
  #progress = h("progress", { "aria-label": "Files sent", "hidden": true });
  #add = button("Add", () => this.#addAll(), { kind: "primary" });
  #shared = {
    author: h("input"),
    source: h("input"),
    license: h("input"),
    tint: select({}, { all: "Every pixel", grey: "Grey pixels only" }),
    rows: select(
      { onchange: () => this.#queue.forEach(({ preview }) => preview.refresh()) },
      Object.fromEntries(ROW_ORDERS.map((order) => [order, order.replaceAll(",", ", ")])),
    ),
  };

  #form = h("fieldset", { class: "queue", hidden: true },
    this.#list,
    this.#sharedFields(),
    h("div", { class: "row" },
      this.#progress,
      button("Clear", () => this.#queue.forEach((queued) => this.remove(queued))),
      this.#add,
    ),
  );

  element = h("section", { "class": "panel uploader", "aria-label": "Add textures" }, this.#dropZone(), this.#form);

  /**
   * @param {AdminApi} api
   * @param {Notice} notice
   */
  constructor(api, notice) {
    this.#api = api;
    this.#notice = notice;
  }

  /**
   * @param {Inventory} inventory
   * @param {() => Promise<void>} onadded
   */
  serve(inventory, onadded) {
    this.#view = { inventory, onadded };
  }

  get rows() {
    return this.#shared.rows.value;
  }

  /**
   * @param {Part} part
   * @param {CanvasImageSource} sheet
   */
  async onMannequin(part, sheet) {
    if (!this.#view) throw new Error("the uploader is not in a view");
    return this.#view.inventory.onMannequin(part, sheet);
  }

  /** @param {QueuedFile} queued */
  remove(queued) {
    this.#queue.delete(queued);
    queued.element.remove();
    this.#count();
  }

  /** @param {Dropped[]} files */
  #enqueue(files) {
    for (const dropped of files) {
      const queued = new QueuedFile(dropped, this);
      this.#queue.add(queued);
      this.#list.append(queued.element);
    }
    this.#count();
  }

  #count() {
    this.#form.hidden = this.#queue.size === 0;
    fill(this.#add, `Add ${counted(this.#queue.size, "texture")}`);
  }

  /** In turn, because the order of adding is the order that players see. */
  async #addAll() {
    const shared = Object.fromEntries(Object.entries(this.#shared).map(([name, { value }]) => [name, value.trim()]));
    const batch = [...this.#queue];
    let failures = 0;
    this.#form.disabled = true;
    Object.assign(this.#progress, { max: batch.length, value: 0, hidden: false });
    for (const queued of batch) {
      try {
        await this.#api.upload(queued.file, { ...queued.fields, ...shared });
        this.remove(queued);
      } catch (error) {
        failures++;
        queued.blame(sentence(error));
      }
      this.#progress.value++;
    }
    this.#form.disabled = false;
    this.#progress.hidden = true;
    const added = `Added ${counted(batch.length - failures, "texture")}.`;
    if (failures > 0) this.#notice.warn(`${added} ${counted(failures, "file")} could not be added.`);
    else this.#notice.say(added);
    await this.#view?.onadded();
  }

  #dropZone() {
    const chooser = h("input", { type: "file", accept: "image/png", multiple: true, hidden: true });
    chooser.onchange = () => {
      this.#enqueue([...chooser.files ?? []].map((file) => ({ file, path: file.name })));
      chooser.value = "";
    };
    const zone = h("div", { class: "drop-zone" },
      icon("upload"),
      h("div", {},
        h("h2", {}, "Drop sheets or folders here"),
        h("p", { class: "muted" }, "PNG, 96 × 128 pixels: three steps across, four directions down. ",
          h("a", { href: "/api/v1/avatar-renders/template.png", download: "template.png" }, "Get the template"),
        ),
      ),
      button("Choose files", () => chooser.click()),
      chooser,
    );
    zone.ondragover = (event) => {
      event.preventDefault();
      zone.classList.add("over");
    };
    zone.ondragleave = () => zone.classList.remove("over");
    zone.ondrop = async (event) => {
      event.preventDefault();
      zone.classList.remove("over");
      if (event.dataTransfer) this.#enqueue(await droppedFiles(event.dataTransfer));
    };
    return zone;
  }

  #sharedFields() {
    const part = select({}, { "": "As above", ...PART_NAMES });
    const collection = h("input", { placeholder: "As above", maxlength: 100, list: "collections" });
    part.onchange = () => this.#queue.forEach((queued) => {
      queued.part.value = part.value || queued.part.value;
      queued.preview.refresh();
    });
    collection.oninput = () => this.#queue.forEach((queued) => queued.collection.value = collection.value);
    const { author, source, license, tint, rows } = this.#shared;
    return h("details", {},
      h("summary", {}, "For all of these: part, collection, credits, hues and row order"),
      h("div", { class: "fields" },
        field("Part of all", part),
        field("Collection of all", collection),
        field("Hues recolour", tint),
        field("Rows, top to bottom", rows),
        field("Author", author),
        field("Source", source),
        field("Licence", license),
      ),
      h("p", { class: "muted" }, "Credits go into every pack, and stay in the audit log for good."),
    );
  }
}

// One file waiting to be added: its walking preview, its fields, and what went wrong with it.

import { DIRECTIONS, FRAME, SHEET_HEIGHT, SHEET_WIDTH } from "../client/layout.js";
import { field, iconButton, select } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { contextOf } from "../ui/pixels.js";
import { Portrait } from "../ui/portrait.js";
import { guessFrom } from "./dropped-files.js";
import { PART_NAMES } from "./wording.js";

/** @import { Part } from "../client/shapes.js" */
/** @import { Dropped } from "./dropped-files.js" */
/** @import { Uploader } from "./uploader.js" */

export class QueuedFile {
  #problem = h("p", { class: "problem", role: "alert" });
  #name;

  /**
   * @param {Dropped} dropped
   * @param {Uploader} uploader
   */
  constructor({ file, path }, uploader) {
    const guess = guessFrom(path);
    this.file = file;
    this.#name = h("input", { value: guess.name, maxlength: 100 });
    this.part = select({ onchange: () => this.preview.refresh() }, PART_NAMES, guess.part);
    this.collection = h("input", { value: guess.collection ?? "Custom", maxlength: 100, list: "collections" });
    this.preview = new Portrait(async () => {
      const sheet = inOurOrder(await this.#decode(), uploader.rows);
      return uploader.onMannequin(/** @type {Part} */ (this.part.value), sheet);
    }, { walking: true });
    this.element = h("li", { "class": "queued", "aria-label": file.name },
      h("div", { class: "well" }, this.preview.element, icon("none")),
      h("div", {},
        h("p", { class: "caption" }, path.replace(/^\//, "")),
        h("div", { class: "fields" },
          field("Name", this.#name),
          field("Part", this.part),
          field("Collection", this.collection),
        ),
        this.#problem,
      ),
      iconButton("close", `Remove ${file.name}`, () => uploader.remove(this)),
    );
  }

  get fields() {
    return { name: this.#name.value, part: this.part.value, collection: this.collection.value };
  }

  /** @param {string} problem */
  blame(problem) {
    fill(this.#problem, problem);
  }

  /** An early warning only. The server has the last word, and the better advice. */
  async #decode() {
    const image = await createImageBitmap(this.file).catch(() => null);
    if (image?.width === SHEET_WIDTH && image.height === SHEET_HEIGHT) return image;
    const problem = image
      ? `This is ${image.width} × ${image.height} pixels; a sheet is ${SHEET_WIDTH} × ${SHEET_HEIGHT}.`
      : "This is not a PNG.";
    if (!this.#problem.textContent) this.blame(problem);
    throw new Error(problem);
  }
}

/**
 * @param {ImageBitmap} image
 * @param {string} rows The directions of the image's rows, as the upload's `rows` names them.
 */
function inOurOrder(image, rows) {
  const sheet = h("canvas", { width: SHEET_WIDTH, height: SHEET_HEIGHT });
  for (const [row, direction] of DIRECTIONS.entries()) {
    const from = rows.split(",").indexOf(direction);
    contextOf(sheet).drawImage(image, 0, from * FRAME, SHEET_WIDTH, FRAME, 0, row * FRAME, SHEET_WIDTH, FRAME);
  }
  return sheet;
}

// The large preview, which walks and turns.

import { FRAME_MS } from "../client/layout.js";
import { iconButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { contextOf } from "../ui/pixels.js";
import { CLOCKWISE, reducedMotion } from "../ui/portrait.js";
import { paintAlcove, paintFigure } from "./alcove.js";

/** @import { Figure } from "../client/figure.js" */
/** @import { Translate } from "../ui/language.js" */

// In a sprite's pixels. The style sheet enlarges the canvas by a whole number and crops it.
const WIDTH = 160;
const HEIGHT = 60;
const FEET = 49;
const DRAG_PER_TURN = 48;

export class Stage {
  #canvas = h("canvas", { width: WIDTH, height: HEIGHT, role: "img" });
  #walkButton = iconButton("pause", "", () => this.#walk(!this.#moving));
  #t;
  /** @type {Figure | null} */
  #figure = null;
  #quarterTurns = 0;
  #moving = false;
  #timer = 0;

  /** @param {Translate} t */
  constructor(t) {
    this.#t = t;
    this.element = h("div", { class: "stage" },
      this.#canvas,
      h("div", { class: "stage-controls" },
        iconButton("left", t("turnLeft"), () => this.#turn(1)),
        this.#walkButton,
        iconButton("right", t("turnRight"), () => this.#turn(-1)),
      ),
    );
    this.#turnByDragging();
    this.#walk(!reducedMotion.matches);
    new IntersectionObserver(() => this.#draw()).observe(this.element);
  }

  /**
   * @param {Figure} figure
   * @param {string} description
   */
  show(figure, description) {
    this.#figure = figure;
    this.#canvas.ariaLabel = description;
    this.#draw();
  }

  /** @param {number} quarters Clockwise, seen from above. */
  #turn(quarters) {
    this.#quarterTurns += quarters;
    this.#draw();
  }

  /** @param {boolean} moving */
  #walk(moving) {
    this.#moving = moving;
    this.#walkButton.ariaLabel = this.#walkButton.title = this.#t(moving ? "stand" : "walk");
    fill(this.#walkButton, icon(moving ? "pause" : "play"));
    this.#draw();
  }

  #turnByDragging() {
    let from = 0;
    this.#canvas.onpointerdown = ({ clientX, pointerId }) => {
      from = clientX;
      this.#canvas.setPointerCapture(pointerId);
    };
    this.#canvas.onpointermove = ({ clientX, pointerId }) => {
      if (!this.#canvas.hasPointerCapture(pointerId) || Math.abs(clientX - from) < DRAG_PER_TURN) return;
      this.#turn(Math.sign(from - clientX));
      from = clientX;
    };
  }

  #draw() {
    clearTimeout(this.#timer);
    if (!this.#canvas.isConnected) return;
    const context = contextOf(this.#canvas);
    const time = performance.now();
    const direction = CLOCKWISE.at(this.#quarterTurns % CLOCKWISE.length);
    context.reset();
    context.translate(WIDTH / 2, FEET);
    paintAlcove(context, getComputedStyle(this.#canvas).color);
    if (this.#figure) paintFigure(context, this.#figure, { direction, moving: this.#moving, time });
    if (this.#moving) this.#timer = setTimeout(() => this.#draw(), FRAME_MS - time % FRAME_MS);
  }
}

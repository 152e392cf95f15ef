// Turns keys and touches into steps.

import { isWalkable } from "./garden.js";
import { facing } from "./walker.js";

/** @import { Place } from "../client/shapes.js" */
/** @import { Point } from "./garden.js" */

const PIXELS_PER_SECOND = 84;

/** @type {Record<string, [number, number]>} By position on the keyboard, whatever the layout prints there. */
const KEYS = {
  ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1],
  KeyA: [-1, 0], KeyD: [1, 0], KeyW: [0, -1], KeyS: [0, 1],
};

/** Turns to try when the way ahead is blocked, in radians, so that one slides around things. */
const DETOURS = [0, 0.6, -0.6, 1.2, -1.2];

export class Steering {
  /** @type {Point | null} Where a tap said to go. */
  goal = null;
  /** @type {Set<string>} */
  #held = new Set();
  /** @type {PointerEvent | null} A finger that is still down, which the player keeps following. */
  #pointer = null;
  #toWorld;

  /**
   * @param {HTMLElement} surface
   * @param {(event: PointerEvent) => Point} toWorld
   */
  constructor(surface, toWorld) {
    this.#toWorld = toWorld;
    addEventListener("keydown", (event) => {
      const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
      if (!(event.code in KEYS) || isShortcut || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      this.#held.add(event.code);
      this.goal = null;
    });
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    addEventListener("blur", () => this.#held.clear());
    surface.onpointerdown = (event) => {
      if (event.button !== 0) return;
      surface.setPointerCapture(event.pointerId);
      this.#pointer = event;
      this.goal = toWorld(event);
    };
    surface.onpointermove = (event) => this.#pointer &&= event;
    surface.onpointerup = surface.onpointercancel = () => this.#pointer = null;
  }

  /**
   * @param {Place} from
   * @param {number} seconds
   * @returns {Place}
   */
  step(from, seconds) {
    const stride = PIXELS_PER_SECOND * seconds;
    const [dx, dy] = this.#heading(from, stride);
    if (dx === 0 && dy === 0) return { ...from, moving: false };
    const to = DETOURS
      .map((turn) => Math.atan2(dy, dx) + turn)
      .map((angle) => ({ x: from.x + Math.cos(angle) * stride, y: from.y + Math.sin(angle) * stride }))
      .find((point) => isWalkable(point) && this.#getsCloser(from, point));
    if (!to) this.goal = null;
    return { ...from, ...to, direction: facing(dx, dy), moving: Boolean(to) };
  }

  /**
   * @param {Point} from
   * @param {number} stride
   */
  #heading(from, stride) {
    if (this.#pointer) this.goal = this.#toWorld(this.#pointer);
    if (this.goal && distance(from, this.goal) <= stride) this.goal = null;
    if (this.goal) return [this.goal.x - from.x, this.goal.y - from.y];
    return [...this.#held].reduce(([x, y], code) => [x + KEYS[code][0], y + KEYS[code][1]], [0, 0]);
  }

  /**
   * Keeps a player from circling a goal that cannot be reached.
   * @param {Point} from
   * @param {Point} to
   */
  #getsCloser(from, to) {
    return !this.goal || distance(to, this.goal) < distance(from, this.goal);
  }
}

/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

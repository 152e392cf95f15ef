// The geometry and timing that every sheet shares.

/** @import { Direction, Part } from "./shapes.js" */

export const FRAME = 32;
export const SHEET_WIDTH = 96;
export const SHEET_HEIGHT = 128;
export const FRAME_MS = 100;

/** @type {readonly Direction[]} A sheet's rows, top to bottom. */
export const DIRECTIONS = ["down", "left", "right", "up"];

/** @type {readonly Part[]} Back to front. */
export const PARTS = ["body", "eyes", "outfit", "hair", "hat", "accessory"];

const WALK = [0, 1, 2, 1];
const STAND = 1;

/**
 * A frame's top left corner on its sheet.
 * @param {Direction} direction
 * @param {boolean} moving
 * @param {number} time In milliseconds.
 */
export function frameAt(direction, moving, time) {
  const column = moving ? WALK[Math.floor(time / FRAME_MS) % WALK.length] : STAND;
  return { left: column * FRAME, top: DIRECTIONS.indexOf(direction) * FRAME };
}

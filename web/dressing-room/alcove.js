// The scenery behind a figure on the stage and on the card. It is mostly light and shade, so that it takes
// the colour of whatever it is painted over.

import { Brush } from "../ui/pixels.js";

const LIGHT = "#fff3dc26";
const SHADE = "#3a102014";
const FLAGS = ["#e8735a", "#f2c14e", "#4fb3a5", "#9b7ede"];

/**
 * Paints around the origin, where the figure's feet are, one unit to a sprite's pixel.
 * @param {CanvasRenderingContext2D} context
 * @param {string} rug A colour.
 */
export function paintAlcove(context, rug) {
  const brush = new Brush(context);
  for (let x = -82; x < 80; x += 8) brush.box("#ffffff12", x, -64, 4, 57);
  for (const radius of [22, 22, 20, 17]) paintArch(brush, LIGHT, radius);
  paintFloor(brush);
  paintBunting(brush);
  brush.oval(SHADE, 0, 1, 25, 4);
  brush.oval(rug, 0, 0, 24, 4);
  brush.oval("#ffffff47", 0, 0, 21, 3);
  brush.oval(rug, 0, 0, 18, 2);
}

/**
 * @param {Brush} brush
 * @param {string} color
 * @param {number} radius
 */
function paintArch(brush, color, radius) {
  const centre = -17;
  for (let y = centre - radius; y < -7; y++) {
    const half = Math.round(Math.sqrt(radius ** 2 - Math.min(0, y + 0.5 - centre) ** 2));
    brush.box(color, -half, y, half * 2);
  }
}

/** @param {Brush} brush */
function paintFloor(brush) {
  brush.box(SHADE, -80, -8, 160, 40);
  brush.box(SHADE, -80, -7, 160, 40);
  for (let row = 0; row < 6; row++) {
    for (let x = -80 + row % 2 * 8; x < 80; x += 16) brush.box("#ffffff14", x, row * 4 - 7, 8, 4);
  }
}

/** @param {Brush} brush */
function paintBunting(brush) {
  const stringAt = (/** @type {number} */ x) => -47 + Math.round(3 * Math.abs(Math.sin(x * Math.PI / 42)));
  for (let x = -84; x < 84; x++) brush.box("#1b102640", x, stringAt(x + 0.5));
  for (let flag = 0; flag < 24; flag++) {
    const x = flag * 7 - 83;
    for (const [offset, length] of [2, 4, 5, 4, 2].entries()) {
      const top = stringAt(x + offset + 0.5) + 1;
      brush.box(FLAGS[flag % FLAGS.length], x + offset, top, 1, stringAt(x + 2.5) + 1 + length - top);
    }
  }
}

/**
 * A figure on the rug, with its companion at its side.
 * @param {CanvasRenderingContext2D} context
 * @param {import("../client/figure.js").Figure} figure
 * @param {Omit<import("../client/figure.js").Pose, "x" | "y">} [pose]
 */
export function paintFigure(context, figure, pose) {
  figure.draw(context, { ...pose, x: figure.companion ? -9 : 0, y: 0 });
  figure.companion?.draw(context, { ...pose, x: 12, y: 2 });
}

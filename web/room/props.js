// What stands in the garden. Each is painted around the origin, where it meets the ground.

/** @import { Brush } from "../ui/pixels.js" */

/**
 * @typedef {object} Prop
 * @property {[radiusX: number, radiusY: number]} footprint Where nobody can walk.
 * @property {[radiusX: number, radiusY: number]} shadow
 * @property {(brush: Brush) => void} [shine] Paints what stays bright at night.
 * @property {boolean} [moves]
 * @property {(brush: Brush, beat: number) => void} paint `beat` counts up, for those that move.
 */

const WOOD = { dark: "#6b4430", middle: "#9a6844", light: "#c08d5b" };
const STONE = { dark: "#7d7a94", middle: "#aeadc2", light: "#dcdbe8" };
const IRON = "#3d3852";
const GREENS = ["#2c6146", "#3f8551", "#58a35c", "#7fc06c"];

/**
 * Round clumps, lit from the top left.
 * @param {Brush} brush
 * @param {string[]} tones Dark to light.
 * @param {[x: number, y: number, radius: number][]} clumps Back to front.
 */
function paintLeaves(brush, [outline, shade, body, shine], clumps) {
  for (const [x, y, radius] of clumps) brush.oval(outline, x, y, radius + 1);
  for (const [x, y, radius] of clumps) {
    brush.oval(shade, x, y, radius);
    brush.oval(body, x - 1, y - 2, radius - 2);
    brush.oval(shine, x - 3, y - Math.round(radius / 2), Math.round(radius / 3), Math.round(radius / 5));
    brush.box(shine, x + 2, y - 2, 2);
    brush.box(shade, x - 4, y + 1, 2);
  }
}

/** @type {(tones: string[]) => Prop} */
const tree = (tones) => ({
  footprint: [11, 6],
  shadow: [19, 6],
  paint(brush) {
    brush.box(WOOD.dark, -4, -20, 8, 20);
    brush.box(WOOD.dark, -6, -2, 12, 2);
    brush.box(WOOD.middle, -3, -13, 4, 12);
    paintLeaves(brush, tones, [[0, -47, 13], [-13, -37, 11], [13, -37, 11], [-8, -27, 10], [8, -27, 10], [0, -36, 10]]);
  },
});

export const TREE = tree(GREENS);
export const BLOSSOM = tree(["#a8527c", "#dd84a8", "#f3abc4", "#fdd9e4"]);

/** @type {Prop} */
export const BUSH = {
  footprint: [15, 6],
  shadow: [14, 3],
  paint(brush) {
    paintLeaves(brush, GREENS, [[0, -10, 7], [-6, -7, 6], [6, -7, 6]]);
    for (const [x, y] of [[-8, -7], [1, -13], [6, -6]]) brush.box("#f0776a", x, y, 2, 2);
  },
};

/** @type {Prop} */
export const BENCH = {
  footprint: [22, 7],
  shadow: [19, 3],
  paint(brush) {
    for (const x of [-14, 12]) brush.box(IRON, x, -19, 2, 19);
    for (const [y, height] of [[-19, 4], [-14, 4], [-9, 6]]) {
      brush.box(WOOD.dark, -17, y, 34, height);
      brush.box(WOOD.middle, -16, y, 32, height - 1);
      brush.box(WOOD.light, -16, y, 32, height - 3);
    }
  },
};

/** @param {Brush} brush */
function paintLantern(brush) {
  brush.box("#ffd970", -3, -39, 6, 7);
  brush.box("#fff6d0", -2, -38, 3, 4);
}

/** @type {Prop} */
export const LAMP = {
  footprint: [7, 4],
  shadow: [6, 2],
  shine(brush) {
    for (const radius of [13, 9]) brush.oval("#ffd97024", 0, -35, radius);
    paintLantern(brush);
  },
  paint(brush) {
    brush.box(IRON, -3, -3, 6, 3);
    brush.box(IRON, -1, -43, 2, 41);
    brush.box(IRON, -5, -41, 10, 2);
    brush.box(IRON, -4, -39, 8, 9);
    paintLantern(brush);
  },
};

/** @type {Prop} */
export const FOUNTAIN = {
  footprint: [35, 18],
  shadow: [30, 5],
  moves: true,
  paint(brush, beat) {
    brush.oval(STONE.dark, 0, -11, 30, 13);
    brush.oval(STONE.middle, 0, -12, 29, 13);
    brush.oval(STONE.dark, 0, -16, 30, 13);
    brush.oval(STONE.light, 0, -16, 29, 12);
    brush.oval("#4a93b8", 0, -16, 25, 9);
    brush.oval("#6cbbd9", 0, -15, 24, 8);
    brush.oval("#9bd8ea", 0, -15, 9 + beat % 4 * 3, 3 + beat % 4);
    brush.oval("#6cbbd9", 0, -15, 7 + beat % 4 * 3, 2 + beat % 4);
    brush.box(STONE.dark, -3, -30, 6, 16);
    brush.box(STONE.middle, -2, -30, 3, 15);
    brush.oval(STONE.dark, 0, -30, 10, 4);
    brush.oval(STONE.light, 0, -32, 10, 3);
    brush.oval("#6cbbd9", 0, -32, 7, 2);
    brush.box("#e3f6fb", -1, -41 + beat % 2, 2, 9);
    const arc = [[2, -42], [4, -43], [6, -42], [8, -39], [10, -35], [11, -31], [12, -26], [12, -21]];
    for (const [step, [x, y]] of arc.entries()) {
      const water = step % 3 === beat % 3 ? "#ffffff" : "#9bd8ea";
      for (const side of [x, -x - 1]) brush.box(water, side, y, 1, 2);
    }
  },
};

/** @type {Prop} */
export const STALL = {
  footprint: [31, 9],
  shadow: [29, 4],
  shine(brush) {
    for (let x = -25; x < 28; x += 8) brush.box("#ffe9a0", x, -33, 2, 2);
  },
  paint(brush) {
    for (const x of [-24, 22]) brush.box(WOOD.dark, x, -38, 2, 38);
    brush.box(IRON, -22, -30, 44);
    for (const [index, cloth] of ["#e8735a", "#f2c14e", "#5b8fe0", "#9b7ede"].entries()) {
      const x = index * 11 - 21;
      brush.box(IRON, x + 4, -29);
      brush.box(cloth, x, -28, 9, 3);
      brush.box(cloth, x + 2, -28, 5, 10);
    }
    brush.box(WOOD.dark, -25, -13, 50, 13);
    for (let x = -24; x < 24; x += 8) brush.box(WOOD.middle, x, -10, 7, 9);
    brush.box(WOOD.light, -26, -14, 52, 3);
    for (let stripe = 0; stripe < 7; stripe++) {
      const cloth = stripe % 2 ? "#fff8ec" : "#2a9d8f";
      brush.box(cloth, stripe * 8 - 28, -48, 8, 12);
      brush.oval(cloth, stripe * 8 - 24, -36, 4, 3);
    }
    brush.box("#1b102624", -28, -39, 56);
    brush.box("#14514b", -28, -49, 56);
  },
};

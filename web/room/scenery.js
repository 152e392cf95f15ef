// The garden's pictures, painted once for day or for night. People are never darkened with it: they chose
// their colours.

import { h } from "../ui/dom.js";
import { Brush, contextOf } from "../ui/pixels.js";
import { reducedMotion } from "../ui/portrait.js";
import { paintGround, PROPS } from "./garden.js";

/** @import { Prop } from "./props.js" */

const BEAT_MS = 200;
/** Every prop's animation repeats within this many beats. */
const BEATS = 12;
const PROP_SIZE = 72;
const PROP_ORIGIN = { x: 36, y: 68 };

export class Scenery {
  ground = paintGround();
  #night;
  /** @type {Map<Prop, HTMLCanvasElement[]>} */
  #pictures = new Map();

  /** @param {boolean} night */
  constructor(night) {
    this.#night = night;
    if (!night) return;
    darken(this.ground);
    const brush = new Brush(contextOf(this.ground));
    for (const { x, y } of PROPS.filter(({ prop }) => prop.shine)) {
      for (const radius of [24, 17, 10]) brush.oval("#ffc96614", x, y, radius * 2, radius);
    }
  }

  get beat() {
    return reducedMotion.matches ? 0 : Math.floor(performance.now() / BEAT_MS) % BEATS;
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Prop} prop
   * @param {number} x
   * @param {number} y
   */
  drawProp(context, prop, x, y) {
    const beat = prop.moves ? this.beat : 0;
    const pictures = this.#pictures.get(prop) ?? [];
    this.#pictures.set(prop, pictures);
    context.drawImage(pictures[beat] ??= this.#paint(prop, beat), x - PROP_ORIGIN.x, y - PROP_ORIGIN.y);
  }

  /**
   * @param {Prop} prop
   * @param {number} beat
   */
  #paint(prop, beat) {
    const canvas = h("canvas", { width: PROP_SIZE, height: PROP_SIZE });
    const brush = new Brush(contextOf(canvas));
    contextOf(canvas).translate(PROP_ORIGIN.x, PROP_ORIGIN.y);
    prop.paint(brush, beat);
    if (this.#night) {
      darken(canvas);
      prop.shine?.(brush);
    }
    return canvas;
  }
}

/** @param {HTMLCanvasElement} canvas */
function darken(canvas) {
  const context = contextOf(canvas);
  context.save();
  context.resetTransform();
  context.globalCompositeOperation = "source-atop";
  new Brush(context).box("#0e12408f", 0, 0, canvas.width, canvas.height);
  context.restore();
}

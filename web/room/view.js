// Draws the garden and the people in it, around the player.

import { FRAME, FRAME_MS } from "../client/layout.js";
import { Brush, contextOf } from "../ui/pixels.js";
import { HEIGHT, PROPS, WIDTH } from "./garden.js";
import { Scenery } from "./scenery.js";

/** @import { Figure, Pose } from "../client/figure.js" */
/** @import { Point } from "./garden.js" */
/** @import { Walker } from "./walker.js" */

const night = matchMedia("(prefers-color-scheme: dark)");
const LONGEST_TAG = 20;

export class View {
  #canvas;
  #context;
  #brush;
  #font;
  #scenery = new Scenery(night.matches);
  /** Device pixels to a sprite's pixel, and the world's corner on the canvas. */
  #camera = { zoom: 1, left: 0, top: 0 };
  /** @type {unknown[]} All that decided the picture now on the canvas. */
  #drawn = [];

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
    this.#context = contextOf(canvas);
    this.#brush = new Brush(this.#context);
    this.#font = getComputedStyle(canvas).fontFamily;
    night.addEventListener("change", () => this.#scenery = new Scenery(night.matches));
  }

  /** @param {PointerEvent} event */
  toWorld({ clientX, clientY }) {
    const { zoom, left, top } = this.#camera;
    const box = this.#canvas.getBoundingClientRect();
    return {
      x: ((clientX - box.left) * devicePixelRatio - left) / zoom,
      y: ((clientY - box.top) * devicePixelRatio - top) / zoom,
    };
  }

  /** @param {{ centre: Point, walkers: Walker[], self?: Walker, goal: Point | null }} scene */
  draw({ centre, walkers, self, goal }) {
    this.#aim(centre);
    if (!this.#hasChanged(walkers, goal)) return;
    this.#context.drawImage(this.#scenery.ground, 0, 0);
    if (goal) this.#brush.oval("#ffffff99", Math.round(goal.x), Math.round(goal.y), 5, 2);
    const sprites = [
      ...PROPS.map(({ prop, x, y }) => ({ y, draw: () => this.#scenery.drawProp(this.#context, prop, x, y) })),
      ...walkers.flatMap(({ figure, pose, companionPose }) => [
        { y: pose.y, draw: () => this.#drawFigure(figure, pose) },
        { y: companionPose.y, draw: () => this.#drawFigure(figure?.companion, companionPose) },
      ]),
    ];
    for (const sprite of sprites.sort((a, b) => a.y - b.y)) sprite.draw();
    for (const walker of walkers.toSorted((a, b) => a.pose.y - b.pose.y)) this.#drawTag(walker, walker === self);
  }

  /**
   * A room where people stand and talk need not cost a battery sixty pictures a second.
   * @param {Walker[]} walkers
   * @param {Point | null} goal
   */
  #hasChanged(walkers, goal) {
    const step = Math.floor(performance.now() / FRAME_MS);
    const poseOf = (/** @type {Pose} */ { x, y, direction, moving }) => [x, y, direction, moving && step];
    const people = walkers.flatMap((it) => [it.name, it.figure, ...poseOf(it.pose), ...poseOf(it.companionPose)]);
    const { width, height } = this.#canvas;
    const now = [width, height, ...Object.values(this.#camera), this.#scenery, this.#scenery.beat, goal, ...people];
    const before = this.#drawn;
    this.#drawn = now;
    return now.length !== before.length || now.some((value, index) => value !== before[index]);
  }

  /** @param {Point} centre */
  #aim(centre) {
    const width = Math.round(this.#canvas.clientWidth * devicePixelRatio);
    const height = Math.round(this.#canvas.clientHeight * devicePixelRatio);
    if (width !== this.#canvas.width || height !== this.#canvas.height) Object.assign(this.#canvas, { width, height });
    const covering = Math.ceil(Math.max(width / WIDTH, height / HEIGHT));
    const zoom = Math.max(covering, Math.round(Math.min(width, height) / 240));
    /** @type {(middle: number, canvas: number, world: number) => number} */
    const offset = (middle, canvas, world) => {
      return Math.min(0, Math.max(canvas - world * zoom, Math.round(canvas / 2) - Math.round(middle * zoom)));
    };
    const [left, top] = [offset(centre.x, width, WIDTH), offset(centre.y - FRAME, height, HEIGHT)];
    this.#camera = { zoom, left, top };
    this.#context.setTransform(zoom, 0, 0, zoom, left, top);
    this.#context.imageSmoothingEnabled = false;
  }

  /**
   * @param {Figure | null | undefined} figure
   * @param {Pose} pose
   */
  #drawFigure(figure, pose) {
    if (!figure) return;
    // People move by device pixels, not sprite pixels, or they would judder against the camera.
    const { zoom } = this.#camera;
    this.#context.save();
    this.#context.translate(Math.round(pose.x * zoom) / zoom, Math.round(pose.y * zoom) / zoom);
    this.#brush.oval("#1b10262e", 0, -1, 8, 3);
    figure.draw(this.#context, { ...pose, x: 0, y: 0 });
    this.#context.restore();
  }

  /**
   * @param {Walker} walker
   * @param {boolean} isSelf
   */
  #drawTag({ name, pose }, isSelf) {
    const context = this.#context;
    const { zoom, left, top } = this.#camera;
    const letters = [...name];
    const text = letters.length > LONGEST_TAG ? `${letters.slice(0, LONGEST_TAG - 1).join("")}…` : name;
    context.save();
    context.resetTransform();
    context.translate(left + Math.round(pose.x * zoom), top + Math.round(pose.y * zoom) - FRAME * zoom);
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = `600 12px ${this.#font}`;
    context.textAlign = "center";
    const width = context.measureText(text).width + 16;
    context.fillStyle = isSelf ? "#146e65" : "#2d2438d9";
    context.beginPath();
    context.roundRect(-width / 2, -23, width, 20, 10);
    context.fill();
    context.fillStyle = "#ffffff";
    context.fillText(text, 0, -9);
    context.restore();
  }
}

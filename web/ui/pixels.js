// Hard-edged shapes for scenery, which a canvas's own curves would blur.

/** @param {HTMLCanvasElement} canvas */
export function contextOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

export class Brush {
  #context;

  /** @param {CanvasRenderingContext2D} context */
  constructor(context) {
    this.#context = context;
  }

  /** @type {(color: string, x: number, y: number, width?: number, height?: number) => void} */
  box(color, x, y, width = 1, height = 1) {
    this.#context.fillStyle = color;
    this.#context.fillRect(x, y, width, height);
  }

  /** @type {(color: string, x: number, y: number, radiusX: number, radiusY?: number) => void} */
  oval(color, x, y, radiusX, radiusY = radiusX) {
    for (let row = -radiusY; row < radiusY; row++) {
      const half = Math.round(radiusX * Math.sqrt(1 - ((row + 0.5) / radiusY) ** 2));
      this.box(color, x - half, y + row, half * 2);
    }
  }
}

/** A string kept between visits or, where the browser forbids that, for as long as the page lives. */
export class Remembered {
  #key;
  #area;
  /** @type {string | null | undefined} Undefined while the browser's storage works. */
  #unstored;

  /**
   * @param {string} key
   * @param {"localStorage" | "sessionStorage"} [area]
   */
  constructor(key, area = "localStorage") {
    this.#key = `wardrobe:${key}`;
    this.#area = area;
  }

  get value() {
    if (this.#unstored !== undefined) return this.#unstored;
    try {
      return globalThis[this.#area].getItem(this.#key);
    } catch {
      return null;
    }
  }

  set value(value) {
    try {
      if (value === null) globalThis[this.#area].removeItem(this.#key);
      else globalThis[this.#area].setItem(this.#key, value);
      this.#unstored = undefined;
    } catch {
      this.#unstored = value;
    }
  }
}

/** @template Value */
export class UndoStack {
  #values;
  #index = 0;

  /** @param {Value} first */
  constructor(first) {
    this.#values = [first];
  }

  get current() {
    return this.#values[this.#index];
  }

  get canUndo() {
    return this.#index > 0;
  }

  get canRedo() {
    return this.#index < this.#values.length - 1;
  }

  /** @param {Value} value */
  push(value) {
    this.#values.splice(++this.#index, Infinity, value);
  }

  undo() {
    if (this.canUndo) this.#index--;
  }

  redo() {
    if (this.canRedo) this.#index++;
  }
}

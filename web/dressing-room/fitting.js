// One visit to the dressing room: the look being tried on, and the controls around it.

import { button, enable, iconButton, Notice } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { explain } from "../ui/language.js";
import { Look, SLOTS } from "./look.js";
import { Picker } from "./picker.js";
import { Stage } from "./stage.js";
import { takeAlong } from "./take-along.js";
import { UndoStack } from "./undo-stack.js";

/** @import { Avatar, Catalogue, Choice } from "../client/shapes.js" */
/** @import { Wardrobe } from "../client/wardrobe.js" */
/** @import { Translate } from "../ui/language.js" */

/** @typedef {{ t: Translate, wardrobe: Wardrobe, catalogue: Catalogue, shareUrl: string }} Setting */

/**
 * @typedef {object} Listeners
 * @property {(choice: Choice) => void} onchange
 * @property {(choice: Choice, avatar: Avatar) => void} onsave
 * @property {(choice: Choice) => void} onstale The catalogue has lost something since it was loaded.
 */

export class Fitting {
  notice = new Notice();
  #setting;
  #listeners;
  #looks;
  /** @type {Look | null} What the account wears. */
  #saved = null;
  #saving = false;
  #stage;
  #picker;
  #buttons;

  /**
   * @param {Setting} setting
   * @param {{ choice: Choice, saved: Choice | null }} start
   * @param {Listeners} listeners
   */
  constructor(setting, { choice, saved }, listeners) {
    const { t, catalogue } = setting;
    this.#setting = setting;
    this.#listeners = listeners;
    this.#looks = new UndoStack(Look.of(choice, catalogue));
    if (saved && Look.of(saved, catalogue).covers(saved)) this.#saved = Look.of(saved, catalogue);
    this.#stage = new Stage(t);
    this.#picker = new Picker(setting, this.look, (look) => this.#change(look));
    this.#buttons = {
      shuffle: button(t("shuffle"), () => this.#shuffle(), { icon: "shuffle" }),
      undo: iconButton("undo", t("undo"), () => this.#step("undo")),
      redo: iconButton("redo", t("redo"), () => this.#step("redo")),
      save: button(t("save"), () => this.#save(), { kind: "primary" }),
    };
    this.element = h("div", { class: "fitting", onkeydown: (event) => this.#shortcut(event) },
      h("div", { class: "mirror panel" },
        this.#stage.element,
        h("div", { class: "row" }, Object.values(this.#buttons)),
      ),
      this.#picker.element,
      takeAlong(setting, this),
      this.notice.element,
    );
    this.#show();
    if (!this.look.covers(choice)) this.notice.warn(t("someMissing"));
  }

  get look() {
    return this.#looks.current;
  }

  /** @param {Choice} choice */
  tryOn(choice) {
    this.#change(Look.of(choice, this.#setting.catalogue));
    if (!this.look.covers(choice)) this.notice.warn(this.#setting.t("someMissing"));
  }

  /** @param {Look} look */
  #change(look) {
    this.#looks.push(look);
    this.#changed();
  }

  /** @param {"undo" | "redo"} way */
  #step(way) {
    this.#looks[way]();
    this.#changed();
  }

  #changed() {
    this.notice.clear();
    this.#show();
    this.#listeners.onchange(this.look.choice);
  }

  /** @param {KeyboardEvent} event */
  #shortcut(event) {
    const elsewhere = event.target instanceof Element && event.target.closest("dialog, [type=search]");
    if (elsewhere || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
    event.preventDefault();
    this.#step(event.shiftKey ? "redo" : "undo");
  }

  async #show() {
    const { t, wardrobe } = this.#setting;
    const { look } = this;
    this.#picker.show(look);
    this.#showButtons();
    const figure = await wardrobe.figure(look.avatar);
    if (look !== this.look) return;
    const items = SLOTS.flatMap((slot) => look.items[slot]?.name ?? []).join(", ");
    this.#stage.show(figure, t("preview", { items }));
    if (figure.isFallback) this.notice.warn(t("artFailed"));
  }

  #showButtons() {
    const { undo, redo, save } = this.#buttons;
    const isSaved = this.look.equals(this.#saved);
    enable(undo, this.#looks.canUndo);
    enable(redo, this.#looks.canRedo);
    enable(save, !isSaved && !this.#saving);
    fill(save, isSaved && icon("check"), this.#setting.t(isSaved ? "saved" : "save"));
  }

  async #shuffle() {
    try {
      this.tryOn(await this.#setting.wardrobe.random());
    } catch (error) {
      this.notice.warn(this.#setting.t(explain(error)));
    }
  }

  async #save() {
    const { t, wardrobe } = this.#setting;
    const { look } = this;
    this.#saving = true;
    this.#showButtons();
    try {
      const avatar = await wardrobe.wear(look.choice);
      this.#saved = look;
      this.notice.say(t("savedNews"));
      this.#listeners.onsave(look.choice, avatar);
    } catch (error) {
      this.notice.warn(t(explain(error)));
      if (explain(error) === "withdrawn") this.#listeners.onstale(look.choice);
    } finally {
      this.#saving = false;
      this.#showButtons();
    }
  }
}

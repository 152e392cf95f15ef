import { Wardrobe } from "../client/wardrobe.js";
import { button, emptyState } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { chooseLanguage, explain, translator } from "../ui/language.js";
import { Fitting } from "./fitting.js";
import { offered } from "./look.js";
import { Stage } from "./stage.js";

/** @import { Choice } from "../client/shapes.js" */
/** @import { HostToken } from "../client/wardrobe.js" */
/** @import { MessageKey } from "../ui/language.js" */
/** @import { Setting } from "./fitting.js" */

const STYLE_SHEETS = ["theme", "controls", "dressing-room"];

/** `<wardrobe-dressing-room>`. It fires `wardrobe-change` and `wardrobe-save`. */
export class DressingRoom extends HTMLElement {
  static observedAttributes = ["server", "token", "lang", "share-url"];

  #content = h("div");
  /** Showing anything sooner would show it unstyled. */
  #styled;
  /** @type {HostToken | undefined} */
  #token;
  /** @type {Choice | null} What the host or the player chose and has not saved. It outlasts a load. */
  #wanted = null;
  /** @type {Fitting | null} */
  #fitting = null;
  /** Counts loads, so that one which was overtaken can tell. */
  #loads = 0;

  constructor() {
    super();
    const links = STYLE_SHEETS.map((name) => {
      return h("link", { rel: "stylesheet", href: new URL(`../styles/${name}.css`, import.meta.url).href });
    });
    this.#styled = Promise.all(links.map((link) => new Promise((resolve) => link.onload = link.onerror = resolve)));
    this.attachShadow({ mode: "open" }).append(...links, this.#content);
  }

  /** The host platform's token for the player, or a function that gives it. */
  get token() {
    return this.#token;
  }

  set token(token) {
    this.#token = token || undefined;
    this.#load();
  }

  /** The look being tried on. Setting it saves nothing. */
  get choice() {
    return this.#fitting?.look.choice ?? this.#wanted;
  }

  set choice(choice) {
    if (this.#fitting && choice) this.#fitting.tryOn(choice);
    else this.#wanted = choice;
  }

  connectedCallback() {
    // A property set before the element was defined hides its accessor.
    for (const name of ["token", "choice"].filter((name) => Object.hasOwn(this, name))) {
      const value = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    if (!this.#fitting) this.#load();
  }

  /**
   * @param {string} name
   * @param {string | null} old
   * @param {string | null} value
   */
  attributeChangedCallback(name, old, value) {
    if (value === old) return;
    if (name === "token") this.#token = value || undefined;
    this.#load();
  }

  /** @param {MessageKey} [warning] Why it is loading again. */
  async #load(warning) {
    const load = ++this.#loads;
    this.#fitting = null;
    if (!this.isConnected) return;
    const language = chooseLanguage(this.lang ? [this.lang] : undefined);
    const [t] = await Promise.all([translator(language), this.#styled]);
    if (load !== this.#loads) return;

    this.#content.lang = language;
    fill(this.#content, h("p", { class: "loading panel", role: "status" }, t("loading")));
    try {
      const server = new URL(this.getAttribute("server") ?? import.meta.url, location.href).origin;
      const shareUrl = new URL(this.getAttribute("share-url") ?? server, location.href).href;
      const wardrobe = new Wardrobe({ server, token: this.#token, language });
      const [catalogue, account] = await Promise.all([wardrobe.catalogue(), wardrobe.me()]);
      const saved = account?.choice ?? null;
      const hasBody = offered(catalogue, "body").length > 0;
      const choice = hasBody ? this.#wanted ?? saved ?? await wardrobe.random() : null;
      if (load !== this.#loads) return;
      const setting = { t, wardrobe, catalogue, shareUrl };
      if (choice) this.#showFitting(setting, this.#wanted ?? choice, saved, warning);
      else this.#showNoBody(setting);
    } catch (error) {
      if (load !== this.#loads) return;
      const problem = emptyState("outfit", t(explain(error)), button(t("retry"), () => this.#load()));
      fill(this.#content, h("div", { class: "loading panel", role: "alert" }, problem));
    }
  }

  /**
   * @param {Setting} setting
   * @param {Choice} choice
   * @param {Choice | null} saved
   * @param {MessageKey} [warning]
   */
  #showFitting(setting, choice, saved, warning) {
    this.#fitting = new Fitting(setting, { choice, saved }, {
      onchange: (choice) => {
        this.#wanted = choice;
        this.#fire("wardrobe-change", { choice });
      },
      onsave: (choice, avatar) => {
        this.#wanted = null;
        this.#fire("wardrobe-save", { choice, avatar });
      },
      onstale: (choice) => {
        this.#wanted = choice;
        this.#load("withdrawn");
      },
    });
    fill(this.#content, this.#fitting.element);
    if (warning) this.#fitting.notice.warn(setting.t(warning));
  }

  /** @param {Setting} setting */
  async #showNoBody({ t, wardrobe, catalogue }) {
    const stage = new Stage(t);
    fill(this.#content, h("div", { class: "fitting" },
      h("div", { class: "mirror panel" }, stage.element),
      h("div", { class: "panel" }, emptyState("outfit", t("noBodyTitle"), h("p", {}, t("noBody")))),
    ));
    stage.show(await wardrobe.figure({ ...catalogue.fallback, companion: null, isFallback: true }), t("noBodyTitle"));
  }

  /**
   * @param {string} type
   * @param {object} detail
   */
  #fire(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }
}

// Every texture that the tenant has or had, and pictures of them.

import { Figure } from "../client/figure.js";
import { PARTS } from "../client/layout.js";
import { loadSheet } from "../client/sheets.js";
import { Portrait } from "../ui/portrait.js";

/** @import { Catalogue, Choice, Part } from "../client/shapes.js" */
/** @import { AdminApi, Upload } from "./api.js" */

/** @typedef {{ id: string, part: Part, name: string, url: string, hueUrl?: string, deletedAt?: string }} Known */

export class Inventory {
  #api;
  #catalogue;
  /** @type {Map<string, Known>} */
  #known;

  /** @param {AdminApi} api */
  static async load(api) {
    const lists = [api.uploads({ deleted: false }), api.uploads({ deleted: true })];
    const [catalogue, offered, deleted] = await Promise.all([api.catalogue(), ...lists]);
    return new Inventory(api, catalogue, offered, deleted);
  }

  /**
   * @param {AdminApi} api
   * @param {Catalogue} catalogue
   * @param {Upload[]} offered
   * @param {Upload[]} deleted
   */
  constructor(api, catalogue, offered, deleted) {
    this.#api = api;
    this.#catalogue = catalogue;
    this.offered = offered;
    this.deleted = deleted;
    const listed = catalogue.parts.flatMap(({ part, collections }) => {
      return collections.flatMap(({ textures }) => textures.map((texture) => ({ ...texture, part })));
    });
    const fallback = catalogue.fallback.textures.map((layer) => ({ ...layer, name: layer.id }));
    this.#known = new Map([...fallback, ...deleted, ...listed].map((texture) => [texture.id, texture]));
  }

  /**
   * Undefined for a purged texture.
   * @param {string} id
   */
  find(id) {
    return this.#known.get(id);
  }

  /** @param {string} id */
  portrait(id) {
    return new Portrait(async () => {
      const texture = this.find(id);
      if (!texture) return new Figure([], { isFallback: true });
      return this.onMannequin(texture.part, await this.#sheet(texture));
    }).element;
  }

  /** @param {Choice | null} choice */
  choicePortrait(choice) {
    const ids = choice?.textures ?? this.#catalogue.fallback.textures.map(({ id }) => id);
    const textures = ids.flatMap((id) => this.find(id) ?? []);
    const sheets = () => Promise.all(textures.map((texture) => this.#sheet(texture, choice?.hues?.[texture.part])));
    return new Portrait(async () => new Figure(await sheets())).element;
  }

  /**
   * A sheet worn by a plain figure. A body is shown bare, since it may be a whole character.
   * @param {Part} part
   * @param {CanvasImageSource} sheet
   */
  async onMannequin(part, sheet) {
    const bodies = this.#catalogue.parts[0].collections;
    const ownBody = bodies.some(({ builtIn }) => builtIn) ? null : this.find(bodies[0]?.textures[0].id);
    const mannequin = part === "body" ? [] : ownBody ? [ownBody] : this.#catalogue.fallback.textures;
    const sheets = PARTS.map((layer) => {
      const worn = mannequin.find((texture) => texture.part === layer);
      return layer === part ? sheet : worn && loadSheet(worn.url);
    });
    return new Figure((await Promise.all(sheets)).filter((loaded) => loaded !== undefined));
  }

  /**
   * @param {Known} texture
   * @param {string} [hue]
   */
  async #sheet({ id, url, hueUrl, deletedAt }, hue) {
    // A deleted texture has no public address.
    if (deletedAt) return createImageBitmap(await this.#api.sheet(id));
    return loadSheet((hue && hueUrl?.replace("{hue}", hue)) || url);
  }
}

// The admin routes, called with one key.

import { Http } from "../client/http.js";

/** @import { Call } from "../client/http.js" */
/** @import { Catalogue, Part } from "../client/shapes.js" */

/** @typedef {{ id: string, slug: string, builtInAvatars: boolean, anonymousSignUp: boolean }} Tenant */
/** @typedef {{ name: string, collection: string } & Record<"author" | "source" | "license", string | null>} Details */
/** @typedef {Details & { id: string, part: Part, url: string, addedAt: string, deletedAt?: string }} Upload */

/**
 * @typedef {object} Entry One event of the audit log.
 * @property {number} position
 * @property {string} at
 * @property {string} type
 * @property {{ kind: string, id?: string | null, name?: string }} actor
 * @property {string | null} subject
 * @property {any} data Its shape depends on `type`.
 */

/** @typedef {{ id: string, part: Part, collection: string, name: string }} Named */
/** @typedef {Named & { action: "delete" | "restore" | "edit", from?: Details, to?: Details }} Change */
/** @typedef {{ head: number, changes: Change[], skipped: Named[] }} Revert */

export class AdminApi {
  #http = new Http(location.origin, "en");
  #key;
  #onrefused;

  /**
   * @param {string} key
   * @param {() => void} onrefused Called when the key turns out to be no good.
   */
  constructor(key, onrefused) {
    this.#key = key;
    this.#onrefused = onrefused;
  }

  /** @returns {Promise<Tenant>} */
  tenant() {
    return this.#json("GET", "tenant");
  }

  /**
   * @param {Partial<Tenant>} flags
   * @returns {Promise<Tenant>}
   */
  setFlags(flags) {
    return this.#json("PATCH", "tenant", { json: flags });
  }

  /** @returns {Promise<Catalogue>} */
  catalogue() {
    return this.#http.json("GET", "/api/v1/avatars");
  }

  /**
   * @param {{ deleted: boolean }} which
   * @returns {Promise<Upload[]>}
   */
  async uploads({ deleted }) {
    const { parts } = await this.#json("GET", "avatars", { query: { deleted: String(deleted) } });
    return parts.flatMap((/** @type {{ textures: Upload[] }} */ part) => part.textures);
  }

  /**
   * @param {Blob} png
   * @param {Record<string, string>} query
   */
  upload(png, query) {
    return this.#json("POST", "avatars", { query, png });
  }

  /**
   * @param {string} id
   * @param {Partial<Details>} details
   */
  edit(id, details) {
    return this.#json("PATCH", `avatars/${id}`, { json: details });
  }

  /** @param {string} id */
  delete(id) {
    return this.#json("DELETE", `avatars/${id}`);
  }

  /** @param {string} id */
  restore(id) {
    return this.#json("POST", `avatars/${id}/restore`);
  }

  /** @param {string} id */
  async sheet(id) {
    return (await this.#send("GET", `avatars/${id}/sheet`)).blob();
  }

  /**
   * @param {Call["query"]} query
   * @returns {Promise<{ entries: Entry[], next: string | null }>}
   */
  audit(query) {
    return this.#json("GET", "audit", { query });
  }

  /** @param {Call["query"]} query */
  async auditCsv(query) {
    return (await this.#send("GET", "audit", { query: { ...query, format: "csv" } })).blob();
  }

  /**
   * @param {number} at A position.
   * @returns {Promise<Catalogue>}
   */
  catalogueAt(at) {
    return this.#json("GET", "history/catalogue", { query: { at } });
  }

  /**
   * @param {{ to: number, dryRun?: boolean, expected?: number }} request
   * @returns {Promise<Revert>}
   */
  revert(request) {
    return this.#json("POST", "history/revert", { json: request });
  }

  /** @type {(method: string, path: string, call?: Call) => Promise<any>} */
  async #json(method, path, call) {
    const response = await this.#send(method, path, call);
    return response.status === 204 ? undefined : response.json();
  }

  /** @type {(method: string, path: string, call?: Call) => Promise<Response>} */
  #send(method, path, call) {
    return this.#http.send(method, `/api/v1/admin/${path}`, { ...call, token: this.#key }).catch((error) => {
      if (error.status === 401) this.#onrefused();
      throw error;
    });
  }
}

// Requests to one server: problems become errors, and reads are as fresh as the writes before them.

const ATTEMPTS = 3;
const LONGEST_WAIT_SECONDS = 10;

/** A request that failed. `code` is the problem's stable code, or `network` if no answer came. */
export class WardrobeError extends Error {
  /** @override */
  name = "WardrobeError";

  /**
   * @param {{ code: string, detail: string, status?: number }} problem
   * @param {ErrorOptions} [options]
   */
  constructor({ code, detail, status = 0 }, options) {
    super(detail, options);
    this.code = code;
    this.status = status;
  }
}

/**
 * @typedef {object} Call
 * @property {string | null} [token]
 * @property {Record<string, string | number | null | undefined>} [query] Empty values are left out.
 * @property {unknown} [json]
 * @property {Blob} [png]
 */

export class Http {
  /** The place in the log of the latest write seen. */
  position = 0;
  #server;
  #language;

  /**
   * @param {string | URL} server
   * @param {string} [language] Instead of the browser's.
   */
  constructor(server, language) {
    this.#server = server;
    this.#language = language;
  }

  /**
   * @param {string} path
   * @param {Call["query"]} [query]
   */
  url(path, query = {}) {
    const url = new URL(path, this.#server);
    for (const [name, value] of Object.entries(query)) {
      if (value || value === 0) url.searchParams.set(name, String(value));
    }
    return url.href;
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {Call} [call]
   * @returns {Promise<any>}
   */
  async json(method, path, call) {
    const response = await this.send(method, path, call);
    return response.status === 204 ? undefined : response.json();
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {Call} [call]
   */
  async send(method, path, call = {}) {
    for (let attempt = 1; ; attempt++) {
      const response = await this.#fetch(method, path, call);
      if (response.ok) {
        this.position = Math.max(this.position, Number(response.headers.get("Wardrobe-Position")));
        return response;
      }
      // A write that met a 503 may have happened all the same; one that met a 429 has not.
      const repeatable = response.status === 429 || (response.status === 503 && method === "GET");
      const seconds = Number(response.headers.get("Retry-After")) || 1;
      if (!repeatable || attempt === ATTEMPTS || seconds > LONGEST_WAIT_SECONDS) throw await errorOf(response);
      await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    }
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {Call} call
   */
  async #fetch(method, path, { token, query, json, png }) {
    const headers = new Headers();
    if (token) headers.set("Authorization", `Bearer ${token}`);
    if (this.#language) headers.set("Accept-Language", this.#language);
    if (this.position && method === "GET") headers.set("Wardrobe-Position", String(this.position));
    if (png || json !== undefined) headers.set("Content-Type", png ? "image/png" : "application/json");
    const url = this.url(path, query);
    try {
      return await fetch(url, { method, headers, body: png ?? JSON.stringify(json) });
    } catch (cause) {
      throw new WardrobeError({ code: "network", detail: `${new URL(url).host} could not be reached` }, { cause });
    }
  }
}

/**
 * A proxy in front of the server answers with pages of its own, not with problems.
 * @param {Response} response
 */
async function errorOf(response) {
  const { status } = response;
  const problem = await response.json().catch(() => null);
  return new WardrobeError({ code: "unexpected", detail: `the server answered ${status}`, ...problem, status });
}

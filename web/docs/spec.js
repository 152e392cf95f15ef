// Reading an OpenAPI 3.1 document: its operations, its references, and examples of its schemas.

/**
 * @typedef {object} Schema
 * @property {string} [$ref]
 * @property {string | string[]} [type]
 * @property {string} [description]
 * @property {string} [format]
 * @property {Record<string, Schema>} [properties]
 * @property {string[]} [required]
 * @property {Schema} [items]
 * @property {Schema | boolean} [additionalProperties]
 * @property {Schema[]} [oneOf]
 * @property {Schema[]} [anyOf]
 * @property {Schema[]} [allOf]
 * @property {unknown[]} [enum]
 * @property {unknown[]} [examples]
 * @property {unknown} [example]
 * @property {unknown} [default]
 * @property {number} [minimum]
 * @property {number} [maximum]
 * @property {number} [minLength]
 * @property {number} [maxLength]
 */

/** @typedef {{ description?: string, required?: boolean, schema?: Schema, example?: unknown }} Value */
/** @typedef {Value & { name: string, in: string }} Parameter */
/** @typedef {{ description?: string, content?: Record<string, Value>, headers?: Record<string, Value> }} Message */

/**
 * @typedef {object} Operation
 * @property {string} method In upper case.
 * @property {string} path
 * @property {string} anchor
 * @property {string} tag
 * @property {string} [summary]
 * @property {string} [description]
 * @property {Parameter[]} parameters
 * @property {Message} [requestBody]
 * @property {Record<string, Message>} responses
 * @property {string[]} credentials The names of the security schemes that it takes.
 */

const METHODS = ["get", "head", "post", "put", "patch", "delete"];

export class Spec {
  #document;

  /** @param {any} document */
  constructor(document) {
    this.#document = document;
    /** @type {{ title: string, version: string, description?: string }} */
    this.info = document.info;
    /** @type {Record<string, Schema>} */
    this.schemas = document.components?.schemas ?? {};
    /** @type {Record<string, { description?: string }>} */
    this.securitySchemes = document.components?.securitySchemes ?? {};
    this.operations = Object.entries(document.paths).flatMap(([path, item]) => {
      return METHODS.filter((method) => item[method]).map((method) => this.#operation(method, path, item));
    });
  }

  /** In the document's order, then any that only operations name. */
  get tags() {
    /** @type {{ name: string, description?: string }[]} */
    const declared = this.#document.tags ?? [];
    const names = new Set([...declared.map(({ name }) => name), ...this.operations.map(({ tag }) => tag)]);
    return [...names].map((name) => declared.find((tag) => tag.name === name) ?? { name });
  }

  /**
   * @template {object} Node
   * @param {Node} node
   * @returns {Node}
   */
  resolve(node) {
    if (!("$ref" in node)) return node;
    const { $ref, ...overrides } = node;
    const target = String($ref).split("/").slice(1).reduce((parent, key) => parent?.[key], this.#document);
    return { ...target && this.resolve(target), ...overrides };
  }

  /**
   * A schema with its `allOf` merged in.
   * @param {Schema} schema
   * @returns {Schema}
   */
  flatten(schema) {
    const { allOf = [], ...own } = this.resolve(schema);
    return allOf.map((part) => this.flatten(part)).reduce((merged, part) => ({
      ...part,
      ...merged,
      properties: { ...merged.properties, ...part.properties },
      required: [...merged.required ?? [], ...part.required ?? []],
    }), own);
  }

  /**
   * The document's own example, or else the least that the schema takes.
   * @param {Schema} schema
   * @returns {unknown}
   */
  example(schema, depth = 0) {
    const flat = this.flatten(schema);
    const given = flat.example ?? flat.examples?.[0] ?? flat.default ?? flat.enum?.[0];
    if (given !== undefined || depth > 6) return given ?? null;
    const variant = (flat.oneOf ?? flat.anyOf)?.find(({ type }) => type !== "null");
    if (variant) return this.example(variant, depth + 1);
    const type = [flat.type].flat()[0];
    if (type === "array") return [this.example(flat.items ?? {}, depth + 1)];
    if (type === "integer" || type === "number") return flat.minimum ?? 1;
    if (type === "boolean") return true;
    if (type === "string") return "…";
    const properties = flat.properties ?? {};
    const names = flat.required?.length ? flat.required : Object.keys(properties).slice(0, 1);
    return Object.fromEntries(names.map((name) => [name, this.example(properties[name] ?? {}, depth + 1)]));
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {any} item
   * @returns {Operation}
   */
  #operation(method, path, item) {
    const { tags, parameters = [], requestBody, responses = {}, security, ...rest } = item[method];
    return {
      ...rest,
      method: method.toUpperCase(),
      path,
      anchor: `${method}${path}`.replace(/\W+/g, "-").replace(/-$/, ""),
      tag: tags?.[0] ?? "Other",
      parameters: [...item.parameters ?? [], ...parameters].map((parameter) => this.resolve(parameter)),
      requestBody: requestBody && this.resolve(requestBody),
      responses: Object.fromEntries(Object.entries(responses).map(([status, it]) => [status, this.resolve(it)])),
      credentials: (security ?? this.#document.security ?? []).flatMap(Object.keys),
    };
  }
}

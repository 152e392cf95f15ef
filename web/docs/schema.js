// Schemas as lists of fields. A named schema is a link, which also keeps recursive ones finite.

import { h } from "../ui/dom.js";
import { prose } from "./prose.js";

/** @import { Child } from "../ui/dom.js" */
/** @import { Schema, Spec, Value } from "./spec.js" */

/** @param {string} name */
export const schemaAnchor = (name) => `schema-${name}`;

/**
 * @param {Schema} schema
 * @returns {Child[]}
 */
export function typeOf(schema) {
  const name = schema.$ref?.split("/").at(-1);
  if (name) return [h("a", { href: `#${schemaAnchor(name)}` }, name)];
  const members = schema.oneOf ?? schema.anyOf ?? schema.allOf;
  const separator = schema.allOf ? " & " : " | ";
  if (members) return members.flatMap((member, index) => [index > 0 && separator, ...typeOf(member)]);
  if (schema.enum) return [schema.enum.map((value) => JSON.stringify(value)).join(" | ")];
  if (schema.items) return ["array of ", ...typeOf(schema.items)];
  if (typeof schema.additionalProperties === "object") return ["map of ", ...typeOf(schema.additionalProperties)];
  return [[schema.type ?? "any"].flat().join(" | "), schema.format && ` (${schema.format})`];
}

/** @param {Schema} schema */
function limitsOf({ minimum, maximum, minLength, maxLength, default: preset }) {
  return [
    maximum === undefined ? Boolean(minimum) && `at least ${minimum}` : `${minimum ?? "up"} to ${maximum}`,
    maxLength !== undefined && `${minLength ?? "up"} to ${maxLength} characters`,
    preset !== undefined && preset !== null && `default ${JSON.stringify(preset)}`,
  ].filter(Boolean).join(", ");
}

/**
 * Parameters, headers or properties.
 * @param {Spec} spec
 * @param {[name: string, value: Value][]} values
 * @returns {HTMLElement}
 */
export function fieldList(spec, values) {
  return h("dl", { class: "field-list" }, values.map(([name, { description, required, schema = {} }]) => {
    const inner = schema.items ?? schema;
    const hint = limitsOf(schema) || (schema.$ref && spec.resolve(schema).enum?.join(", "));
    return h("div", {},
      h("dt", {}, h("code", {}, name), required && h("small", {}, "required")),
      h("dd", {},
        h("p", { class: "type" }, typeOf(schema), hint && ` · ${hint}`),
        prose(description ?? schema.description),
        !inner.$ref && inner.properties && fieldsOf(spec, inner),
      ),
    );
  }));
}

/**
 * An object's fields, or those of each of its variants.
 * @param {Spec} spec
 * @param {Schema} schema
 * @returns {Child[]}
 */
export function fieldsOf(spec, schema) {
  const { properties = {}, required = [], oneOf, anyOf } = spec.flatten(schema);
  /** @type {[string, Value][]} */
  const values = Object.entries(properties).map(([name, property]) => {
    return [name, { schema: property, required: required.includes(name) }];
  });
  values.sort(([, a], [, b]) => Number(b.required) - Number(a.required));
  const variants = (oneOf ?? anyOf ?? []).filter(({ type }) => type !== "null");
  return [
    values.length > 0 && fieldList(spec, values),
    ...variants.map((variant) => h("div", { class: "variant" },
      prose(variant.description),
      variant.properties || variant.allOf ? fieldsOf(spec, variant) : h("p", { class: "type" }, typeOf(variant)),
    )),
  ];
}

/** @import { Operation, Parameter, Spec } from "./spec.js" */

/** @param {string} text */
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/**
 * A command that calls an operation with what it requires. Words in capitals are for the reader to fill in.
 * @param {Spec} spec
 * @param {Operation} operation
 * @param {string} origin
 */
export function curlExample(spec, { method, path, parameters, requestBody, responses, credentials }, origin) {
  /** @param {Parameter} parameter */
  const valueOf = ({ name, example, schema }) => {
    const value = String(example ?? spec.example(schema ?? { type: "string" }));
    return value === "…" ? name.toUpperCase() : value;
  };
  const required = (/** @type {string} */ place) => parameters.filter((it) => it.in === place && it.required);
  const encoded = (/** @type {string} */ value) => encodeURIComponent(value).replace(/%2C|%3A/g, decodeURIComponent);

  const query = required("query").map((parameter) => `${parameter.name}=${encoded(valueOf(parameter))}`).join("&");
  const target = path.replace(/\{(\w+)\}/g, (_, name) => name.toUpperCase()) + (query && `?${query}`);
  const verb = { GET: "", HEAD: "-I " }[method] ?? `-X ${method} `;
  const lines = [`curl ${verb}${quoted(origin + target)}`];

  const secret = credentials[0] && (/admin/i.test(credentials[0]) ? "ADMIN_KEY" : "TOKEN");
  if (secret) lines.push(`-H "Authorization: Bearer $${secret}"`);
  lines.push(...required("header").map((header) => `-H ${quoted(`${header.name}: ${valueOf(header)}`)}`));

  for (const [type, { example, schema = {} }] of Object.entries(requestBody?.content ?? {}).slice(0, 1)) {
    lines.push(`-H ${quoted(`Content-Type: ${type}`)}`);
    if (type.includes("json")) lines.push(`-d ${quoted(JSON.stringify(example ?? spec.example(schema)))}`);
    else lines.push(`--data-binary @sheet.${type.split("/")[1]}`);
  }

  const [answer = ""] = Object.keys(responses["200"]?.content ?? {});
  if (/^image\/|zip$/.test(answer)) lines.push(`-o out.${answer.split("/")[1]}`);
  return lines.join(" \\\n  ");
}

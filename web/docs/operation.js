// Everything about one operation: credentials, parameters, body, answers and an example.

import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { curlExample } from "./curl.js";
import { inline, prose } from "./prose.js";
import { fieldList, fieldsOf, typeOf } from "./schema.js";

/** @import { Child } from "../ui/dom.js" */
/** @import { Message, Operation, Spec } from "./spec.js" */

const PLACES = { path: "Path", query: "Query", header: "Request headers" };

/**
 * @param {Spec} spec
 * @param {Operation} operation
 * @returns {Child[]}
 */
export function operationDetails(spec, operation) {
  const { description, credentials, parameters, requestBody, responses } = operation;
  const parameterLists = Object.entries(PLACES).map(([place, title]) => {
    const here = parameters.filter((parameter) => parameter.in === place);
    return here.length > 0 && section(title, fieldList(spec, here.map((parameter) => [parameter.name, parameter])));
  });
  return [
    ...prose(description),
    example(curlExample(spec, operation, location.origin)),
    credentials.length > 0 && section("Credentials", ...credentials.map((name) => {
      return h("p", {}, inline(spec.securitySchemes[name]?.description ?? name));
    })),
    ...parameterLists,
    requestBody && section("Body", ...prose(requestBody.description), ...content(spec, requestBody)),
    section("Responses", ...Object.entries(responses).map(([status, response]) => answer(spec, status, response))),
  ];
}

/** @type {(title: string, ...children: Child[]) => HTMLElement} */
const section = (title, ...children) => h("div", {}, h("h3", { class: "caption" }, title), children);

/** @param {string} command */
function example(command) {
  const code = h("pre", { tabindex: 0 }, command);
  const copy = button("Copy", async () => {
    try {
      await navigator.clipboard.writeText(command);
      fill(copy, "Copied");
    } catch {
      // Pages on plain HTTP have no clipboard.
      getSelection()?.selectAllChildren(code);
    }
  });
  return h("div", { class: "example" }, code, copy);
}

/**
 * @param {Spec} spec
 * @param {string} status
 * @param {Message} response
 */
function answer(spec, status, response) {
  const failed = Number(status) >= 400;
  const headers = Object.entries(response.headers ?? {});
  return h("div", { class: "answer" },
    h("code", { class: failed ? "status bad" : "status" }, status),
    h("div", {},
      prose(response.description),
      // Every failure is the same problem document, so a link to it will do.
      content(spec, response, { expanded: !failed }),
      headers.length > 0 && h("p", { class: "caption" }, "Headers"),
      headers.length > 0 && fieldList(spec, headers.map(([name, header]) => [name, spec.resolve(header)])),
    ),
  );
}

/**
 * @param {Spec} spec
 * @param {Message} message
 */
function content(spec, message, { expanded = true } = {}) {
  return Object.entries(message.content ?? {}).flatMap(([type, { schema }]) => {
    const described = schema && type.includes("json");
    return [
      h("p", { class: "type" }, type, described && [" · ", ...typeOf(schema)]),
      ...described && expanded ? fieldsOf(spec, schema) : [],
    ];
  });
}

// The page at /docs: the server's OpenAPI document, to browse and filter.

import { Http } from "../client/http.js";
import { emptyState } from "../ui/controls.js";
import { fill, find, h } from "../ui/dom.js";
import { matcher } from "../ui/search.js";
import { operationDetails } from "./operation.js";
import { inline, prose } from "./prose.js";
import { fieldsOf, schemaAnchor, typeOf } from "./schema.js";
import { Spec } from "./spec.js";

/** @import { Child } from "../ui/dom.js" */
/** @import { Operation, Schema } from "./spec.js" */

/** @typedef {{ element: HTMLElement, words: string[] }} Entry */

const DOCUMENT = "/api/v1/openapi.json";

/**
 * A fold whose content is made when it first opens.
 * @param {string} id
 * @param {Child[]} summary
 * @param {() => Child[]} content
 */
function fold(id, summary, content) {
  const details = h("details", { id }, h("summary", {}, summary));
  details.addEventListener("toggle", () => details.append(h("div", { class: "details" }, content())), { once: true });
  return details;
}

/**
 * @param {Spec} spec
 * @param {Operation} operation
 * @returns {Entry}
 */
function operationEntry(spec, operation) {
  const { anchor, method, path, summary = "", description = "", tag } = operation;
  const heading = [
    h("span", { class: `method ${method.toLowerCase()}` }, method),
    h("code", {}, path),
    h("span", { class: "muted" }, inline(summary)),
  ];
  const element = fold(anchor, heading, () => operationDetails(spec, operation));
  element.firstChild?.addEventListener("click", () => history.replaceState(null, "", `#${anchor}`));
  return { element, words: [method, path, summary, description, tag] };
}

/**
 * @param {Spec} spec
 * @param {string} name
 * @param {Schema} schema
 * @returns {Entry}
 */
function schemaEntry(spec, name, schema) {
  const example = schema.example ?? schema.examples?.[0];
  const [summary, ...description] = schema.description?.split("\n\n") ?? [];
  const outline = (schema.enum ?? Object.keys(spec.flatten(schema).properties ?? {})).join(", ");
  const heading = [h("code", {}, name), h("span", { class: "muted" }, inline(summary ?? outline))];
  const element = fold(schemaAnchor(name), heading, () => [
    ...prose(description.join("\n\n")),
    h("p", { class: "type" }, typeOf(schema)),
    ...fieldsOf(spec, schema),
    example !== undefined && h("pre", { tabindex: 0 }, JSON.stringify(example, null, 2)),
  ]);
  return { element, words: [name] };
}

/**
 * @param {{ name: string, description?: string }} tag
 * @param {Entry[]} entries
 */
function chapter({ name, description }, entries) {
  const id = `tag-${name.replace(/\W+/g, "-")}`;
  const count = h("span");
  const link = h("a", { href: `#${id}` }, h("span", {}, name), count);
  const element = h("section", { id },
    h("h2", {}, name),
    h("div", { class: "muted" }, prose(description)),
    h("div", { class: "panel" }, entries.map((entry) => entry.element)),
  );

  /** @param {string} typed */
  function filter(typed) {
    const matches = matcher(typed);
    for (const entry of entries) entry.element.hidden = !matches(...entry.words);
    const shown = entries.filter((entry) => !entry.element.hidden).length;
    element.hidden = link.hidden = shown === 0;
    fill(count, shown);
    return shown;
  }

  return { element, link, filter };
}

/** @param {Spec} spec */
function show(spec) {
  const chapters = [
    ...spec.tags.map((tag) => {
      return chapter(tag, spec.operations.filter((it) => it.tag === tag.name).map((it) => operationEntry(spec, it)));
    }),
    chapter({ name: "Schemas" }, Object.entries(spec.schemas).map(([name, it]) => schemaEntry(spec, name, it))),
  ];
  const search = h("input", { "type": "search", "placeholder": "Filter", "aria-label": "Filter", "oninput": filter });
  const introduction = h("div", { class: "introduction" }, prose(spec.info.description));
  const nothing = emptyState("none", "Nothing matches");

  function filter() {
    nothing.hidden = chapters.map((it) => it.filter(search.value)).some(Boolean);
    introduction.hidden = search.value !== "";
  }

  function reveal() {
    const target = document.getElementById(location.hash.slice(1));
    if (target?.closest("[hidden]")) search.value = "";
    filter();
    if (target instanceof HTMLDetailsElement) target.open = true;
    target?.scrollIntoView();
  }

  fill(find("main"),
    h("div", { class: "page-head" },
      h("h1", {}, "API reference"),
      h("p", { class: "muted" }, `Version ${spec.info.version} · `, h("a", { href: DOCUMENT }, "openapi.json")),
    ),
    h("div", { class: "reference" },
      h("div", { class: "contents" }, search, h("nav", { "aria-label": "Contents" }, chapters.map(({ link }) => link))),
      h("div", {}, introduction, chapters.map(({ element }) => element), nothing),
    ),
  );
  addEventListener("hashchange", reveal);
  reveal();
}

await new Http(location.origin).json("GET", DOCUMENT).then(
  (document) => show(new Spec(document)),
  (error) => fill(find("main"), emptyState("none", "The API’s description did not load", h("p", {}, error.message))),
);

// Counts, times and failures as the console words them.

import { PARTS } from "../client/layout.js";
import english from "../messages/en.js";

/** @import { Details } from "./api.js" */

export const PART_NAMES = Object.fromEntries(PARTS.map((part) => [part, english[part]]));

/** @type {Record<keyof Details, string>} */
export const DETAIL_NAMES = {
  name: "Name",
  collection: "Collection",
  author: "Author",
  source: "Source",
  license: "Licence",
};

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} at */
export const dayOf = (at) => new Date(at).toLocaleDateString("en-GB", { dateStyle: "full" });

/** @param {string} at */
export const timeOf = (at) => new Date(at).toLocaleTimeString("en-GB");

/**
 * A problem's detail as a sentence.
 * @param {unknown} error
 */
export function sentence(error) {
  const detail = error instanceof Error ? error.message : String(error);
  return detail.replace(/^./, (first) => first.toUpperCase()).replace(/\.?$/, ".");
}

/**
 * One phrase for each field that differs.
 * @param {Record<string, unknown> | null} [from]
 * @param {Record<string, unknown> | null} [to]
 * @param {Record<string, string>} [names] Of the fields.
 */
export function differences(from, to, names = DETAIL_NAMES) {
  const shown = (/** @type {unknown} */ value) => {
    if (typeof value === "boolean") return value ? "on" : "off";
    return typeof value === "string" ? `“${value}”` : JSON.stringify(value ?? undefined) ?? "none";
  };
  return Object.keys({ ...from, ...to })
    .filter((key) => shown(from?.[key]) !== shown(to?.[key]))
    .map((key) => `${names[key] ?? key}: ${shown(from?.[key])} → ${shown(to?.[key])}`);
}

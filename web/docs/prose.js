// The little Markdown that doc comments use: paragraphs, lists, code blocks, `code` and **emphasis**.

import { h } from "../ui/dom.js";

/** @param {string} [text] */
export function prose(text = "") {
  return text.split(/^```.*$/m).flatMap((stretch, index) => {
    if (index % 2) return [h("pre", { tabindex: 0 }, stretch.trim())];
    return stretch.split(/\n\s*\n/).map((block) => block.trim()).filter(Boolean).map(paragraph);
  });
}

/**
 * @param {string} block
 * @returns {HTMLElement}
 */
function paragraph(block) {
  if (!/^[-*] /.test(block)) return h("p", {}, inline(block));
  return h("ul", {}, block.split(/^[-*] /m).slice(1).map((item) => h("li", {}, inline(item))));
}

/** @param {string} [text] */
export function inline(text = "") {
  return text.split(/(`[^`]+`|\*\*[^*]+\*\*)/).map((piece, index) => {
    if (index % 2 === 0) return piece;
    return piece.startsWith("`") ? h("code", {}, piece.slice(1, -1)) : h("strong", {}, piece.slice(2, -2));
  });
}

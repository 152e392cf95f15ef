import { iconButton } from "./controls.js";
import { h, uniqueId } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * Opens a modal dialog, which leaves the document when it closes.
 * @param {ParentNode} parent
 * @param {{ title: string, closeLabel?: string, kind?: string }} options
 * @param {(Child | Child[])[]} content
 */
export function openDialog(parent, { title, closeLabel = "Close", kind }, ...content) {
  const id = uniqueId();
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { "class": kind, "aria-labelledby": id },
    h("div", { class: "dialog-head" }, h("h2", { id }, title), iconButton("close", closeLabel, () => dialog.close())),
    ...content,
  );
  dialog.onclose = () => dialog.remove();
  parent.append(dialog);
  dialog.showModal();
  return dialog;
}

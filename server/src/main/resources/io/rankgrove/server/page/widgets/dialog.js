import { el } from "../core/dom.js";

/**
 * Shows something until the user closes it.
 *
 * @param {string} title
 * @param {HTMLElement} content
 */
export function showDialog(title, content) {
  const form = el(
    "form",
    { method: "dialog", class: "stack" },
    el("h1", {}, title),
    content,
    el("button", {}, "Close"),
  );
  const dialog = el("dialog", { "aria-label": title }, form);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.appendChild(dialog).showModal();
}

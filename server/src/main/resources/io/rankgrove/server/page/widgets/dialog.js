import { el, fill } from "../core/dom.js";
import { notice } from "./states.js";

/**
 * Shows something until the user closes it.
 *
 * @param {string} title
 * @param {HTMLElement} content
 */
export function showDialog(title, content) {
  return open(title, el("form", { method: "dialog" }, content, el("button", {}, "Close")));
}

/**
 * Asks before an action. It stays open if the action fails, and says why.
 *
 * @param {string} title
 * @param {HTMLElement[]} content
 * @param {{label: string, kind: "primary" | "destructive"}} button
 * @param {() => Promise<void>} act
 */
export function confirmDialog(title, content, { label, kind }, act) {
  const trouble = el("div", { class: "notices" });
  const cancel = el("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const confirm = el("button", { class: kind }, label);
  /** @param {Event} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    confirm.disabled = true;
    await act().then(
      () => dialog.close(),
      (error) => fill(trouble, notice(error, "danger")),
    );
    confirm.disabled = false;
  };
  const dialog = open(
    title,
    el("form", { onsubmit }, content, trouble, el("div", { class: "row end" }, cancel, confirm)),
  );
}

/**
 * @param {string} title
 * @param {HTMLFormElement} form
 */
function open(title, form) {
  form.className = "stack";
  form.prepend(el("h1", {}, title));
  const dialog = el("dialog", { "aria-label": title, onclose: () => dialog.remove() }, form);
  document.body.appendChild(dialog).showModal();
  return dialog;
}

// The keys that work everywhere, and the list of all.

import { el } from "../core/dom.js";
import { showDialog } from "../widgets/dialog.js";

const KEYS = [
  ["/", "Search"],
  ["q", "Write a call-path query"],
  ["p", "Pause or resume live updates"],
  ["↑ ↓ ← →", "Move in a flame graph, table, heat map, timeline or menu"],
  ["Enter", "Zoom in"],
  ["Space", "Mark a rank in the timeline"],
  ["Esc", "Zoom out, then drop the selection"],
  ["?", "Show this list"],
];

/** A control takes a key with `aria-keyshortcuts`: a button is pressed, and a box is focused. */
export function listenToKeys() {
  addEventListener("keydown", (event) => {
    const typing = /** @type {Element} */ (event.target).closest("input, select, textarea, dialog");
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]:not([hidden])`);
    if (event.key === "?") showKeys();
    else if (control instanceof HTMLButtonElement) control.click();
    else if (control instanceof HTMLElement) control.focus();
    else return;
    event.preventDefault();
  });
}

export function showKeys() {
  const rows = KEYS.map(([key, action]) =>
    el("tr", {}, el("td", { class: "number" }, el("kbd", {}, key)), el("td", {}, action)),
  );
  showDialog("Keys", el("table", { class: "data" }, el("tbody", {}, rows)));
}

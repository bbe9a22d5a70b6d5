// Controls that stand for one parameter of the address.

import { el } from "../core/dom.js";
import { param, setParams } from "../core/router.js";
import { dropDown, field, segmented, textBox } from "./controls.js";

const TYPING_MS = 120;

/** @type {import("./controls.js").Options} */
const FORMS = [
  ["inclusive", "Inclusive"],
  ["exclusive", "Exclusive"],
];

/**
 * @param {string} label
 * @param {string} name
 * @param {import("../core/dom.js").Attributes} attributes
 */
export function paramBox(label, name, attributes) {
  const box = textBox(attributes, (value) => setParams({ [name]: value }));
  return { element: field(label, box.element), show: () => box.show(param(name)) };
}

/**
 * @param {string} label
 * @param {string} name
 * @param {import("./controls.js").Options} options the default has the empty value
 */
export function paramChoice(label, name, options) {
  const choice = dropDown(label, options, (value) => setParams({ [name]: value }));
  return { element: choice.element, show: () => choice.show(param(name)) };
}

/**
 * @param {string} label
 * @param {string} name
 * @param {string} hint
 */
export function checkBox(label, name, hint) {
  const box = el("input", { type: "checkbox" });
  box.addEventListener("change", () => setParams({ [name]: box.checked ? "true" : null }));
  return {
    element: el("label", { class: "field", title: hint }, box, label),
    show() {
      box.checked = param(name) === "true";
    },
  };
}

/**
 * A second toolbar for controls that few need. It starts open if the address uses one of them.
 *
 * @param {string} label of the button that opens it
 * @param {string[]} names
 * @param {{element: HTMLElement, show: () => void}[]} controls
 */
export function moreControls(label, names, controls) {
  const element = el(
    "div",
    { class: "toolbar", hidden: !names.some(param) },
    controls.map((control) => control.element),
  );
  const button = el("button", { type: "button", "aria-expanded": String(!element.hidden) }, label);
  button.addEventListener("click", () => {
    element.hidden = !element.hidden;
    button.ariaExpanded = String(!element.hidden);
  });
  return {
    element,
    button,
    show() {
      for (const control of controls) control.show();
    },
  };
}

/** A box for the parameter `search`, which follows the typing. */
export function searchBox(what = "Search names") {
  let typing = 0;
  // The address may be another view's by the time the typing has paused.
  const search = () => box.element.isConnected && setParams({ search: box.element.value }, { replace: true });
  const box = textBox(
    {
      type: "search",
      class: "search",
      placeholder: `${what}  ( / )`,
      "aria-label": "Search",
      "aria-keyshortcuts": "/",
      oninput() {
        clearTimeout(typing);
        typing = setTimeout(search, TYPING_MS);
      },
    },
    search,
  );
  return { element: box.element, show: () => box.show(param("search")) };
}

/**
 * Chooses between inclusive and exclusive values.
 *
 * @param {"inclusive" | "exclusive"} usual the form that the address leaves out
 */
export function formSwitch(usual) {
  const forms = segmented("Form", FORMS, (form) => setParams({ form: form === usual ? null : form }));
  return { element: forms.element, show: () => forms.show(param("form") || usual) };
}

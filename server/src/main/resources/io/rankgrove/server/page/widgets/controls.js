// Controls that show a value and report a wish. Views keep the value itself in the address.

import { el, fill } from "../core/dom.js";
import { shortened } from "../core/format.js";

/** @typedef {[value: string, label: string][]} Options */
/** @typedef {{label: string | Node, hint?: string, run: () => void}} MenuItem */

const WIDEST_MENU = 560;

/**
 * @param {string} label
 * @param {...HTMLElement} controls
 */
export function field(label, ...controls) {
  return el("label", { class: "field" }, el("span", {}, label), controls);
}

/**
 * @param {string} label
 * @param {Options} options
 * @param {(value: string) => void} choose
 */
export function dropDown(label, options, choose) {
  const select = el("select", { "aria-label": label, onchange: () => choose(select.value) });
  let listed = "";
  return {
    element: field(label, select),
    select,
    /**
     * A value that is not among the options is added, so that the control never lies.
     *
     * @param {string} value
     * @param {Options} [newOptions]
     */
    show(value, newOptions = options) {
      options = newOptions;
      const all = options.some(([known]) => known === value) ? options : [...options, [value, value]];
      // Rebuilding the list would close it under the pointer at each live update.
      if (listed !== JSON.stringify(all)) {
        listed = JSON.stringify(all);
        fill(
          select,
          all.map(([key, text]) => el("option", { value: key }, shortened(text, 80))),
        );
      }
      if (select.value !== value) select.value = value;
    },
  };
}

/**
 * @param {string} label
 * @param {Options} options
 * @param {(value: string) => void} choose
 */
export function segmented(label, options, choose) {
  const buttons = options.map(([value, text]) =>
    el("button", { type: "button", value, onclick: () => choose(value) }, text),
  );
  return {
    element: el("div", { class: "segmented", role: "group", "aria-label": label }, buttons),
    /** @param {string} value */
    show(value) {
      for (const button of buttons) button.ariaPressed = String(button.value === value);
    },
  };
}

/**
 * A text box that reports on Enter, or on leaving it.
 *
 * @param {import("../core/dom.js").Attributes} attributes
 * @param {(value: string) => void} commit
 */
export function textBox(attributes, commit) {
  const input = el("input", {
    spellcheck: "false",
    autocomplete: "off",
    ...attributes,
    onchange: () => commit(input.value.trim()),
  });
  let shown = "";
  return {
    element: input,
    /** @param {string} value leaves alone what is being typed, unless it has changed */
    show(value) {
      if (value !== shown) input.value = value;
      shown = value;
    },
  };
}

/**
 * A button that opens a list of actions.
 *
 * @param {string} label
 * @param {() => MenuItem[] | Promise<MenuItem[]>} items
 */
export function menu(label, items) {
  const list = el("div", { class: "menu", popover: true });
  const button = el("button", { type: "button" }, `${label} ▾`.trim());
  button.popoverTargetElement = list;
  button.addEventListener("click", async () => {
    fill(list);
    const entries = (await items()).map((item) =>
      el(
        "button",
        {
          type: "button",
          onclick: () => {
            list.hidePopover();
            item.run();
          },
        },
        el("span", { class: "clip" }, item.label),
        el("span", { class: "muted" }, item.hint),
      ),
    );
    const anchor = button.getBoundingClientRect();
    const below = anchor.bottom < innerHeight * 0.6;
    fill(list, entries).style.top = below ? `${anchor.bottom + 4}px` : "auto";
    list.style.bottom = below ? "auto" : `${innerHeight - anchor.top + 4}px`;
    const onLeft = anchor.right < innerWidth / 2;
    const inset = onLeft ? anchor.left : innerWidth - anchor.right;
    list.style.left = onLeft ? `${inset}px` : "auto";
    list.style.right = onLeft ? "auto" : `${inset}px`;
    list.style.maxWidth = `${Math.min(WIDEST_MENU, innerWidth - inset - 8)}px`;
  });
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (!list.matches(":popover-open") || !/^Arrow(Up|Down)$/.test(event.key)) return;
    event.preventDefault();
    const entries = [...list.querySelectorAll("button")];
    const at = entries.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    entries.at(event.key === "ArrowDown" ? (at + 1) % entries.length : Math.max(at, 0) - 1)?.focus();
  };
  return el("span", { onkeydown }, button, list);
}

/**
 * @param {import("../core/scales.js").Scale} scale
 * @param {string} low
 * @param {string} high
 */
export function legend(scale, low, high) {
  const ramp = el("span", { class: "ramp" });
  const stop = (/** @type {number} */ at) => `light-dark(${scale(at, false)}, ${scale(at, true)})`;
  ramp.style.background = `linear-gradient(to right, ${Array.from({ length: 9 }, (_, i) => stop(i / 8))})`;
  return el("span", { class: "legend" }, low, ramp, high);
}

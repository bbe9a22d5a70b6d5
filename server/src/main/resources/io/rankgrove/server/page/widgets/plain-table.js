import { el } from "../core/dom.js";

/**
 * A table that is neither sorted nor paged.
 *
 * @param {string[]} titles
 * @param {HTMLElement[]} rows
 * @param {string[]} numeric the titles that stand above numbers
 */
export function plainTable(titles, rows, numeric = []) {
  const heads = titles.map((title) => el("th", { class: numeric.includes(title) && "number" }, title));
  return el("table", { class: "data" }, el("thead", {}, el("tr", {}, heads)), el("tbody", {}, rows));
}

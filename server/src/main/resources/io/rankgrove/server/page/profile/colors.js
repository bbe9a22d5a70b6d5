import { quantity } from "../core/format.js";
import { colorOfName, heat } from "../core/scales.js";
import { legend } from "../widgets/controls.js";

/** @type {import("../widgets/controls.js").Options} */
export const COLORINGS = [
  ["", "Name"],
  ["value", "Value"],
  ["imbalance", "Imbalance"],
];

/** The slowest rank over the mean at which the scale ends. */
const WORST_IMBALANCE = 2;

/**
 * @param {string} by one of the colourings
 * @param {import("../tree/profile.js").Profile} profile
 * @param {string} form
 * @param {(node: number) => number} imbalance
 * @returns {{color: (node: number) => string, key: HTMLElement | null}}
 */
export function coloring(by, profile, form, imbalance) {
  if (by === "imbalance") {
    return {
      color: (node) => heat((imbalance(node) - 1) / (WORST_IMBALANCE - 1)),
      key: legend(heat, "max/mean 1×", `${WORST_IMBALANCE}× or more`),
    };
  }
  if (by === "value") {
    const values = profile.column(form)?.values ?? [];
    const most = values.reduce((/** @type {number} */ max, value) => Math.max(max, value ?? 0), 0);
    return {
      color: (node) => heat((values[node] ?? 0) / most),
      key: legend(heat, "0", quantity(most, profile.unit)),
    };
  }
  return { color: (node) => colorOfName(profile.tree.names[node]), key: null };
}

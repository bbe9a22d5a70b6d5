// A trend as the API gives it.

import { percent } from "../core/format.js";
import { signed } from "../diff/comparison.js";

/** @typedef {{source: string, at: string, timeMs: number | null, parameters: Record<string, string>, changedKeys: Record<string, string>}} Run */
/** @typedef {{kind: string, run: number, before: number, after: number, percent: number | null, confirmed: boolean}} Change */

/**
 * @typedef {object} Series
 * @property {string[]} path none for the total
 * @property {boolean} withCallees
 * @property {number} sharePercent
 * @property {number[]} values
 * @property {number[]} levels
 * @property {number[]} outliers
 * @property {Change[]} changes
 */

/** @typedef {{keys: Record<string, string>, runs: Run[], sharedSteps: number[], pathCount: number, series: Series[]}} Group */

/**
 * @typedef {object} Trend
 * @property {string} metric
 * @property {string} unit
 * @property {string} order
 * @property {string[]} warnings
 * @property {Group[]} groups
 */

/** @param {Change} change */
export function changeText({ kind, percent: size }) {
  if (size === null || kind === "appears" || kind === "disappears") return kind;
  return `${kind === "drift" ? "drift " : ""}${signed(size / 100, percent)}`;
}

/** @param {Series} series */
export function seriesName({ path, withCallees }) {
  return path.length === 0 ? "Total" : `${path[path.length - 1]}${withCallees ? ", with its callees" : ""}`;
}

/** @param {Record<string, string>} keys */
export function keysText(keys) {
  return Object.entries(keys)
    .map((pair) => pair.join("="))
    .join(", ");
}

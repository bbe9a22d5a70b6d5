// The timeline as the API gives it, and the question that the address asks.

import { param } from "../core/router.js";
import { stretchQuery } from "../core/stretch.js";

/** @typedef {{rank: number, lastRank?: number, category: string, coveredNs: number, percent: (number | null)[]}} Row */

/**
 * @typedef {object} RankSummary
 * @property {number} rank
 * @property {number} observedNs
 * @property {number} busyNs
 * @property {number} idleNs
 * @property {number} computeNs
 * @property {number} communicationNs
 * @property {number} hiddenNs
 * @property {number} exposedNs
 */

/**
 * @typedef {object} Timeline
 * @property {number} startNs
 * @property {number} endNs
 * @property {string[]} warnings
 * @property {string[]} categories
 * @property {"coverage" | "load"} measure
 * @property {number} binWidthNs
 * @property {number} binCount
 * @property {Row[]} rows
 * @property {RankSummary[]} summary
 */

export const DEFAULT_BINS = "240";

/** Parameters that have the same name and meaning in the address as in the API. */
const PASSED_ON = ["category", "overlap", "load", "start", "end", "rank", "thread", "stream", "trim", "align"];

/** @returns {Record<string, string | string[]>} */
export function timelineQuery() {
  return {
    ...Object.fromEntries(PASSED_ON.map((name) => [name, param(name)])),
    ...stretchQuery(),
    bins: param("bins") || DEFAULT_BINS,
    define: definitions(),
  };
}

/** A semicolon separates two definitions only before a name, since an expression may hold one. */
export function definitions() {
  return param("define").split(/\s*;\s*(?=[^;=]+=)/);
}

/** @param {Row} row */
export function ranksText({ rank, lastRank = rank }) {
  return rank === lastRank ? `Rank ${rank}` : `Ranks ${rank}–${lastRank}`;
}

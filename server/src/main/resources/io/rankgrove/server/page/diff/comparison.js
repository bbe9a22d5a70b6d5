// A diff as the API gives it, and as a tree.

import { percent, quantity } from "../core/format.js";
import { diverging } from "../core/scales.js";
import { ALL, CallTree } from "../tree/call-tree.js";
import { pathKey } from "../widgets/runs.js";

/** @typedef {{base: number | null, new: number | null, withinSpread?: boolean}} Sides null for a side without the path */
/** @typedef {Sides & {change: number | null, baseSpread: number | null, newSpread: number | null}} Change */
/** @typedef {Change & {path: string[], sharePercent: number, fails: boolean}} PathChange */
/** @typedef {{source: string, ranks: number}[]} Runs */

/**
 * @typedef {object} Diff
 * @property {string} metric
 * @property {string} unit
 * @property {string} reduce
 * @property {Runs} baseRuns
 * @property {Runs} newRuns
 * @property {number | null} baseMatchedPercent
 * @property {number | null} newMatchedPercent
 * @property {Change | null} total
 * @property {{failed: boolean, failingPaths: number, totalFails: boolean} | null} gate
 * @property {string[]} warnings
 * @property {PathChange[]} rows
 */

/** The colours run from this much less to this much more. */
export const FULL_COLOR_SHARE = 0.5;

export class Comparison {
  /** @type {string[]} */
  #names = [];
  /** @type {number[]} */
  #parents = [];
  /** @type {string[]} */
  #ids = [];
  /** @type {Map<number, Map<string, number>>} */
  #children = new Map();
  /** @type {Map<string, CallTree>} */
  #trees = new Map();
  /** @type {(PathChange | undefined)[]} by node */
  own = [];
  /** @type {(PathChange | undefined)[]} by node, with callees where the metric has such a form */
  whole = [];

  /**
   * @param {Diff} diff
   * @param {Diff | null} inclusive the same for the metric's inclusive form; `diff` itself if that is its form
   */
  constructor(diff, inclusive) {
    this.diff = diff;
    this.inclusive = inclusive;
    this.hasBothForms = inclusive !== null && inclusive !== diff;
    this.rows = diff.rows.map((row) => ({ row, node: this.#nodeOf(row) }));
    for (const { row, node } of this.rows) this.own[node] = row;
    for (const row of (inclusive ?? diff).rows) this.whole[this.#nodeOf(row)] = row;
  }

  /** @param {string} side `base` or `new`; else both together, so that every path has a width */
  tree(side) {
    const amount = (/** @type {Sides | undefined} */ row) =>
      (side === "new" ? 0 : (row?.base ?? 0)) + (side === "base" ? 0 : (row?.new ?? 0));
    // The functions of a call graph stand side by side, and their inclusive values overlap.
    const nested = this.inclusive !== null && this.#parents.some((parent) => parent !== ALL);
    /** @type {(node: number, childrenWidth: number) => number} */
    const size = (node, childrenWidth) => (nested ? amount(this.whole[node]) : childrenWidth + amount(this.own[node]));
    const squeeze = nested && this.diff.reduce === "max";
    const tree =
      this.#trees.get(side) ??
      new CallTree({ names: this.#names, parents: this.#parents, ids: this.#ids, size, squeeze });
    this.#trees.set(side, tree);
    return tree;
  }

  /**
   * @param {number} node
   * @returns {import("../widgets/tooltip.js").Tip}
   */
  describe(node) {
    const { unit } = this.diff;
    const line = (/** @type {Sides} */ sides) =>
      `${quantity(sides.base, unit)} → ${quantity(sides.new, unit)} (${growthText(sides)})`;
    const [own, whole] = [this.own[node], this.whole[node]];
    /** @type {import("../widgets/tooltip.js").Facts} */
    const facts = [];
    if (whole && this.inclusive) facts.push(["With callees", line(whole)]);
    if (own && this.inclusive !== this.diff) facts.push(["Own", line(own)]);
    if (own?.baseSpread || own?.newSpread)
      facts.push(["Spread", `${quantity(own.baseSpread, unit)} and ${quantity(own.newSpread, unit)}`]);
    return { title: this.#names[node], facts };
  }

  /** @param {PathChange} row */
  #nodeOf({ path }) {
    return path.reduce((parent, name) => this.#child(parent, name), ALL);
  }

  /**
   * @param {number} parent
   * @param {string} name
   */
  #child(parent, name) {
    const children = this.#children.get(parent) ?? new Map();
    let node = children.get(name);
    if (node === undefined) {
      node = this.#names.push(name) - 1;
      this.#parents.push(parent);
      this.#ids.push(pathKey([this.#ids[parent] ?? "", name]));
      this.#children.set(parent, children.set(name, node));
    }
    return node;
  }
}

/**
 * The change as a share of the base; infinite for a new path.
 *
 * @param {Sides} sides
 */
export function growth(sides) {
  return ((sides.new ?? 0) - (sides.base ?? 0)) / Math.abs(sides.base ?? 0) || 0;
}

/** @param {Sides} sides */
export function growthText(sides) {
  if (sides.base === null || sides.new === null) return sides.base === null ? "new" : "vanished";
  return Number.isFinite(growth(sides)) ? signed(growth(sides), percent) : "from 0";
}

/** @param {Sides | undefined} sides */
export function changeColor(sides) {
  return diverging(0.5 + (!sides || sides.withinSpread ? 0 : growth(sides) / (2 * FULL_COLOR_SHARE)));
}

/**
 * @param {number} value
 * @param {(size: number) => string} write
 */
export function signed(value, write) {
  return `${value > 0 ? "+" : value < 0 ? "−" : ""}${write(Math.abs(value))}`;
}

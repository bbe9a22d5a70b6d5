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

  /**
   * @param {Diff} diff
   * @param {boolean} inclusive whether its values cover callees already
   */
  constructor(diff, inclusive) {
    this.diff = diff;
    this.inclusive = inclusive;
    this.rows = diff.rows.map((row) => ({
      row,
      node: row.path.reduce((parent, name) => this.#child(parent, name), ALL),
    }));
    for (const { row, node } of this.rows) this.own[node] = row;
    /** @type {Sides[]} by node, with callees */
    this.whole = this.#names.map((_, node) => ({
      base: this.own[node]?.base ?? null,
      new: this.own[node]?.new ?? null,
      withinSpread: this.own[node]?.withinSpread ?? true,
    }));
    for (let node = this.whole.length - 1; node >= 0; node--) {
      const [callee, caller] = [this.whole[node], this.whole[this.#parents[node]]];
      if (!caller || (inclusive && this.own[this.#parents[node]])) continue;
      if (callee.base !== null) caller.base = (caller.base ?? 0) + callee.base;
      if (callee.new !== null) caller.new = (caller.new ?? 0) + callee.new;
      caller.withinSpread &&= callee.withinSpread || callee.base === callee.new;
    }
  }

  /** @param {string} side `base` or `new`; else both together, so that every path has a width */
  tree(side) {
    const size = (/** @type {number} */ node) =>
      (side === "new" ? 0 : (this.whole[node].base ?? 0)) + (side === "base" ? 0 : (this.whole[node].new ?? 0));
    const tree =
      this.#trees.get(side) ?? new CallTree({ names: this.#names, parents: this.#parents, ids: this.#ids, size });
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
    const own = this.own[node];
    /** @type {import("../widgets/tooltip.js").Facts} */
    const facts = [["With callees", line(this.whole[node])]];
    if (own && !this.inclusive) facts.push(["Own", line(own)]);
    if (own?.baseSpread || own?.newSpread)
      facts.push(["Spread", `${quantity(own.baseSpread, unit)} and ${quantity(own.newSpread, unit)}`]);
    return { title: this.#names[node], facts };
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

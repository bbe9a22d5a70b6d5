import { ALL } from "./call-tree.js";

/** @typedef {{node: number, x: number, width: number}} Frame in pixels */

/** Below this, a node is drawn as a sliver and without its callees. */
export const NARROWEST = 1.5;
const TRUNK_SHARE = 0.9;

/**
 * Places the zoomed node, its ancestors and as many descendants as can be seen.
 *
 * @param {import("./call-tree.js").TreeState} state
 * @param {number} pixels
 * @returns {Frame[][]} a row per level, from left to right; the first is the whole tree
 */
export function layOut({ tree, zoom, selected, matches }, pixels) {
  const rows = [ALL, ...tree.path(zoom)].map((node) => [{ node, x: 0, width: pixels }]);
  const scale = pixels / tree.width(zoom);
  while (Number.isFinite(scale)) {
    /** @type {Frame[]} */
    const row = [];
    let slivered = Number.NEGATIVE_INFINITY;
    for (const parent of rows[rows.length - 1]) {
      if (parent.width < NARROWEST) continue;
      let x = parent.x;
      for (const node of tree.children(parent.node)) {
        const width = tree.widths[node] * scale;
        const sought = node === selected || matches?.leads[node];
        if (width >= NARROWEST || (width > 0 && (x - slivered >= 1 || sought))) {
          row.push({ node, x, width });
          slivered = x;
        }
        x += width;
      }
    }
    if (row.length === 0) break;
    rows.push(row);
  }
  return rows;
}

/**
 * How many rows at the top are all but filled by one frame, and so tell nothing. A sampled tree starts with many.
 *
 * @param {Frame[][]} rows
 */
export function trunkLevels(rows) {
  const branching = rows.findIndex((row) => row.every(({ width }) => width < TRUNK_SHARE * rows[0][0].width));
  return branching < 0 ? rows.length : branching;
}

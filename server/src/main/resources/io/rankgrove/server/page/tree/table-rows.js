import { ALL } from "./call-tree.js";

/** @typedef {{node: number, level: number, open: boolean | null}} Row open is null if it cannot be opened */

/** A node with less of the zoomed width starts out closed. */
const OPEN_SHARE = 0.01;

/**
 * The rows of a tree table, in order.
 *
 * @param {import("./tree-table.js").TableState} state
 * @param {Map<string, boolean>} opened what the user has opened or closed, by id
 * @returns {Row[]}
 */
export function tableRows(state, opened) {
  const { tree, zoom, matches, flat } = state;
  const order = comparator(state);
  const least = OPEN_SHARE * tree.width(zoom);
  /** Below a closed root, opening it shows the heavy part of each chain. */
  const startsOpen = (/** @type {number} */ node) =>
    state.closed && zoom === ALL
      ? tree.parents[node] !== ALL && tree.widths[node] >= tree.widths[tree.parents[node]] / 2
      : tree.widths[node] >= least;
  /** @type {Row[]} */
  const rows = [];
  /** @type {Row[]} */
  const pending = [];
  /** @type {(nodes: Iterable<number>, level: number) => void} */
  const plan = (nodes, level) => {
    const shown = [...nodes].filter((node) => !matches || matches.leads[node]);
    for (const node of (flat ? shown : shown.sort(order)).reverse()) pending.push({ node, level, open: null });
  };
  plan(zoom === ALL ? tree.children(ALL) : [zoom], 0);
  for (let row = pending.pop(); row; row = pending.pop()) {
    const children = tree.children(row.node);
    if (!flat && (matches ? children.some((node) => matches.leads[node]) : children.length > 0)) {
      row.open = opened.get(tree.ids[row.node]) ?? (matches !== null || startsOpen(row.node));
    }
    if (!flat || !matches || matches.hits[row.node]) rows.push(row);
    if (flat || row.open) plan(children, flat ? 0 : row.level + 1);
  }
  return flat ? rows.sort((a, b) => order(a.node, b.node)) : rows;
}

/**
 * Numbers go from large to small and names from A to Z, unless reversed. No value comes last.
 *
 * @param {import("./tree-table.js").TableState} state
 * @returns {(a: number, b: number) => number}
 */
function comparator({ tree, columns, sort }) {
  const sign = sort.startsWith("-") ? -1 : 1;
  const value = columns.find(({ key }) => key === sort.replace(/^-/, ""))?.value;
  if (!value) return (a, b) => sign * (Number(tree.names[a] > tree.names[b]) - Number(tree.names[a] < tree.names[b]));
  const keys = Float64Array.from(tree.parents, (_, node) =>
    Number.isNaN(value(node)) ? Infinity : -sign * value(node),
  );
  return (a, b) => keys[a] - keys[b] || tree.widths[b] - tree.widths[a];
}

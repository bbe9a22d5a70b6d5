import { percent, quantity } from "../core/format.js";
import { ALL, CallTree } from "./call-tree.js";

/** @typedef {{name: string, kind: "inclusive" | "exclusive" | "number", unit: string}} ColumnHead */
/** @typedef {ColumnHead & {values: (number | null)[]}} Column */

/**
 * The output format `compact`.
 *
 * @typedef {object} Compact
 * @property {string} caption
 * @property {string[]} warnings
 * @property {boolean} tree
 * @property {string[]} labels
 * @property {number[]} names
 * @property {number[]} parents
 * @property {string[]} ids
 * @property {number[]} [sampled] the nodes whose time comes from samples
 * @property {Column[]} columns
 * @property {ColumnHead[]} available
 */

/** A call tree with the values of one metric. */
export class Profile {
  #sampledIds;

  /** @param {Compact} compact */
  constructor(compact) {
    const drawing = !compact.tree && "a call graph, with each function under one of its callers";
    this.caption = [compact.caption, drawing].filter(Boolean).join("; ");
    this.#sampledIds = new Set(compact.sampled?.map((node) => compact.ids[node]));
    const kept = nodesWorthShowing(compact);
    /** @type {<T>(all: T[]) => T[]} */
    const pick = (all) => (kept.length === all.length ? all : kept.map((node) => all[node]));
    const columns = compact.columns.map((column) => ({ ...column, values: pick(column.values) }));
    this.inclusive = columns.find(({ kind }) => kind === "inclusive");
    this.exclusive = columns.find(({ kind }) => kind !== "inclusive");
    this.unit = columns[0]?.unit ?? "";
    const positions = new Int32Array(compact.ids.length + 1).fill(ALL);
    kept.forEach((node, position) => {
      positions[node + 1] = position;
    });
    // In a call graph an inclusive value covers callees that are drawn under another caller.
    const whole = compact.tree || !this.exclusive ? this.inclusive?.values : undefined;
    const own = this.exclusive?.values;
    this.tree = new CallTree({
      names: pick(compact.names).map((label) => compact.labels[label]),
      parents: pick(compact.parents).map((parent) => positions[parent + 1]),
      ids: pick(compact.ids),
      size: (node, childrenWidth) => whole?.[node] ?? (own?.[node] ?? 0) + childrenWidth,
    });
  }

  /**
   * The column of a form, or the other if the metric has only one.
   *
   * @param {string} form
   */
  column(form) {
    return form === "exclusive" ? (this.exclusive ?? this.inclusive) : (this.inclusive ?? this.exclusive);
  }

  /** @returns {import("./tree-table.js").TableColumn[]} */
  tableColumns() {
    return Object.entries({ inclusive: this.inclusive, exclusive: this.exclusive }).flatMap(([key, column]) => {
      if (!column) return [];
      const { kind, name, values } = column;
      return {
        key,
        title: kind === "number" ? name : kind === "inclusive" ? "Inclusive" : "Exclusive",
        value: (/** @type {number} */ node) => values[node] ?? Number.NaN,
        text: (/** @type {number} */ node) => quantity(values[node], this.unit),
        // Percentages, such as a utilisation, do not add up to a whole.
        share:
          this.unit === "%"
            ? undefined
            : (/** @type {number} */ node) => (values[node] ?? Number.NaN) / this.tree.total,
      };
    });
  }

  /**
   * @param {number} node
   * @returns {import("../widgets/tooltip.js").Tip}
   */
  describe(node) {
    return {
      title: this.tree.names[node] + (this.#sampledIds.has(this.tree.ids[node]) ? " (sampled)" : ""),
      facts: this.tableColumns().map(({ title, text, share }) => [
        title,
        share ? `${text(node)} · ${percent(share(node))}` : text(node),
      ]),
    };
  }
}

/**
 * Those with a value, and their ancestors. A filter that does not squash leaves all others in the graph.
 *
 * @param {Compact} compact
 */
function nodesWorthShowing({ parents, columns }) {
  const kept = [];
  const needed = new Uint8Array(parents.length + 1);
  for (let node = parents.length - 1; node >= 0; node--) {
    if (needed[node + 1] || columns.some(({ values }) => values[node] !== null)) {
      needed[parents[node] + 1] = 1;
      kept.push(node);
    }
  }
  return kept.reverse();
}

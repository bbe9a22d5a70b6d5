import { percent, quantity } from "../core/format.js";
import { baseName } from "../core/metrics.js";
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
 * @property {number[]} [folded] those that library frames were folded into
 * @property {number[]} [merged] those that stand for several paths after folding or Squash
 * @property {boolean} [callers] whether each node has its callers below it
 * @property {Record<string, number | null>} [wholes] for a statistic over ranks, that of the whole tree by column
 * @property {Column[]} columns
 * @property {Column[]} [bytes] of MPI calls
 * @property {ColumnHead[]} available
 */

/** A call tree with the values of one metric. */
export class Profile {
  #sampledIds;
  #foldedIds;
  #mergedIds;
  /** What the percentages are of. */
  #whole;

  /** @param {Compact} compact */
  constructor(compact) {
    const drawing = !compact.tree && "a call graph, with each function under one of its callers";
    this.caption = [compact.caption, drawing].filter(Boolean).join("; ");
    this.isTree = compact.tree;
    this.callers = Boolean(compact.callers);
    this.addsUp = !compact.wholes;
    const idsOf = (/** @type {number[] | undefined} */ nodes) => new Set(nodes?.map((node) => compact.ids[node]));
    this.#sampledIds = idsOf(compact.sampled);
    this.#foldedIds = idsOf(compact.folded);
    this.#mergedIds = idsOf(compact.merged);
    // The files of other samplers do not mark their nodes.
    this.hasSamples =
      this.#sampledIds.size > 0 || compact.available.some(({ name, unit }) => [name, unit].includes("samples"));
    this.hasFolds = this.#foldedIds.size > 0;
    const kept = nodesWorthShowing(compact);
    /** @type {<T>(all: T[]) => T[]} */
    const pick = (all) => (kept.length === all.length ? all : kept.map((node) => all[node]));
    const picked = (/** @type {Column} */ column) => ({ ...column, values: pick(column.values) });
    const columns = compact.columns.map(picked);
    this.inclusive = columns.find(({ kind }) => kind === "inclusive");
    this.exclusive = columns.find(({ kind }) => kind !== "inclusive");
    /** The metric's columns, led by the one that frames are as wide as. Among callers, only own values add up. */
    this.forms = [this.inclusive, this.exclusive].filter((column) => column !== undefined);
    if (this.callers) this.forms.reverse();
    this.bytes = (compact.bytes ?? []).filter(({ name }) => name !== this.inclusive?.name).map(picked);
    this.unit = columns[0]?.unit ?? "";
    const positions = new Int32Array(compact.ids.length + 1).fill(ALL);
    kept.forEach((node, position) => {
      positions[node + 1] = position;
    });
    // In a call graph an inclusive value covers callees that are drawn under another caller.
    const widths = compact.tree || !this.exclusive ? this.inclusive?.values : undefined;
    const sizes = this.callers ? this.forms[0]?.values : widths;
    const own = this.exclusive?.values;
    this.tree = new CallTree({
      names: pick(compact.names).map((label) => compact.labels[label]),
      parents: pick(compact.parents).map((parent) => positions[parent + 1]),
      ids: pick(compact.ids),
      size: (node, childrenWidth) => sizes?.[node] ?? (own?.[node] ?? 0) + childrenWidth,
      squeeze: !this.addsUp,
    });
    // Percentages, such as a utilisation, do not add up to a whole.
    this.#whole = this.unit === "%" ? null : compact.wholes ? compact.wholes[this.forms[0]?.name] : this.tree.total;
  }

  /** @param {string} id */
  isOfSeveralPaths(id) {
    return this.#mergedIds.has(id);
  }

  /**
   * Whether folding or merging has given a node another value than its path has in the job.
   *
   * @param {string} id
   * @param {string} form
   */
  differsFromPath(id, form) {
    return this.isOfSeveralPaths(id) || (this.#foldedIds.has(id) && this.column(form) !== this.inclusive);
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
    const whole = this.#whole;
    const forms = this.forms.map((column) => ({
      ...cells(column),
      key: column === this.inclusive ? "inclusive" : "exclusive",
      title: column.kind === "number" ? column.name : column.kind === "inclusive" ? "Inclusive" : "Exclusive",
      share: whole ? (/** @type {number} */ node) => (column.values[node] ?? Number.NaN) / whole : undefined,
    }));
    const bytes = this.bytes.map((column) => ({
      ...cells(column),
      key: baseName(column.name),
      title: column.name.includes("sent") ? "MPI sent" : "MPI received",
      text: (/** @type {number} */ node) => (column.values[node] ? quantity(column.values[node], column.unit) : ""),
      minor: true,
    }));
    return [...forms, ...bytes];
  }

  /**
   * @param {number} node
   * @returns {import("../widgets/tooltip.js").Tip}
   */
  describe(node) {
    const id = this.tree.ids[node];
    const notes = [this.#sampledIds.has(id) && "sampled", this.#foldedIds.has(id) && "with its library's frames"];
    return {
      title: this.tree.names[node] + (notes.some(Boolean) ? ` (${notes.filter(Boolean).join(", ")})` : ""),
      facts: this.tableColumns()
        .filter(({ text }) => text(node))
        .map(({ title, text, share }) => [title, share ? `${text(node)} · ${percent(share(node))}` : text(node)]),
    };
  }
}

/** @param {Column} column */
function cells({ values, unit }) {
  return {
    value: (/** @type {number} */ node) => values[node] ?? Number.NaN,
    text: (/** @type {number} */ node) => quantity(values[node], unit),
  };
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

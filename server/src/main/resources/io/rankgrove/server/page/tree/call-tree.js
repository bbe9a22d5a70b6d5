/** Stands for the whole tree, above its roots, wherever a node is expected. */
export const ALL = -1;

/** A tree laid out for drawing. A node is its position in the arrays. Nothing here recurses. */
export class CallTree {
  /** @type {Map<string, number> | undefined} */
  #byId;
  /** The children of node n are `#children` from `#firstChild[n + 1]` up to `#firstChild[n + 2]`. */
  #firstChild;
  #children;

  /**
   * A node is as wide as its size, or as its children together if they are wider, as its threads can be.
   *
   * @param {object} nodes
   * @param {string[]} nodes.names
   * @param {number[]} nodes.parents each before its children; -1 for a root
   * @param {string[]} nodes.ids which stay the same from one version of the tree to the next
   * @param {(node: number, childrenWidth: number) => number} nodes.size
   * @param {boolean} [nodes.squeeze] for sizes that do not add up, such as maxima over ranks: children that are wider
   *   together than their parent are narrowed to fit
   */
  constructor({ names, parents, ids, size, squeeze = false }) {
    this.names = names;
    this.parents = parents;
    this.ids = ids;
    this.count = names.length;
    this.widths = new Float64Array(this.count);
    this.total = 0;
    this.#firstChild = new Int32Array(this.count + 2);
    const below = new Float64Array(this.count);
    for (let node = this.count - 1; node >= 0; node--) {
      this.widths[node] = Math.max(squeeze ? 0 : below[node], size(node, below[node]) || 0);
      if (parents[node] === ALL) this.total += this.widths[node];
      else below[parents[node]] += this.widths[node];
      this.#firstChild[parents[node] + 2]++;
    }
    parents.forEach((parent, node) => {
      if (below[parent] > this.widths[parent]) this.widths[node] *= this.widths[parent] / below[parent];
    });
    for (let i = 1; i < this.#firstChild.length; i++) this.#firstChild[i] += this.#firstChild[i - 1];
    this.#children = new Int32Array(this.count);
    const next = this.#firstChild.slice();
    for (let node = 0; node < this.count; node++) this.#children[next[parents[node] + 1]++] = node;
  }

  /** @param {number} node */
  children(node) {
    return this.#children.subarray(this.#firstChild[node + 1], this.#firstChild[node + 2]);
  }

  /** @param {number} node */
  width(node) {
    return node === ALL ? this.total : this.widths[node];
  }

  /**
   * @param {string} id
   * @returns {number} `ALL` if there is no such node
   */
  find(id) {
    if (!id) return ALL;
    this.#byId ??= new Map(this.ids.map((each, node) => [each, node]));
    return this.#byId.get(id) ?? ALL;
  }

  /**
   * The nodes from a root down to this one.
   *
   * @param {number} node
   */
  path(node) {
    const nodes = [];
    for (let at = node; at !== ALL; at = this.parents[at]) nodes.push(at);
    return nodes.reverse();
  }

  /**
   * Finds the names that contain a text, in any letter case.
   *
   * @param {string} text
   * @param {number} zoom only this node and those below it are searched
   * @returns {Matches | null} null for no text
   */
  search(text, zoom = ALL) {
    if (!text) return null;
    const wanted = text.toLowerCase();
    const found = new Set([...new Set(this.names)].filter((name) => name.toLowerCase().includes(wanted)));
    const inside = new Uint8Array(this.count);
    this.parents.forEach((parent, node) => {
      inside[node] = Number(zoom === ALL || node === zoom || inside[parent] === 1);
    });
    const hits = inside.map((shown, node) => shown & Number(found.has(this.names[node])));
    const leads = hits.slice();
    const covered = new Float64Array(this.count + 1);
    for (let node = this.count - 1; node >= 0; node--) {
      if (leads[node] && this.parents[node] !== ALL) leads[this.parents[node]] = 1;
      covered[this.parents[node] + 1] += hits[node] ? this.widths[node] : covered[node + 1];
    }
    const count = hits.reduce((sum, hit) => sum + hit, 0);
    const outside = this.names.filter((name) => found.has(name)).length - count;
    return { hits, leads, count, outside, share: covered[0] / this.total };
  }
}

/**
 * @typedef {object} Matches
 * @property {Uint8Array} hits 1 for a node whose name matches
 * @property {Uint8Array} leads 1 for those and their ancestors
 * @property {number} count
 * @property {number} outside how many more there are outside the zoom
 * @property {number} share of the whole width that they cover
 */

/**
 * What a flame graph and a table both show.
 *
 * @typedef {object} TreeState
 * @property {CallTree} tree
 * @property {number} zoom the node that fills the view, or `ALL`
 * @property {number} selected or `ALL` for none
 * @property {Matches | null} matches
 * @property {(node: number) => string} color as `#rrggbb`
 * @property {(node: number) => import("../widgets/tooltip.js").Tip} describe
 */

/**
 * What a user asks of either. They change nothing until they are shown a new state.
 *
 * @typedef {object} TreeActions
 * @property {(node: number) => void} select
 * @property {(node: number) => void} zoom
 * @property {AbortSignal} [signal] aborts when they are no longer needed
 */

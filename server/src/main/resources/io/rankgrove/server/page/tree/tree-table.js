import { el, fill, onRedraw, reveal } from "../core/dom.js";
import { outerScope, percent, shortened } from "../core/format.js";
import { ALL } from "./call-tree.js";
import { tableRows } from "./table-rows.js";

/**
 * @typedef {object} TableColumn
 * @property {string} key
 * @property {string} title
 * @property {(node: number) => number} value NaN for none
 * @property {(node: number) => string} text
 * @property {(node: number) => number} [share] from 0 to 1, shown as a bar
 * @property {boolean} [minor] whether a narrow table does without it
 */

/**
 * @typedef {object} TableLook
 * @property {TableColumn[]} columns
 * @property {string} sort a column's key or `name`, after `-` for the reverse order
 * @property {boolean} flat whether to list the nodes without their hierarchy
 * @property {boolean} [closed] whether the roots start out closed
 */

/** @typedef {import("./call-tree.js").TreeState & TableLook} TableState */

const ROW = 24;
const DEEPEST_INDENT = 24;

/** A sortable tree table. Only the rows in sight are elements, and those are reused. */
export class TreeTable {
  #head = el("div", { class: "tree-head", role: "row" });
  #body = el("div", { class: "tree-body", role: "rowgroup" });
  element = el(
    "div",
    { class: "tree-table", tabindex: 0, role: "treegrid", "aria-label": "Call paths" },
    this.#head,
    this.#body,
  );

  #actions;
  /** @type {TableState | null} */
  #state = null;
  /** @type {import("./table-rows.js").Row[]} */
  #rows = [];
  /** @type {Map<string, boolean>} */
  #opened = new Map();
  #heading = "";

  /** @param {import("./call-tree.js").TreeActions & {sort: (order: string) => void}} actions */
  constructor(actions) {
    this.#actions = actions;
    this.element.addEventListener("scroll", () => this.#paint());
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    onRedraw(this.element, () => this.#paint(), actions.signal);
  }

  /** @param {TableState} state */
  show(state) {
    const { tree, selected } = state;
    const moved = selected !== ALL && this.#state?.tree.ids[this.#state.selected] !== tree.ids[selected];
    this.#state = state;
    if (moved) for (const node of tree.path(tree.parents[selected])) this.#opened.set(tree.ids[node], true);
    this.#showHead(state);
    this.#list(moved);
  }

  /** @param {TableState} state */
  #showHead({ columns, sort }) {
    const heads = [{ key: "name", title: "Call path" }, ...columns];
    const widths = columns.map(
      ({ share, minor }) => `minmax(0, var(--${minor ? "minor" : share ? "share" : "number"}-column))`,
    );
    const heading = JSON.stringify([heads, widths, sort]);
    if (heading === this.#heading) return;
    this.#heading = heading;
    for (const part of [this.#head, this.#body]) {
      part.style.setProperty("--columns", ["minmax(120px, 1fr)", ...widths].join(" "));
    }
    fill(this.#body);
    const cells = heads.map(({ key, title }, i) => {
      const ascending = (key === "name") === (sort === key);
      const direction = sort.replace(/^-/, "") === key && (ascending ? "ascending" : "descending");
      const onclick = () => {
        this.#actions.sort(sort === key ? `-${key}` : key);
        this.element.focus();
      };
      return el(
        "div",
        { role: "columnheader", "aria-sort": direction, class: columns[i - 1]?.minor && "minor" },
        el("button", { type: "button", class: "clip", onclick }, title),
      );
    });
    fill(this.#head, cells);
  }

  #list(revealSelected = false) {
    if (!this.#state) return;
    this.#rows = tableRows(this.#state, this.#opened);
    this.#body.style.height = `${this.#rows.length * ROW}px`;
    this.element.ariaRowCount = String(this.#rows.length + 1);
    const top = revealSelected ? this.#selectedRow() * ROW : -1;
    if (top >= 0) reveal(this.element, top, ROW + this.#head.offsetHeight);
    this.#paint();
  }

  #paint() {
    if (!this.#state) return;
    const first = Math.floor(this.element.scrollTop / ROW);
    const count = Math.max(0, Math.min(this.#rows.length - first, Math.ceil(this.element.clientHeight / ROW) + 1));
    while (this.#body.children.length > count) this.#body.lastChild?.remove();
    while (this.#body.children.length < count) this.#body.append(this.#newLine(this.#state.columns));
    for (let i = 0; i < count; i++) {
      fillLine(/** @type {HTMLElement} */ (this.#body.children[i]), first + i, this.#rows[first + i], this.#state);
    }
  }

  /** @param {TableColumn[]} columns */
  #newLine(columns) {
    const row = () => this.#rows[Number(line.ariaRowIndex) - 2];
    const onTwisty = (/** @type {Event} */ event) => {
      event.stopPropagation();
      if (event.type === "click") this.#setOpen(row(), !row().open);
    };
    const name = [
      el("span", { class: "twisty", onclick: onTwisty, ondblclick: onTwisty }),
      el("span", { class: "dot" }),
      el("span", { class: "clip name" }),
      el("span", { class: "clip muted" }),
    ];
    const line = el(
      "div",
      {
        class: "tree-row",
        role: "row",
        onclick: () => this.#actions.select(row().node),
        ondblclick: () => this.#actions.zoom(row().node),
      },
      el("div", { role: "gridcell" }, name),
      columns.map(({ share, minor }) =>
        el(
          "div",
          { role: "gridcell", class: minor ? "number minor" : "number" },
          // Where room is short, the unit is cut and not the leading digits.
          el("span", { class: "clip" }),
          share && el("span", { class: "share" }),
        ),
      ),
    );
    return line;
  }

  #selectedRow() {
    return this.#rows.findIndex(({ node }) => node === this.#state?.selected);
  }

  /**
   * @param {import("./table-rows.js").Row} row
   * @param {boolean} open
   */
  #setOpen({ node }, open) {
    this.#opened.set(this.#state?.tree.ids[node] ?? "", open);
    this.#list();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (!this.#state || event.target !== this.element || event.altKey) return;
    const { tree, zoom, selected, flat } = this.#state;
    const at = this.#selectedRow();
    const row = this.#rows[at];
    const page = Math.floor(this.element.clientHeight / ROW) - 1;
    /** @type {Record<string, number>} */
    const targets = {
      ArrowUp: at - 1,
      ArrowDown: at + 1,
      PageUp: at - page,
      PageDown: at + page,
      Home: 0,
      End: Infinity,
    };
    const target = this.#rows[Math.max(0, Math.min(targets[event.key], this.#rows.length - 1))];
    if (target) this.#actions.select(target.node);
    else if (event.key === "Enter") this.#actions.zoom(selected);
    else if (event.key === "Escape") (zoom === ALL ? this.#actions.select : this.#actions.zoom)(ALL);
    else if (event.key === "ArrowRight" && row) this.#setOpen(row, true);
    else if (event.key === "ArrowLeft" && row?.open) this.#setOpen(row, false);
    else if (event.key === "ArrowLeft" && row?.level > 0 && !flat) this.#actions.select(tree.parents[selected]);
    else return;
    event.preventDefault();
  }
}

/**
 * @param {HTMLElement} line
 * @param {number} position
 * @param {import("./table-rows.js").Row} row
 * @param {TableState} state
 */
function fillLine(line, position, { node, level, open }, { tree, columns, selected, matches, color, flat }) {
  const [first, ...cells] = /** @type {HTMLElement[]} */ ([...line.children]);
  const [, dot, name, caller] = /** @type {HTMLElement[]} */ ([...first.children]);
  line.style.top = `${position * ROW}px`;
  line.ariaRowIndex = String(position + 2);
  line.ariaLevel = String(level + 1);
  line.ariaSelected = String(node === selected);
  line.ariaExpanded = open === null ? null : String(open);
  line.classList.toggle("match", Boolean(matches?.hits[node]));
  first.style.setProperty("--level", String(Math.min(level, DEEPEST_INDENT)));
  dot.style.background = color(node);
  name.title = shortened(tree.names[node], 400);
  const scope = outerScope(name.title);
  fill(name, el("span", { class: "scope" }, scope), name.title.slice(scope.length));
  caller.textContent = flat && tree.parents[node] !== ALL ? `in ${shortened(tree.names[tree.parents[node]], 80)}` : "";
  columns.forEach(({ text, share }, i) => {
    const [value, bar] = /** @type {HTMLElement[]} */ ([...cells[i].children]);
    value.textContent = text(node);
    if (!share) return;
    bar.textContent = percent(share(node));
    bar.style.setProperty("--share", `${Math.min(1, Math.max(0, share(node) || 0)) * 100}%`);
  });
}

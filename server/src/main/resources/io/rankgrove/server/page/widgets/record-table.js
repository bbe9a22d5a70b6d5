import { el, fill } from "../core/dom.js";
import { counted } from "../core/format.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} id its name in the address
 * @property {string} title
 * @property {string} [hint]
 * @property {(row: Row) => import("../core/dom.js").Child | import("../core/dom.js").Child[]} cell
 * @property {(row: Row) => number | null} [order] makes it sortable; rows without a number come last
 * @property {boolean} [text] aligned left, and cut to the room that numbers leave
 */

const PAGE_ROWS = 100;
/** @type {Record<string, number>} */
const STEPS = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity };

/**
 * A flat list that sorts by its columns and selects by click or arrow keys. It holds one page of
 * rows at a time, so its cost does not grow with their number.
 *
 * @template Row
 */
export class RecordTable {
  #head = el("tr");
  #body = el("tbody");
  #pager = el("div", { class: "pager" });
  #scroller;
  #wishes;
  /** @type {Column<Row>[]} */
  #columns = [];
  /** @type {Row[]} */
  #rows = [];
  #sort = "";
  #selected = "";
  #page = 0;

  /**
   * @param {string} label
   * @param {object} wishes
   * @param {(row: Row) => string} wishes.key
   * @param {(key: string) => void} wishes.select
   * @param {(order: string) => void} [wishes.sort]
   * @param {() => void} [wishes.zoomIn] to the selected row
   * @param {() => void} [wishes.stepBack] in place of dropping the selection
   */
  constructor(label, wishes) {
    this.#wishes = wishes;
    this.#body.addEventListener("dblclick", () => wishes.zoomIn?.());
    const table = el(
      "table",
      { class: "data", role: "grid", "aria-label": label },
      el("thead", {}, this.#head),
      this.#body,
    );
    this.#scroller = el("div", { class: "record-rows", tabindex: 0, onkeydown: (event) => this.#move(event) }, table);
    this.element = el("div", { class: "records" }, this.#scroller, this.#pager);
  }

  /**
   * @param {Column<Row>[]} columns
   * @param {Row[]} rows
   * @param {{sort: string, selected: string}} state `sort` is a column's id, with `-` before it to descend
   */
  show(columns, rows, { sort, selected }) {
    const resorted = sort !== this.#sort;
    const moved = selected !== this.#selected;
    if (resorted || columns.map(({ id }) => id).join() !== this.#columns.map(({ id }) => id).join()) {
      const focused = [...this.#head.children].findIndex((cell) => cell.contains(document.activeElement));
      fill(
        this.#head,
        columns.map((column) => this.#heading(column, sort)),
      );
      this.#head.children[focused]?.querySelector("button")?.focus();
    }
    this.#columns = columns;
    this.#sort = sort;
    this.#selected = selected;
    this.#rows = sorted(rows, columns, sort);
    const place = moved ? this.#place() : -1;
    const page = place >= 0 ? Math.floor(place / PAGE_ROWS) : resorted ? 0 : this.#page;
    this.#showPage(page * PAGE_ROWS < rows.length ? page : 0);
    if (place >= 0) this.#body.children[place % PAGE_ROWS].scrollIntoView({ block: "nearest" });
  }

  #place() {
    return this.#selected === "" ? -1 : this.#rows.findIndex((row) => this.#wishes.key(row) === this.#selected);
  }

  /**
   * @param {Column<Row>} column
   * @param {string} sort
   */
  #heading({ id, title, hint, order, text }, sort) {
    const direction = sort === id ? "ascending" : sort === `-${id}` && "descending";
    const onclick = () => this.#wishes.sort?.(direction === "descending" ? id : `-${id}`);
    return el(
      "th",
      { class: !text && "number", title: hint, "aria-sort": direction },
      order ? el("button", { type: "button", onclick }, title) : title,
    );
  }

  /** @param {number} page */
  #showPage(page) {
    if (page !== this.#page) this.#scroller.scrollTop = 0;
    this.#page = page;
    const first = page * PAGE_ROWS;
    const rows = this.#rows.slice(first, first + PAGE_ROWS);
    fill(
      this.#body,
      rows.map((row) => this.#line(row)),
    );
    const turn = (/** @type {string} */ label, /** @type {number} */ to) =>
      el(
        "button",
        {
          type: "button",
          class: "quiet",
          disabled: to < 0 || to * PAGE_ROWS >= this.#rows.length,
          onclick: () => {
            this.#showPage(to);
            this.#scroller.focus();
          },
        },
        label,
      );
    const extent = el(
      "span",
      { class: "muted" },
      `${first + 1}–${first + rows.length} of ${counted(this.#rows.length, "row")}`,
    );
    fill(this.#pager, turn("‹ Previous", page - 1), extent, turn("Next ›", page + 1)).hidden =
      this.#rows.length <= PAGE_ROWS;
  }

  /** @param {Row} row */
  #line(row) {
    const key = this.#wishes.key(row);
    const cells = this.#columns.map(({ cell, text }) => el("td", { class: text ? "text" : "number" }, cell(row)));
    // A live update may replace the row between the press and the release of a click.
    return el(
      "tr",
      { "aria-selected": String(key === this.#selected), onpointerdown: () => this.#wishes.select(key) },
      cells,
    );
  }

  /** @param {KeyboardEvent} event */
  #move(event) {
    const { select, zoomIn, stepBack = () => select("") } = this.#wishes;
    if (event.key === "Escape") stepBack();
    if (event.key === "Enter" && event.target === this.#scroller) zoomIn?.();
    if (!(event.key in STEPS) || this.#rows.length === 0) return;
    event.preventDefault();
    const place = Math.max(0, Math.min(this.#rows.length - 1, this.#place() + STEPS[event.key]));
    select(this.#wishes.key(this.#rows[place]));
  }
}

/**
 * @template Row
 * @param {Row[]} rows
 * @param {Column<Row>[]} columns
 * @param {string} sort
 */
function sorted(rows, columns, sort) {
  const order = columns.find(({ id }) => id === sort.replace(/^-/, ""))?.order;
  if (!order) return rows;
  const sign = sort.startsWith("-") ? -1 : 1;
  const keyed = rows.map((row) => ({ row, key: sign * (order(row) ?? Number.NaN) }));
  return keyed
    .sort((a, b) => Number(Number.isNaN(a.key)) - Number(Number.isNaN(b.key)) || a.key - b.key || 0)
    .map(({ row }) => row);
}

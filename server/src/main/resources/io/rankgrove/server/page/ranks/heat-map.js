import { cssColor, el, freshContext, onRedraw, patch, spacer } from "../core/dom.js";
import { outerScope, pathText, quantity, ratio, shortened } from "../core/format.js";
import { diverging } from "../core/scales.js";
import { addTooltip } from "../widgets/tooltip.js";
import { placeName, rankTicks } from "./labels.js";

/**
 * @typedef {object} Grid
 * @property {import("./answers.js").Ranks} answer
 * @property {string} selected a path id
 * @property {number} from the first rank shown
 * @property {number} to one past the last
 * @property {boolean} zoomed
 * @property {(value: number, row: import("./answers.js").PathRow) => string} color
 */

const ROW = 22;
const AXIS = 22;

/** @type {Grid["color"]} Its ends are half the mean below and above it. */
export const againstMean = (value, { mean }) => diverging(value === mean ? 0.5 : 0.5 + (value - mean) / Math.abs(mean));

/** @param {string} name */
const withoutScope = (name) => name.slice(outerScope(name).length);

/** Call paths against ranks. Of the ranks that share a cell, the one farthest from the mean shows. */
export class HeatMap {
  #labels = el("div", { class: "heat-labels", role: "listbox", "aria-label": "Call paths" });
  #canvas = el("canvas");
  #axis = el("canvas");
  #cells = el("div", { class: "heat-cells" }, this.#canvas);
  element = el(
    "div",
    { class: "heat-map", tabindex: 0, role: "group", "aria-label": "Heat map of call paths against ranks" },
    el("div", { class: "heat-head row" }, el("h3", {}, "Call path"), spacer(), el("h3", {}, "Max/mean")),
    el("div", { class: "heat-head heat-axis" }, this.#axis),
    this.#labels,
    this.#cells,
  );

  /** @type {Grid | null} */
  #grid = null;
  /** @type {number[][]} For each row and column of cells, a position among the places, or -1. */
  #shown = [];

  /**
   * @param {{select: (id: string | null) => void, zoom: (rank: number | null) => void, signal: AbortSignal}} actions
   */
  constructor({ select, zoom, signal }) {
    onRedraw(this.#cells, () => this.#draw(), signal);
    addTooltip(this.#canvas, (event) => this.#describe(event), signal);
    for (const part of [this.#labels, this.#canvas]) {
      part.addEventListener("click", (event) =>
        select(this.#cellAt(/** @type {MouseEvent} */ (event)).row?.id ?? null),
      );
    }
    this.#canvas.addEventListener("dblclick", (event) => zoom(this.#cellAt(event).place?.rank ?? null));
    this.element.addEventListener("keydown", (event) => {
      const rows = this.#grid?.answer.rows ?? [];
      const at = rows.findIndex(({ id }) => id === this.#grid?.selected);
      if (event.key === "ArrowUp") select(rows[Math.max(0, at - 1)].id);
      else if (event.key === "ArrowDown") select(rows[Math.min(rows.length - 1, at + 1)].id);
      else if (event.key === "Enter") zoom(rows[at]?.maxRank ?? null);
      else if (event.key === "Escape") (this.#grid?.zoomed ? zoom : select)(null);
      else return;
      event.preventDefault();
      this.#labels.querySelector('[aria-selected="true"]')?.scrollIntoView({ block: "nearest" });
    });
  }

  /** @param {Grid} grid */
  show(grid) {
    this.#grid = grid;
    const labels = grid.answer.rows.map(({ id, path, imbalance }) =>
      el(
        "div",
        { class: "row", role: "option", "aria-selected": String(id === grid.selected), title: pathText(path) },
        el("span", { class: "clip name" }, shortened(withoutScope(path[path.length - 1]))),
        el(
          "span",
          { class: "clip muted spacer caller" },
          path.length > 1 && `in ${shortened(withoutScope(path[path.length - 2]), 80)}`,
        ),
        el("span", { class: "number muted" }, ratio(imbalance)),
      ),
    );
    patch(this.#labels, labels);
    this.#draw();
  }

  #draw() {
    const width = this.#cells.clientWidth;
    if (!this.#grid || width === 0) return;
    const { answer, selected, from, to, color } = this.#grid;
    const columns = Math.min(to - from, Math.ceil(width / 3));
    const step = width / columns;
    const pen = freshContext(this.#canvas, width, answer.rows.length * ROW);
    this.#shown = answer.rows.map((row, y) => {
      const cells = new Array(columns).fill(-1);
      const distance = (/** @type {number} */ place) => Math.abs((row.values[place] ?? row.mean) - row.mean);
      answer.places.forEach(({ rank }, place) => {
        const x = Math.floor(((rank - from) * columns) / (to - from));
        if (
          x >= 0 &&
          x < columns &&
          row.values[place] !== null &&
          (cells[x] < 0 || distance(place) > distance(cells[x]))
        )
          cells[x] = place;
      });
      cells.forEach((place, x) => {
        if (place < 0) return;
        pen.fillStyle = color(row.values[place] ?? 0, row);
        const left = Math.round(x * step);
        pen.fillRect(left, y * ROW, Math.round((x + 1) * step) - left - (step >= 7 ? 1 : 0), ROW - 1);
      });
      return cells;
    });
    const chosen = answer.rows.findIndex(({ id }) => id === selected);
    pen.strokeStyle = cssColor("--accent");
    pen.lineWidth = 2;
    if (chosen >= 0) pen.strokeRect(1, chosen * ROW + 1, width - 3, ROW - 3);
    this.#drawAxis(width, (rank) => ((rank - from) * width) / (to - from), rankTicks(from, to, width / 70));
  }

  /**
   * @param {number} width
   * @param {(rank: number) => number} x
   * @param {[number, string][]} ticks
   */
  #drawAxis(width, x, ticks) {
    const pen = freshContext(this.#axis, width, AXIS);
    pen.fillStyle = cssColor("--muted");
    ticks.forEach(([at, rank], i) => {
      const label = i === 0 ? `rank ${rank}` : rank;
      const size = pen.measureText(label).width;
      pen.fillText(label, Math.max(0, Math.min(x(at) - size / 2, width - size)), 9);
      pen.fillRect(Math.floor(x(at)), AXIS - 4, 1, 4);
    });
  }

  /** @param {MouseEvent} event */
  #cellAt({ clientX, clientY }) {
    const box = this.#canvas.getBoundingClientRect();
    const y = Math.floor((clientY - box.top) / ROW);
    const cells = this.#shown[y] ?? [];
    const place = cells[Math.floor(((clientX - box.left) / box.width) * cells.length)];
    const row = this.#grid?.answer.rows[y];
    return { row, place: this.#grid?.answer.places[place], value: row?.values[place] };
  }

  /**
   * @param {MouseEvent} event
   * @returns {import("../widgets/tooltip.js").Tip | null}
   */
  #describe(event) {
    const { row, place, value } = this.#cellAt(event);
    if (!row || !place) return null;
    const unit = this.#grid?.answer.unit ?? "";
    return {
      title: pathText(row.path),
      facts: [
        [placeName(place), quantity(value, unit)],
        ["Mean of all ranks", quantity(row.mean, unit)],
        ["Of the mean", ratio((value ?? 0) / row.mean)],
      ],
    };
  }
}

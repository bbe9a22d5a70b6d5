// Draws the ranks over time. It fetches nothing and reads no address, so an exported file can use it too.

import { cssColor, el, freshContext, onRedraw } from "../core/dom.js";
import { dateTime, duration, quantity } from "../core/format.js";
import { heat } from "../core/scales.js";
import { legend } from "../widgets/controls.js";
import { addTooltip } from "../widgets/tooltip.js";
import { placeName } from "./labels.js";
import { WindowChooser } from "./window-chooser.js";

/** @typedef {import("./answers.js").Loads} Loads */

/** The value of `rows` to ask for, so that a row is at least two pixels high. */
export const LOAD_ROWS = 32;

/** The excess over the median rank, as a share of the window, that gets the strongest colour. */
const FULL_EXCESS = 0.4;
const LEFT = 56;
const MEDIAN_LANE = 13;
const TOP = MEDIAN_LANE + 3;
const AXIS = 16;
const LABEL_HEIGHT = 11;
const TICK_WIDTH = 90;
const HINT = "Arrows move, Shift widens, Enter chooses, Esc drops";

export function loadLegend() {
  const key = legend(heat, "Work: median", `+${FULL_EXCESS * 100}% of the time`);
  key.classList.add("load-legend");
  return key;
}

/**
 * A heat map with a row for each rank and a column for each window, below a lane for the median rank's work. Columns are
 * equally wide, so that the narrow windows of a long job's last minutes can be seen and chosen.
 */
export class LoadMap {
  #canvas = el("canvas");
  #readout = el("div", { class: "load-readout", role: "status" });
  element = el(
    "div",
    { class: "load-map", role: "group", "aria-label": "Ranks over time" },
    this.#canvas,
    this.#readout,
  );

  /** @type {Loads} */
  #loads = { windows: [], ranks: [] };
  /** @type {{slowRanks: number[], stretch?: import("./answers.js").Covered}} */
  #marks = { slowRanks: [] };
  /** @type {WindowChooser | null} */
  #chooser = null;

  /** @param {{signal?: AbortSignal, choose?: import("./window-chooser.js").Choose}} actions */
  constructor({ signal, choose } = {}) {
    onRedraw(this.element, () => this.#draw(), signal);
    addTooltip(this.#canvas, (event) => this.#describe(this.#rowAt(event), this.#columnAt(event)), signal);
    if (!choose) return;
    this.element.append(el("div", { class: "load-keys muted" }, HINT));
    this.#chooser = new WindowChooser(this.element, {
      windows: () => this.#loads.windows,
      columnAt: (event) => this.#columnAt(event),
      onMove: () => this.#draw(),
      choose,
    });
  }

  /** @param {Loads} loads */
  show(loads) {
    this.#loads = loads;
    this.#draw();
  }

  /** @param {{slowRanks: number[], stretch?: import("./answers.js").Covered}} marks as the view across ranks has them */
  mark(marks) {
    this.#marks = marks;
    this.#draw();
  }

  #draw() {
    const { clientWidth: width, clientHeight: height } = this.element;
    const pen = freshContext(this.#canvas, width, height);
    const { windows, ranks } = this.#loads;
    if (windows.length === 0 || width === 0) return;
    const x = (/** @type {number} */ column) => Math.round(LEFT + ((width - LEFT) * column) / windows.length);
    const y = (/** @type {number} */ row) => Math.round(TOP + ((height - TOP - AXIS) * row) / ranks.length);
    const [gapX, gapY] = [x(1) - x(0) >= 8 ? 1 : 0, y(1) - y(0) >= 6 ? 1 : 0];
    const series = cssColor("--series");
    windows.forEach(({ startMs, endMs, medianWork }, column) => {
      const seconds = (endMs - startMs) / 1000;
      const [left, wide] = [x(column), x(column + 1) - x(column) - gapX];
      pen.globalAlpha = 0.55;
      pen.fillStyle = series;
      pen.fillRect(left, MEDIAN_LANE, wide, -MEDIAN_LANE * Math.min(1, (medianWork ?? 0) / seconds));
      ranks.forEach((loads, row) => {
        const value = loads.work[column];
        if (value === null) return;
        pen.globalAlpha = isWhole(loads, endMs) ? 1 : 0.5;
        pen.fillStyle = heat((value - (medianWork ?? value)) / seconds / FULL_EXCESS);
        pen.fillRect(left, y(row), wide, y(row + 1) - y(row) - gapY);
      });
    });
    pen.globalAlpha = 1;
    this.#drawChoice(pen, x, height - AXIS);
    pen.font = pen.font.replace("12px", "11px");
    this.#drawRanks(pen, y);
    this.#drawTimes(pen, x, height - AXIS);
  }

  /**
   * Frames the stretch that is being chosen, or else the one in force, and dims the rest.
   *
   * @param {CanvasRenderingContext2D} pen
   * @param {(column: number) => number} x
   * @param {number} bottom
   */
  #drawChoice(pen, x, bottom) {
    const { windows } = this.#loads;
    const pending = this.#chooser?.pending();
    const stretch = pending ?? this.#marks.stretch;
    this.#readout.textContent = pending ? spanText(pending.sinceMs, pending.untilMs) : "";
    if (!stretch) return;
    const first = windows.findIndex(({ endMs }) => endMs > stretch.sinceMs);
    const last = windows.findLastIndex(({ startMs }) => startMs < stretch.untilMs);
    if (first < 0 || last < first) return;
    const [left, right] = [x(first), x(last + 1)];
    pen.fillStyle = cssColor("--surface");
    pen.globalAlpha = 0.55;
    pen.fillRect(LEFT, 0, left - LEFT, bottom);
    pen.fillRect(right, 0, x(windows.length) - right, bottom);
    pen.globalAlpha = 1;
    pen.strokeStyle = cssColor(pending ? "--text" : "--accent");
    pen.lineWidth = 2;
    pen.strokeRect(left + 1, 1, right - left - 2, bottom - 2);
  }

  /**
   * The slow ranks are labelled first, and then the others that find room.
   *
   * @param {CanvasRenderingContext2D} pen
   * @param {(row: number) => number} y
   */
  #drawRanks(pen, y) {
    const { ranks } = this.#loads;
    const [muted, warning] = ["--muted", "--warning"].map(cssColor);
    pen.textAlign = "right";
    pen.fillStyle = muted;
    pen.fillText("median", LEFT - 6, MEDIAN_LANE / 2);
    const taken = [MEDIAN_LANE / 2];
    /** @type {(row: number, rank: number, color: string) => void} */
    const label = (row, rank, color) => {
      const middle = Math.max((y(row) + y(row + 1)) / 2, MEDIAN_LANE / 2 + LABEL_HEIGHT);
      if (row < 0 || taken.some((other) => Math.abs(other - middle) < LABEL_HEIGHT)) return;
      taken.push(middle);
      pen.fillStyle = color;
      pen.fillText(rank < 1000 ? `rank ${rank}` : String(rank), LEFT - 6, middle + 0.5);
    };
    for (const slow of this.#marks.slowRanks) {
      const row = ranks.findIndex(({ rank, lastRank = rank }) => rank <= slow && slow <= lastRank);
      label(row, slow, warning);
    }
    const { rank, lastRank = rank } = ranks[ranks.length - 1];
    label(0, ranks[0].rank, muted);
    label(ranks.length - 1, lastRank, muted);
    if (y(1) - y(0) < LABEL_HEIGHT) return;
    for (const [row, { rank }] of ranks.entries()) label(row, rank, muted);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {(column: number) => number} x
   * @param {number} top
   */
  #drawTimes(pen, x, top) {
    const { windows } = this.#loads;
    const days = windows[windows.length - 1].endMs - windows[0].startMs > 864e5;
    pen.textAlign = "left";
    pen.fillStyle = cssColor("--muted");
    let free = 0;
    windows.forEach(({ startMs }, column) => {
      const label = dateTime(startMs).slice(...(days ? [5, 16] : [11]));
      if (x(column) < free || x(column) + pen.measureText(label).width + 3 > x(windows.length)) return;
      pen.fillRect(x(column), top, 1, AXIS - 4);
      pen.fillText(label, x(column) + 3, top + 9);
      free = x(column) + TICK_WIDTH;
    });
  }

  /** @param {MouseEvent} event */
  #columnAt({ clientX }) {
    const { left, width } = this.#canvas.getBoundingClientRect();
    return Math.floor(((clientX - left - LEFT) / (width - LEFT)) * this.#loads.windows.length);
  }

  /** @param {MouseEvent} event */
  #rowAt({ clientY }) {
    const { top, height } = this.#canvas.getBoundingClientRect();
    return Math.floor(((clientY - top - TOP) / (height - TOP - AXIS)) * this.#loads.ranks.length);
  }

  /**
   * @param {number} row
   * @param {number} column
   * @returns {import("../widgets/tooltip.js").Tip | null}
   */
  #describe(row, column) {
    const [window, loads] = [this.#loads.windows[column], this.#loads.ranks[row]];
    if (!window) return null;
    /** @type {import("../widgets/tooltip.js").Facts} */
    const facts = [["Work of the median rank", quantity(window.medianWork, "s")]];
    const time = spanText(window.startMs, window.endMs);
    if (!loads) return { title: time, facts };
    const { rank, lastRank = rank, host, busiest, work, waiting, mixed } = loads;
    facts.push(["Work", quantity(work[column], "s")], ["Waiting", quantity(waiting[column], "s")]);
    if (mixed[column]) facts.push(["In calls that do both", quantity(mixed[column], "s")]);
    if (lastRank > rank) facts.push(["The busiest of ranks", `${rank}–${lastRank}`]);
    facts.push([isWhole(loads, window.endMs) ? "Window" : "Part of the window", time]);
    return { title: placeName({ rank: busiest?.[column] ?? rank, host }), facts };
  }
}

/**
 * @param {import("./answers.js").LoadRow} row
 * @param {number} endMs of a window
 */
function isWhole({ mergedUntilMs, finished }, endMs) {
  return finished || mergedUntilMs >= endMs;
}

/**
 * @param {number} startMs
 * @param {number} endMs
 */
function spanText(startMs, endMs) {
  return `${duration(endMs - startMs)} from ${dateTime(startMs)}`;
}

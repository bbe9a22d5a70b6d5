import { el, onRedraw } from "../core/dom.js";
import { fittingUnit, percentage } from "../core/format.js";
import { addTooltip } from "../widgets/tooltip.js";
import { ranksText } from "./answer.js";
import { Lanes } from "./lanes.js";

/** @typedef {import("./lanes.js").Cell} Cell */
/** @typedef {{startNs: number, endNs: number, ranks: string | null}} Extent `ranks` is null for all that are shown */
/** @typedef {{zoom: (extent: Extent) => void, zoomOut: () => void, select: (rank: number) => void}} Wishes */

/** A pointer that has moved less is not dragging in that direction. */
const SLACK = { x: 5, y: 14 };
const FAST_STEP = 10;
/** @type {Record<string, [rows: number, bins: number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** The lanes of a timeline, with the pointer and the keyboard on them. */
export class TimelineMap {
  #canvas = el("canvas");
  #axis = el("canvas", { class: "time-axis" });
  #box = el("div", { class: "timeline-box", hidden: true });
  readout = el("span", { class: "muted clip", "aria-live": "polite" });
  element = el(
    "div",
    { class: "timeline-map", tabindex: 0, role: "application", "aria-label": "Ranks against time" },
    this.#canvas,
    this.#box,
    this.#axis,
  );
  #wishes;
  /** @type {{timeline: import("./answer.js").Timeline, rank: number | null} | null} */
  #shown = null;
  /** @type {Lanes | null} */
  #lanes = null;
  /** @type {Cell} */
  #cursor = { lane: 0, row: 0, bin: 0 };
  /** @type {{x: number, y: number} | null} */
  #pressed = null;

  /**
   * @param {Wishes} wishes
   * @param {AbortSignal} signal
   */
  constructor(wishes, signal) {
    this.#wishes = wishes;
    const canvas = this.#canvas;
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      this.#pressed = { x: event.offsetX, y: event.offsetY };
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => this.#drag(event, false));
    canvas.addEventListener("pointerup", (event) => this.#drag(event, true));
    canvas.addEventListener("pointercancel", () => this.#release());
    this.element.addEventListener("keydown", (event) => this.#press(event));
    this.element.addEventListener("blur", () => this.#release());
    addTooltip(
      canvas,
      (event) => {
        const cell = this.#pressed ? null : this.#lanes?.cellAt(event.offsetX, event.offsetY);
        return cell?.inside && this.#lanes ? describe(this.#lanes, cell) : null;
      },
      signal,
    );
    onRedraw(this.element, () => this.#draw(), signal);
  }

  /**
   * @param {import("./answer.js").Timeline} timeline
   * @param {number | null} rank the one to mark
   * @returns {number} the percentage at the top of the colour scale
   */
  show(timeline, rank) {
    this.#shown = { timeline, rank };
    this.#draw();
    return this.#lanes?.fullPercent ?? 100;
  }

  #draw() {
    // The axis of a running job must not move under a drag.
    if (!this.#shown || this.#pressed) return;
    this.#lanes = new Lanes(this.#shown.timeline, this.element.clientWidth, this.element.clientHeight);
    this.#lanes.paint(this.#canvas, this.#shown.rank);
    this.#lanes.paintAxis(this.#axis);
  }

  #release() {
    this.#pressed = null;
    this.#box.hidden = true;
    this.readout.textContent = "";
  }

  /**
   * @param {PointerEvent} event
   * @param {boolean} done
   */
  #drag({ offsetX, offsetY }, done) {
    const [lanes, pressed] = [this.#lanes, this.#pressed];
    if (!lanes || !pressed) return;
    const from = lanes.cellAt(pressed.x, pressed.y);
    const to = lanes.cellAt(offsetX, offsetY, from.lane);
    const dragged = Math.abs(offsetX - pressed.x) > SLACK.x;
    const rows = Math.abs(offsetY - pressed.y) > SLACK.y ? ordered(from.row, to.row) : [0, lanes.rowCount - 1];
    const bins = ordered(from.bin, to.bin);
    if (!done) {
      if (dragged) this.#frame(lanes, from.lane, rows, bins);
      return;
    }
    this.#release();
    this.#cursor = to;
    const [first, last] = rows.map((row) => lanes.lanes[0][row]);
    const ranks = rows[1] - rows[0] + 1 < lanes.rowCount ? `${first.rank}-${last.lastRank ?? last.rank}` : null;
    if (dragged) this.#wishes.zoom({ startNs: lanes.edgeNs(bins[0]), endNs: lanes.edgeNs(bins[1] + 1), ranks });
    else if (to.inside) this.#wishes.select(lanes.lanes[0][to.row].rank);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const lanes = this.#lanes;
    if (!lanes || event.ctrlKey || event.metaKey || event.altKey) return;
    const { lane, row, bin } = lanes.nearest(this.#cursor);
    const { binCount } = lanes.timeline;
    if (event.key in ARROWS) {
      const [down, right] = ARROWS[event.key].map((step) => (event.shiftKey ? FAST_STEP * step : step));
      const line = Math.max(0, Math.min(lanes.lanes.length * lanes.rowCount - 1, lane * lanes.rowCount + row + down));
      this.#moveCursor(
        lanes,
        lanes.nearest({ lane: Math.floor(line / lanes.rowCount), row: line % lanes.rowCount, bin: bin + right }),
      );
    } else if (event.key === "Enter") {
      const reach = Math.ceil(binCount / 8);
      this.#release();
      this.#cursor = { lane, row, bin: Math.floor(binCount / 2) };
      this.#wishes.zoom({
        startNs: lanes.edgeNs(Math.max(0, bin - reach)),
        endNs: lanes.edgeNs(Math.min(binCount, bin + reach)),
        ranks: null,
      });
    } else if (event.key === " ") {
      this.#wishes.select(lanes.lanes[0][row].rank);
    } else if (event.key === "Escape") {
      this.#release();
      this.#wishes.zoomOut();
    } else {
      return;
    }
    event.preventDefault();
  }

  /**
   * @param {Lanes} lanes
   * @param {Cell} cell
   */
  #moveCursor(lanes, cell) {
    this.#cursor = cell;
    this.#frame(lanes, cell.lane, [cell.row, cell.row], [cell.bin, cell.bin]);
    this.#box.scrollIntoView({ block: "nearest" });
    const { title, facts } = describe(lanes, cell);
    this.readout.textContent = [title, ...facts.map(([, value]) => value)].join(" · ");
  }

  /**
   * @param {Lanes} lanes
   * @param {number} lane
   * @param {number[]} rows the first and the last
   * @param {number[]} bins likewise
   */
  #frame(lanes, lane, rows, bins) {
    this.#box.hidden = false;
    Object.assign(this.#box.style, {
      left: `${lanes.left(bins[0])}px`,
      width: `${(bins[1] - bins[0] + 1) * lanes.binWidth}px`,
      top: `${lanes.top(lane) + rows[0] * lanes.rowHeight}px`,
      height: `${(rows[1] - rows[0] + 1) * lanes.rowHeight}px`,
    });
  }
}

/** @param {...number} ends */
function ordered(...ends) {
  return ends.sort((a, b) => a - b);
}

/**
 * @param {Lanes} lanes
 * @param {Cell} cell
 * @returns {import("../widgets/tooltip.js").Tip}
 */
function describe(lanes, { lane, row, bin }) {
  const shown = lanes.lanes[lane][row];
  const value = shown.percent[bin];
  const { factor, unit } = fittingUnit(lanes.edgeNs(bin + 1), "ns");
  const decimals = Math.max(0, Math.min(12, 1 - Math.floor(Math.log10(lanes.timeline.binWidthNs * factor))));
  const [from, to] = [bin, bin + 1].map((edge) => (lanes.edgeNs(edge) * factor).toFixed(decimals));
  return {
    title: `${ranksText(shown)}, ${shown.category}`,
    facts: [
      ["Time", `${from} to ${to} ${unit}`],
      [lanes.timeline.measure === "load" ? "Load" : "Coverage", value === null ? "not observed" : percentage(value)],
    ],
  };
}

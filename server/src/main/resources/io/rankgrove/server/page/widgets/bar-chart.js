import { d3 } from "../core/d3.js";
import { cssColor, el, freshContext, onRedraw } from "../core/dom.js";
import { fittingUnit, number } from "../core/format.js";
import { addTooltip } from "./tooltip.js";

/** @typedef {{from: number, to: number, value: number, marked?: boolean}} Bar */

/**
 * @typedef {object} Bars
 * @property {Bar[]} bars ascending; a value may be NaN
 * @property {string} unit of the values
 * @property {(from: number, to: number) => [at: number, label: string][]} ticks
 * @property {(index: number) => import("./tooltip.js").Tip} describe
 * @property {boolean} [drags] whether a drag over several bars means something
 * @property {number} [line] a value to draw a line at, such as the mean
 */

const MARGIN = { left: 56, right: 6, top: 7, bottom: 18 };

/** Bars on a canvas. Of those that share a pixel the tallest shows, so one rank in 10,000 is not lost. */
export class BarChart {
  #canvas = el("canvas");
  /** @type {Bars | null} */
  #data = null;
  #x = d3.scaleLinear();
  #dragged = el("div", { class: "dragged", hidden: true });

  /**
   * @param {string} label
   * @param {AbortSignal} signal
   * @param {(first: number, last: number) => void} [pick] hears of a click on a bar, or a drag over several
   */
  constructor(label, signal, pick) {
    this.element = el(
      "div",
      { class: `bar-chart${pick ? " picks" : ""}`, role: "img", "aria-label": label },
      this.#canvas,
      this.#dragged,
    );
    onRedraw(this.element, () => this.#draw(), signal);
    addTooltip(
      this.#canvas,
      (event) => (this.#barAt(event) < 0 ? null : this.#data?.describe(this.#barAt(event))),
      signal,
    );
    let [pressed, pressedX] = [-1, 0];
    this.#canvas.addEventListener("pointerdown", (event) => {
      [pressed, pressedX] = [this.#barAt(event), event.offsetX];
    });
    for (const type of /** @type {const} */ (["pointermove", "pointerup", "pointerleave"])) {
      this.#canvas.addEventListener(type, ({ buttons, offsetX }) => {
        this.#dragged.hidden = !(this.#data?.drags && type === "pointermove" && buttons === 1 && pressed >= 0);
        this.#dragged.style.left = `${Math.min(pressedX, offsetX)}px`;
        this.#dragged.style.width = `${Math.abs(offsetX - pressedX)}px`;
      });
    }
    this.#canvas.addEventListener("click", (event) => {
      const released = this.#barAt(event);
      if (pressed >= 0 && released >= 0) pick?.(Math.min(pressed, released), Math.max(pressed, released));
    });
  }

  /** @param {Bars} data */
  show(data) {
    this.#data = data;
    this.#draw();
  }

  #draw() {
    const { clientWidth: width, clientHeight: height } = this.element;
    const pen = freshContext(this.#canvas, width, height);
    if (!this.#data?.bars.length) return;
    const { bars, unit, ticks, line } = this.#data;
    const [muted, grid, series, highlight, text] = ["--muted", "--border", "--series", "--highlight", "--text"].map(
      cssColor,
    );
    const [low = 0, high = 0] = d3.extent(bars, ({ value }) => value);
    const x = this.#x.domain([bars[0].from, bars[bars.length - 1].to]).range([MARGIN.left, width - MARGIN.right]);
    const y = d3.scaleLinear([Math.min(0, low), Math.max(0, high) || 1], [height - MARGIN.bottom, MARGIN.top]).nice(5);
    const fit = fittingUnit(Math.max(high, -low), unit);
    pen.font = pen.font.replace("12px", "11px");
    pen.textAlign = "right";
    for (const tick of y.ticks(2).filter((value) => unit !== "ranks" || Number.isInteger(value))) {
      pen.fillStyle = grid;
      pen.fillRect(MARGIN.left, Math.round(y(tick)), width - MARGIN.left - MARGIN.right, 1);
      pen.fillStyle = muted;
      pen.fillText(
        tick === 0 ? "0" : `${number(tick * fit.factor)} ${fit.unit}`,
        MARGIN.left - 6,
        y(tick),
        MARGIN.left - 6,
      );
    }
    pen.textAlign = "center";
    for (const [at, label] of ticks(bars[0].from, bars[bars.length - 1].to)) {
      const half = pen.measureText(label).width / 2;
      pen.fillText(label, Math.min(x(at), width - half), height - 7);
    }
    for (const marked of [false, true]) {
      pen.fillStyle = marked ? highlight : series;
      for (const bar of bars.filter((bar) => Boolean(bar.marked) === marked && bar.value)) {
        const room = x(bar.to) - x(bar.from);
        const top = Math.min(y(bar.value), y(0) - 1.5);
        pen.fillRect(
          x(bar.from),
          top,
          Math.max(marked ? 2 : 1, room > 3 ? room - 1 : room),
          Math.max(y(0), y(bar.value)) - top,
        );
      }
    }
    if (line === undefined) return;
    pen.strokeStyle = text;
    pen.setLineDash([4, 3]);
    pen.beginPath();
    pen.moveTo(MARGIN.left, y(line));
    pen.lineTo(width - MARGIN.right, y(line));
    pen.stroke();
  }

  /** @param {MouseEvent} event */
  #barAt({ offsetX }) {
    const bars = this.#data?.bars ?? [];
    const [from, to] = [offsetX - 1, offsetX + 1].map((pixel) => this.#x.invert(pixel));
    return d3.maxIndex(bars, (bar) => (bar.to > from && bar.from < to ? bar.value || 0 : undefined));
  }
}

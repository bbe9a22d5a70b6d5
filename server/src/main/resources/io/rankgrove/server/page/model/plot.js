import { d3 } from "../core/d3.js";
import { el, fill, onRedraw } from "../core/dom.js";
import { fittingUnit, number, quantity, shortened } from "../core/format.js";
import { addTooltip } from "../widgets/tooltip.js";

/** @typedef {{x: number, y: number, tip: import("../widgets/tooltip.js").Tip}} Dot */

/**
 * @typedef {object} Curve
 * @property {string} label
 * @property {string} color
 * @property {(x: number) => number} at
 * @property {Dot[]} measured
 * @property {Dot | null} predicted
 */

/** @typedef {{curves: Curve[], parameter: string, unit: string, linear: boolean}} Chart */
/** @typedef {import("d3").ScaleContinuousNumeric<number, number>} Scale */
/** @typedef {import("d3").Selection<SVGSVGElement, undefined, null, undefined>} Drawing */

export const MARGIN = { top: 18, right: 28, bottom: 38, left: 76 };
const SAMPLES = 80;
const HOVER_REACH = 24;
const LEAST_GAP = { x: 42, y: 22 };

/** Measured points, fitted curves and predictions. A curve is dashed beyond what was measured. */
export class Plot {
  #svg = d3.create("svg").attr("role", "img");
  #area = el("div", { class: "plot-area" }, this.#svg.node());
  #legend = el("div", { class: "plot-legend" });
  element = el("div", { class: "plot" }, this.#area, this.#legend);
  /** @type {Chart | null} */
  #chart = null;
  /** @type {(x: number, y: number) => Dot | undefined} */
  #dotNear = () => undefined;

  /**
   * @param {string} label
   * @param {AbortSignal} signal
   */
  constructor(label, signal) {
    this.#svg.attr("aria-label", label);
    addTooltip(this.#area, (event) => this.#dotNear(...d3.pointer(event, this.#area))?.tip, signal);
    onRedraw(this.#area, () => this.#draw(), signal);
  }

  /** @param {Chart} chart */
  show(chart) {
    this.#chart = chart;
    const entries = chart.curves.map(({ label, color }) => {
      const swatch = el("span", { class: "swatch" });
      swatch.style.background = color;
      return el("span", { class: "legend" }, swatch, shortened(label, 40));
    });
    fill(this.#legend, entries).hidden = entries.length < 2;
    this.#draw();
  }

  #draw() {
    const { clientWidth: width, clientHeight: height } = this.#area;
    if (!this.#chart || width === 0) return;
    const { curves, parameter, unit, linear } = this.#chart;
    const dots = curves.flatMap(({ measured, predicted }) => (predicted ? [...measured, predicted] : measured));
    const xs = dots.map((dot) => dot.x);
    const x = scaleFor(xs, !linear).range([MARGIN.left + 14, width - MARGIN.right]);
    const y = valueScale(
      dots.map((dot) => dot.y),
      !linear,
    ).range([height - MARGIN.bottom, MARGIN.top]);
    const svg = this.#svg.attr("width", width).attr("height", height);
    svg.selectChildren().remove();
    drawParameterAxis(svg, x, xs, parameter, height);
    drawValueAxis(svg, y, unit, width);
    for (const curve of curves) drawCurve(svg, curve, x, y);
    const last = curves.length === 1 ? curves[0].predicted : null;
    if (last) {
      const onLeft = x(last.x) > width / 2;
      const label = svg
        .append("text")
        .attr("class", "prediction")
        .attr("text-anchor", onLeft ? "end" : "start");
      label
        .attr("x", x(last.x) + (onLeft ? -12 : 12))
        .attr("y", y(last.y) - 6)
        .text(quantity(last.y, unit));
    }
    this.#dotNear = (left, top) => {
      const distance = (/** @type {Dot} */ dot) => Math.hypot(x(dot.x) - left, y(dot.y) - top);
      return d3.least(
        dots.filter((dot) => distance(dot) < HOVER_REACH),
        distance,
      );
    };
  }
}

/**
 * A logarithmic scale has no place for zero, so values that reach it get a linear one.
 *
 * @param {number[]} values
 * @param {boolean} logarithmic
 * @returns {Scale}
 */
function scaleFor(values, logarithmic) {
  const [low = 0, high = 1] = d3.extent(values);
  return logarithmic && low > 0
    ? d3.scaleLog().domain([low, high])
    : d3.scaleLinear().domain([Math.min(0, low), high || 1]);
}

/**
 * Leaves room around the values, so that the noise of a constant looks flat.
 *
 * @param {number[]} values
 * @param {boolean} logarithmic
 */
function valueScale(values, logarithmic) {
  const scale = scaleFor(values, logarithmic);
  const [low, high] = scale.domain();
  return low > 0 ? scale.domain([low / 2, high * 2]) : scale.domain([low, high + 0.05 * (high - low)]).nice();
}

/**
 * The ticks that have room beside those before them.
 *
 * @param {number[]} wanted
 * @param {Scale} scale
 * @param {number} gap in pixels
 */
function spaced(wanted, scale, gap) {
  /** @type {number[]} */
  const ticks = [];
  for (const value of wanted) {
    if (ticks.every((tick) => Math.abs(scale(tick) - scale(value)) > gap)) ticks.push(value);
  }
  return ticks;
}

/**
 * Powers of ten times each of the digits in turn, within a logarithmic scale.
 *
 * @param {Scale} scale
 * @param {number[]} digits
 */
function roundValues(scale, digits) {
  const [low, high] = scale.domain();
  const powers = d3.range(Math.floor(Math.log10(low)), Math.log10(high) + 1);
  return d3.cross(digits, powers, (digit, power) => digit * 10 ** power).filter((at) => low <= at && at <= high);
}

/**
 * @param {Drawing} svg
 * @param {Scale} x
 * @param {number[]} values each gets a tick if there is room, the largest first
 * @param {string} parameter
 * @param {number} height
 */
function drawParameterAxis(svg, x, values, parameter, height) {
  const round = x.domain()[0] > 0 ? roundValues(x, [1]) : x.ticks(6);
  const ticks = spaced([...d3.sort(values).reverse(), ...round], x, LEAST_GAP.x);
  const axis = d3
    .axisBottom(x)
    .tickValues(ticks)
    .tickFormat((tick) => number(Number(tick)))
    .tickSize(MARGIN.top + MARGIN.bottom - height)
    .tickPadding(7);
  svg
    .append("g")
    .attr("class", "axis")
    .attr("transform", `translate(0,${height - MARGIN.bottom})`)
    .call(axis);
  svg
    .append("text")
    .attr("class", "axis-title")
    .attr("x", Number(d3.mean(x.range())))
    .attr("y", height - 4)
    .text(shortened(parameter, 60));
}

/**
 * @param {Drawing} svg
 * @param {Scale} y
 * @param {string} unit
 * @param {number} width
 */
export function drawValueAxis(svg, y, unit, width) {
  const logarithmic = y.domain()[0] > 0;
  const ticks = logarithmic
    ? spaced(roundValues(y, [1, 5, 2]), y, LEAST_GAP.y)
    : y.ticks(Math.max(2, (y.range()[0] - y.range()[1]) / (2 * LEAST_GAP.y)));
  const fit = (/** @type {number} */ tick) => fittingUnit(logarithmic ? tick : y.domain()[1], unit);
  const label = (/** @type {number} */ tick) => `${number(tick * fit(tick).factor)} ${shortened(fit(tick).unit, 8)}`;
  const axis = d3
    .axisLeft(y)
    .tickValues(ticks)
    .tickFormat((tick) => label(Number(tick)))
    .tickSize(MARGIN.left + MARGIN.right - width)
    .tickPadding(7);
  svg.append("g").attr("class", "axis").attr("transform", `translate(${MARGIN.left},0)`).call(axis);
}

/**
 * @param {Drawing} svg
 * @param {Curve} curve
 * @param {Scale} x
 * @param {Scale} y
 */
function drawCurve(svg, { color, at, measured, predicted }, x, y) {
  const group = svg.append("g").style("color", color);
  const [bottom, top] = y.range();
  const line = d3.line().defined(([, down]) => down >= top && down <= bottom + 1);
  const stroke = (/** @type {number} */ from, /** @type {number} */ to, /** @type {string} */ kind) => {
    const places = d3.quantize(d3.interpolateNumber(x(from), x(to)), SAMPLES);
    group
      .append("path")
      .attr("class", kind)
      .attr("d", line(places.map((left) => [left, y(at(x.invert(left)))])));
  };
  const [low, high] = d3.extent(measured, (dot) => dot.x);
  if (low !== undefined && high !== undefined) stroke(low, high, "fit");
  if (predicted) {
    stroke(Math.max(low ?? x.domain()[0], Math.min(high ?? x.domain()[0], predicted.x)), predicted.x, "fit beyond");
    const diamond = d3.symbol(d3.symbolDiamond, 60)();
    group
      .append("path")
      .attr("class", "predicted")
      .attr("d", diamond)
      .attr("transform", `translate(${x(predicted.x)},${y(predicted.y)})`);
  }
  group
    .selectAll("circle")
    .data(measured)
    .join("circle")
    .attr("r", 4)
    .attr("cx", (dot) => x(dot.x))
    .attr("cy", (dot) => y(dot.y));
}

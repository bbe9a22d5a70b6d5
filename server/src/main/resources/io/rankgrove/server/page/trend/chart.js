// One path's value in each run.

import { d3 } from "../core/d3.js";
import { el, onRedraw } from "../core/dom.js";
import { dateTime, quantity, shortened } from "../core/format.js";
import { drawValueAxis, MARGIN } from "../model/plot.js";
import { addTooltip } from "../widgets/tooltip.js";
import { changeText, keysText } from "./answer.js";

/** @typedef {import("./answer.js").Series} Series */
/** @typedef {import("../model/plot.js").Scale} Scale */
/** @typedef {{runs: import("./answer.js").Run[], series: Series, unit: string}} Chart */

const LABEL_WIDTH = 150;
const SPARK = { width: 96, height: 18 };

/** @param {AbortSignal} signal */
export function trendChart(signal) {
  const svg = d3.create("svg").attr("role", "img").attr("aria-label", "The selected path in each run");
  const area = el("div", { class: "plot-area" }, svg.node());
  /** @type {Chart | null} */
  let shown = null;
  const x = d3.scaleLinear();
  addTooltip(area, describe, signal);
  onRedraw(area, draw, signal);
  return {
    element: el("div", { class: "plot" }, area),
    /** @param {Chart} chart */
    show(chart) {
      shown = chart;
      draw();
    },
  };

  function draw() {
    const { clientWidth: width, clientHeight: height } = area;
    if (!shown || width === 0) return;
    const { runs, series, unit } = shown;
    const bottom = height - MARGIN.bottom;
    x.domain([-0.5, runs.length - 0.5]).range([MARGIN.left, width - MARGIN.right]);
    const y = valueScale(series).nice().range([bottom, MARGIN.top]);
    svg.attr("width", width).attr("height", height).selectChildren().remove();
    drawValueAxis(svg, y, unit, width);
    const step = Math.ceil(LABEL_WIDTH / Math.max(1e-3, x(1) - x(0)));
    const axis = d3
      .axisBottom(x)
      .tickValues(d3.range(Math.floor(Math.min(step, runs.length) / 2), runs.length - (step - 1) / 4, step))
      .tickFormat((run) => shortened(runs[Number(run)].at, 22));
    svg.append("g").attr("class", "axis").attr("transform", `translate(0,${bottom})`).call(axis);
    for (const change of series.changes) {
      const mark = svg.append("g").attr("class", "change-mark");
      mark.attr("transform", `translate(${x(change.run - 0.5)},0)`);
      mark.append("line").attr("y1", MARGIN.top).attr("y2", bottom);
      mark
        .append("text")
        .attr("y", MARGIN.top - 5)
        .text(changeText(change));
    }
    const group = svg.append("g").style("color", "var(--series)");
    const levels = series.levels.flatMap((level, run) => [run - 0.5, run + 0.5].map((at) => [x(at), y(level)]));
    group
      .append("path")
      .attr("class", "fit")
      .attr("d", `M${levels.join("L")}`);
    group
      .selectAll("circle")
      .data(series.values)
      .join("circle")
      .classed("outlier", (_, run) => series.outliers.includes(run))
      .attr("r", runs.length > 120 ? 2.5 : 4)
      .attr("cx", (_, run) => x(run))
      .attr("cy", y);
  }

  /** @param {PointerEvent} event */
  function describe(event) {
    const at = Math.round(x.invert(d3.pointer(event, area)[0]));
    if (!shown?.runs[at]) return null;
    const { runs, series, unit } = shown;
    const { timeMs, parameters } = runs[at];
    /** @type {import("../widgets/tooltip.js").Facts} */
    const facts = [
      [series.outliers.includes(at) ? "Outlier" : "Value", quantity(series.values[at], unit)],
      ["Level", quantity(series.levels[at], unit)],
      ["Time", timeMs === null ? "" : dateTime(timeMs)],
      ["Parameters", keysText(parameters)],
    ];
    return { title: runs[at].at, facts: facts.filter(([, text]) => text) };
  }
}

/** @param {Series} series */
export function sparkline(series) {
  const x = d3.scaleLinear([0, series.values.length - 1], [1, SPARK.width - 1]);
  const y = valueScale(series).range([SPARK.height - 1, 1]);
  const svg = d3.create("svg").attr("class", "sparkline").attr("width", SPARK.width).attr("height", SPARK.height);
  svg.append("path").attr("d", `M${series.values.map((value, run) => [x(run), y(value)]).join("L")}`);
  return svg.node();
}

/**
 * It takes in zero, so that noise looks small.
 *
 * @param {Series} series
 * @returns {Scale}
 */
function valueScale({ values }) {
  const [low = 0, high = 0] = d3.extent(values);
  return d3.scaleLinear().domain([Math.min(0, low), Math.max(0, high) * 1.05 || 1]);
}

// The bars of one call path's charts.

import { d3 } from "../core/d3.js";
import { counted, dateTime, duration, fittingUnit, number, quantity, ratio } from "../core/format.js";
import { placeName, rankTicks } from "./labels.js";

/** @typedef {import("../widgets/bar-chart.js").Bars} Bars */

const BINS = 24;

/**
 * @param {import("./answers.js").Ranks} answer
 * @returns {Bars}
 */
export function rankBars({ values = [], rows: [{ mean, outliers = [] }], unit }) {
  return {
    bars: values.map(({ rank, value }) => ({
      from: rank,
      to: rank + 1,
      value: value ?? Number.NaN,
      marked: outliers.includes(rank),
    })),
    unit,
    line: mean,
    ticks: rankTicks,
    describe: (i) => ({
      title: placeName(values[i]),
      facts: [
        ["Value", quantity(values[i].value, unit)],
        ["Of the mean", ratio((values[i].value ?? Number.NaN) / mean)],
      ],
    }),
  };
}

/**
 * @param {import("./answers.js").Ranks} answer
 * @returns {Bars}
 */
export function histogramBars({ values = [], rows: [{ min, max, outliers = [] }], unit }) {
  const margin = min === max ? Math.abs(max) / 2 || 1 : 0;
  const [low, high] = [(min ?? 0) - margin, max + margin];
  const edges = d3.range(1, BINS).map((i) => low + ((high - low) * i) / BINS);
  const numbers = (/** @type {typeof values} */ ranks) => ranks.flatMap(({ value }) => value ?? []);
  const bins = d3.bin().domain([low, high]).thresholds(edges)(numbers(values));
  const outlying = numbers(values.filter(({ rank }) => outliers.includes(rank)));
  const fit = fittingUnit(high, unit);
  return {
    bars: bins.map((bin) => ({
      from: bin.x0 ?? low,
      to: bin.x1 ?? high,
      value: bin.length,
      marked: bin.length > 0 && bin.every((value) => outlying.includes(value)),
    })),
    unit: "ranks",
    ticks: (from, to) => d3.ticks(from, to, 3).map((at) => [at, `${number(at * fit.factor)} ${fit.unit}`]),
    describe: (i) => ({
      title: counted(bins[i].length, "rank"),
      facts: [
        ["From", quantity(bins[i].x0, unit)],
        ["To", quantity(bins[i].x1, unit)],
      ],
    }),
  };
}

/**
 * Windows differ in length, so what adds up is shown per second.
 *
 * @param {import("./answers.js").History} history
 * @returns {Bars}
 */
export function courseBars({ points, unit, combine }) {
  const perSecond = combine === "sum";
  const rates = points.map(
    ({ startMs, endMs, value }) => (value ?? Number.NaN) / (perSecond ? (endMs - startMs) / 1000 : 1),
  );
  const fit = fittingUnit(d3.max(rates) ?? 0, unit);
  const shown = perSecond ? `${fit.unit}/s` : fit.unit;
  const spanMs = points[points.length - 1].endMs - points[0].startMs;
  const clock = d3.timeFormat(spanMs > 864e5 ? "%b %d %H:%M" : spanMs > 3e5 ? "%H:%M" : "%H:%M:%S");
  return {
    bars: points.map(({ startMs, endMs }, i) => ({ from: startMs, to: endMs, value: rates[i] * fit.factor })),
    unit: shown,
    drags: true,
    ticks: (from, to) =>
      d3
        .scaleTime()
        .domain([from, to])
        .ticks(3)
        .map((at) => [Number(at), clock(at)]),
    describe: (i) => ({
      title: `${duration(points[i].endMs - points[i].startMs)} from ${dateTime(points[i].startMs)}`,
      facts: [["In this window", quantity(points[i].value, unit)]],
    }),
  };
}

// Chooses what a plot shows of some models.

import { d3 } from "../core/d3.js";
import { quantity } from "../core/format.js";
import { CATEGORIES } from "../core/scales.js";
import { pointText, predict } from "./answer.js";

/** @typedef {import("./answer.js").Models} Models */
/** @typedef {import("./answer.js").Series} Series */

const MOST_CURVES = 6;

/**
 * One path along a parameter: a curve for each setting of the others that has the most points, and
 * one for the setting of the prediction.
 *
 * @param {Models} models
 * @param {Series} series
 * @param {number} axis the place of the parameter
 */
export function curvesOfPath(models, series, axis) {
  const setting = (/** @type {number[]} */ point) => pointText(models.parameters, point, axis);
  const lines = d3
    .groups(series.measurements, ({ point }) => setting(point))
    .filter(([label]) => label !== setting(models.at));
  const others = d3.sort(lines, ([, line]) => -line.length).slice(0, MOST_CURVES - 1);
  return [models.at, ...others.map(([, line]) => line[0].point)].map((through, i) => ({
    ...curve(models, series, axis, through),
    label: setting(through),
    color: i === 0 ? "var(--series)" : CATEGORIES[i],
  }));
}

/**
 * The paths with the largest predictions, to see where one overtakes another.
 *
 * @param {Models} models
 * @param {number} axis
 */
export function curvesOfLargest(models, axis) {
  const largest = d3.sort(models.series, ({ prediction }) => -(prediction ?? 0)).slice(0, MOST_CURVES - 1);
  return largest.map((series, i) => ({
    ...curve(models, series, axis, models.at),
    label: series.path[series.path.length - 1],
    color: CATEGORIES[i],
  }));
}

/**
 * @param {Models} models
 * @param {Series} series
 * @param {number} axis
 * @param {number[]} through gives the other parameters
 * @returns {Omit<import("./plot.js").Curve, "label" | "color">}
 */
function curve({ parameters, measure, at }, { path, model, unit, measurements, prediction }, axis, through) {
  const onLine = (/** @type {number[]} */ point) => point.every((value, i) => i === axis || value === through[i]);
  /** @type {(point: number[], y: number, facts: import("../widgets/tooltip.js").Facts) => import("./plot.js").Dot} */
  const dot = (point, y, facts) => ({
    x: point[axis],
    y,
    tip: { title: path[path.length - 1], facts: [["At", pointText(parameters, point)], ...facts] },
  });
  return {
    at: (x) =>
      predict(
        model,
        parameters,
        through.map((value, i) => (i === axis ? x : value)),
      ),
    measured: measurements
      .filter(({ point }) => onLine(point))
      .map((one) =>
        dot(one.point, one[measure], [
          [`Measured ${measure}`, quantity(one[measure], unit)],
          ["Fitted", quantity(one.fitted, unit)],
          ["Range", `${quantity(one.min, unit)} to ${quantity(one.max, unit)}`],
          ["Repetitions", String(one.repetitions)],
        ]),
      ),
    predicted:
      prediction !== null && onLine(at) ? dot(at, prediction, [["Predicted", quantity(prediction, unit)]]) : null,
  };
}

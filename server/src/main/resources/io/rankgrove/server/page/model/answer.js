// Scaling models as the API gives them.

import { el } from "../core/dom.js";
import { number } from "../core/format.js";

/** @typedef {{parameter: string, poly: string, exponent: number, log: number}} Factor */
/** @typedef {{constant: number, terms: {coefficient: number, factors: Factor[]}[], smape: number | null, ar2: number | null}} Model */
/** @typedef {Record<Measure | "fitted", number> & {point: number[], repetitions: number}} Measurement */
/** @typedef {"mean" | "median" | "min" | "max"} Measure */

/**
 * @typedef {object} Series
 * @property {string} callpath
 * @property {string[]} path
 * @property {string} metric
 * @property {string} unit
 * @property {Measurement[]} measurements
 * @property {Model} model
 * @property {string} growth
 * @property {number | null} prediction
 * @property {number | null} predictedSharePercent
 * @property {string[]} notes
 */

/**
 * @typedef {object} Models
 * @property {string[]} parameters
 * @property {number[][]} points
 * @property {{source: string, point: number[]}[]} runs
 * @property {Measure} measure
 * @property {number[]} at
 * @property {"growth" | "prediction"} sort
 * @property {string[]} warnings
 * @property {Series[]} series
 */

/**
 * @param {Model} model
 * @param {string[]} parameters
 * @param {number[]} point
 */
export function predict({ constant, terms }, parameters, point) {
  const value = (/** @type {Factor} */ { parameter, exponent, log }) => {
    const x = point[parameters.indexOf(parameter)];
    return x ** exponent * Math.log2(x) ** log;
  };
  return terms.reduce(
    (sum, term) => sum + term.factors.reduce((product, factor) => product * value(factor), term.coefficient),
    constant,
  );
}

/**
 * A model as mathematics writes it, with raised exponents.
 *
 * @param {Model} model
 */
export function formula({ constant, terms }) {
  const raised = (/** @type {string} */ power) => power !== "1" && el("sup", {}, power.replace(/[()]/g, ""));
  const factor = (/** @type {Factor} */ { parameter, poly, exponent, log }) => [
    ...(exponent === 0 ? [] : [` · ${parameter}`, raised(poly)]),
    ...(log === 0 ? [] : [" · log₂", raised(String(log)), `(${parameter})`]),
  ];
  const parts = terms.flatMap(({ coefficient, factors }) => [
    ` ${coefficient < 0 ? "−" : "+"} ${number(Math.abs(coefficient))}`,
    ...factors.flatMap(factor),
  ]);
  return el("span", { class: "formula" }, number(constant).replace(/^-/, "−"), parts);
}

/**
 * A point as `p = 4, n = 20`.
 *
 * @param {string[]} parameters
 * @param {number[]} point
 * @param {number} [except] the place of a parameter to leave out
 */
export function pointText(parameters, point, except) {
  return parameters.flatMap((name, i) => (i === except ? [] : `${name} = ${number(point[i])}`)).join(", ");
}

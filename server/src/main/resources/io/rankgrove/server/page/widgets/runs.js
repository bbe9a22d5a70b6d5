// What the views of several runs share.

import { exactly, getJson, jobPath } from "../core/api.js";
import { el } from "../core/dom.js";
import { counted, pathText, shortened } from "../core/format.js";
import { param, setParams } from "../core/router.js";
import { paramChoice } from "./bound.js";
import { dropDown, field, menu, textBox } from "./controls.js";
import { familiesOf } from "./job-families.js";

/** @typedef {import("../tree/profile.js").ColumnHead} Metric */

const MOST_OFFERED = 300;

/**
 * The sources that a text names. A job's name may hold anything but a slash, so that separates them.
 *
 * @param {string} text
 */
export function sourcesOf(text) {
  return text
    .split("/")
    .map((name) => name.trim())
    .filter(Boolean)
    .map((name) => `job:${name}`);
}

/** @param {string} source */
export function jobOf(source) {
  return source.replace(/^job:/, "");
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<string[]>} the latest first
 */
export async function jobNames(signal) {
  /** @type {import("../core/api.js").Listing} */
  const { jobs } = await getJson("jobs", { sort: "started", reverse: true }, signal);
  return jobs.map(({ job }) => job);
}

/**
 * A box for jobs or patterns, with a menu of those that the server has.
 *
 * @param {string} label
 * @param {AbortSignal} signal
 * @param {(text: string) => void} choose
 */
export function runPicker(label, signal, choose) {
  const hint = "A job, a pattern with * and ?, or several with / between them";
  const box = textBox({ class: "runs", placeholder: "job or pattern-*", title: hint, "aria-label": label }, choose);
  const list = menu("Choose", async () => {
    // The view's own request reports a server that is away.
    const names = await jobNames(signal).catch(() => []);
    return [
      ...familiesOf(names).map((family) => ({
        label: family.label,
        hint: counted(family.size, "job"),
        run: () => choose(family.source),
      })),
      ...names.slice(0, MOST_OFFERED).map((name) => ({ label: name, run: () => choose(exactly(name, names)) })),
    ];
  });
  return { element: el("span", { class: "run-picker" }, field(label, box.element), list), show: box.show };
}

/** Chooses how a run's ranks become one number. */
export function reduceChoice() {
  return paramChoice("Ranks", "reduce", [
    ["", "Mean"],
    ["max", "Slowest"],
    ["sum", "Sum"],
  ]);
}

/** Chooses among the metrics of a run, or the default. It asks for them again only for another or a changed run. */
export function metricPicker() {
  const choice = dropDown("Metric", [], (metric) => setParams({ metric }));
  let known = { of: "", metrics: /** @type {Metric[]} */ ([]) };
  let usual = "Default";
  return {
    element: choice.element,
    /**
     * @param {string} source
     * @param {string} version
     * @param {AbortSignal} signal
     */
    async list(source, version, signal) {
      if (source + version !== known.of) {
        /** @type {Metric[]} */
        const all = await getJson(jobPath(jobOf(source), "frame"), { "list-metrics": true }, signal);
        const metrics = all.filter(({ name, kind }) => /clusive$/.test(kind) || name.startsWith("laps."));
        known = { of: source + version, metrics };
      }
      return known.metrics;
    },
    /** @param {string} [answered] the metric of a new answer */
    show(answered) {
      if (param("metric")) usual = "Default";
      else if (answered) usual = `Default: ${answered}`;
      /** @type {import("./controls.js").Options} */
      const metrics = known.metrics.map(({ name }) => [name, name]);
      choice.show(param("metric"), [["", usual], ...metrics]);
    },
  };
}

/**
 * A path in a table: its last name, then as much of the way there as fits.
 *
 * @param {string[]} path
 */
export function pathCell(path) {
  const callers = path
    .slice(0, -1)
    .slice(-8)
    .reverse()
    .map((name) => ` ‹ ${shortened(name, 60)}`);
  return el(
    "span",
    { title: pathText(path, 600) },
    shortened(path[path.length - 1], 120),
    el("span", { class: "muted" }, callers.join("")),
  );
}

/**
 * A few large figures in a row.
 *
 * @param {[name: string, value: string | Node, detail?: string | Node][]} list
 */
export function figures(list) {
  const figure = (/** @type {(typeof list)[0]} */ [name, value, detail]) =>
    el(
      "div",
      {},
      el("dt", { class: "clip" }, name),
      el("dd", { class: "clip" }, el("strong", {}, value), detail && [" ", detail]),
    );
  return el("dl", { class: "figures" }, list.map(figure));
}

/**
 * Stands for a path in the address, where its names would be too long: two hashes of 32 bits.
 *
 * @param {string[]} path
 */
export function pathKey(path) {
  const text = JSON.stringify(path);
  let [first, second] = [0x811c9dc5, 0];
  for (let i = 0; i < text.length; i++) {
    first = Math.imul(first ^ text.charCodeAt(i), 0x01000193);
    second = Math.imul(second + first, 0x9e3779b1) ^ (second >>> 15);
  }
  return [first, second].map((hash) => (hash >>> 0).toString(16).padStart(8, "0")).join("");
}

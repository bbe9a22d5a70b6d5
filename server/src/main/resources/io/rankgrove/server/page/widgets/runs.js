// What the views of several runs share.

import { exactly, getJson, jobPath } from "../core/api.js";
import { el } from "../core/dom.js";
import { counted, pathText, shortened } from "../core/format.js";
import { setParams } from "../core/router.js";
import { dropDown, field, menu, textBox } from "./controls.js";

/** @typedef {{name: string, kind: string, unit: string}} Metric */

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

/**
 * Patterns for the jobs whose names differ only in their numbers, and for the runs of one name; in the order of the jobs.
 *
 * @param {string[]} jobs
 */
export function familiesOf(jobs) {
  /** @type {Map<string, number>} */
  const sizes = new Map();
  const names = jobs.map((job) => job.split("@")[0]);
  const patterns = [...new Set(names)].map((name) => name.replace(/\d+/g, "*"));
  for (const pattern of [...patterns, ...names.map((name) => `${name}@*`)]) {
    sizes.set(pattern, (sizes.get(pattern) ?? 0) + 1);
  }
  return [...sizes].filter(([, size]) => size > 1);
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<string[]>} the latest first
 */
export async function jobNames(signal) {
  /** @type {{jobs: import("../core/api.js").Job[]}} */
  const { jobs } = await getJson("jobs", {}, signal);
  return jobs.toSorted((a, b) => b.updatedMs - a.updatedMs).map(({ job }) => job);
}

/**
 * A box for jobs or patterns, with a menu of those that the server has.
 *
 * @param {string} label
 * @param {Promise<string[]>} jobs
 * @param {(text: string) => void} choose
 */
export function runPicker(label, jobs, choose) {
  const hint = "A job, a pattern with * and ?, or several with / between them";
  const box = textBox({ class: "runs", placeholder: "job or pattern-*", title: hint, "aria-label": label }, choose);
  /** @type {string[]} */
  let names = [];
  // The view's own request reports a server that is away.
  jobs.then(
    (known) => {
      names = known;
    },
    () => {},
  );
  const list = menu("Choose", () => [
    ...familiesOf(names).map(([pattern, size]) => ({
      label: pattern,
      hint: counted(size, "job"),
      run: () => choose(pattern),
    })),
    ...names.map((name) => ({ label: name, run: () => choose(exactly(name, names)) })),
  ]);
  return { element: el("span", { class: "run-picker" }, field(label, box.element), list), show: box.show };
}

/** Chooses among the metrics of a run. It asks for them again only for another run. */
export function metricPicker() {
  const choice = dropDown("Metric", [["", "Default"]], (metric) => setParams({ metric }));
  let known = { source: "", metrics: /** @type {Metric[]} */ ([]) };
  return {
    element: choice.element,
    /**
     * @param {string} source
     * @param {AbortSignal} signal
     */
    async list(source, signal) {
      if (source !== known.source) {
        /** @type {Metric[]} */
        const all = await getJson(jobPath(source.replace(/^job:/, ""), "frame"), { "list-metrics": true }, signal);
        known = { source, metrics: all.filter(({ name, kind }) => /clusive$/.test(kind) || name.startsWith("laps.")) };
      }
      return known.metrics;
    },
    /** @param {string} metric */
    show(metric) {
      choice.show(metric, known.source ? known.metrics.map(({ name }) => [name, name]) : undefined);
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
 * @param {[name: string, value: string | Node, detail?: string][]} list
 */
export function figures(list) {
  const figure = (/** @type {(typeof list)[0]} */ [name, value, detail]) =>
    el(
      "div",
      {},
      el("dt", { class: "clip" }, name),
      el("dd", { class: "clip" }, el("strong", {}, value), detail && ` ${detail}`),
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

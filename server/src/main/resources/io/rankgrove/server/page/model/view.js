// How each call path grows over runs of several sizes.

import { getJson } from "../core/api.js";
import { el, spacer } from "../core/dom.js";
import { param, setParams } from "../core/router.js";
import { checkBox, moreControls, paramBox, paramChoice } from "../widgets/bound.js";
import { downloadMenu, REPORT_FORMATS } from "../widgets/download.js";
import { jobNames, metricPicker, runPicker, sourcesOf, suggestions } from "../widgets/runs.js";
import { runsPanel } from "../widgets/runs-panel.js";
import { emptyState } from "../widgets/states.js";
import { modelSheet } from "./sheet.js";

/** @typedef {import("./answer.js").Models} Models */

/** Parameters that have the same name and meaning in the address as in the API. */
const PASSED_ON = ["metric", "at", "sort", "scaling", "measure", "parameter", "min-share", "negative-exponents"];
const MOST_PATHS = 1000;

/** @type {import("../widgets/download.js").Formats} */
const FORMATS = [...REPORT_FORMATS, ["extrap", "extrap.txt", "The measurements, for Extra-P"]];

/**
 * @param {HTMLElement} root
 * @param {import("../shell/views.js").Context} context
 */
export function mount(root, { signal, onParams }) {
  const runs = runPicker("Runs", signal, (source) => setParams({ source, path: null }));
  const metric = metricPicker();
  const common = [
    paramBox("Predict at", "at", { placeholder: "such as p=4096", size: 12 }),
    paramChoice("Scaling", "scaling", [
      ["", "Weak"],
      ["weak-threaded", "Weak, threaded"],
      ["strong", "Strong"],
    ]),
  ];
  const rare = moreControls(
    "Options",
    ["measure", "parameter", "min-share", "negative-exponents"],
    [
      paramChoice("Fit the", "measure", [
        ["", "Mean"],
        ["median", "Median"],
        ["min", "Minimum"],
        ["max", "Maximum"],
      ]),
      paramBox("Parameters", "parameter", { placeholder: "those that vary", size: 14 }),
      paramBox("Least share, %", "min-share", { placeholder: "0", size: 4, inputmode: "decimal" }),
      checkBox("Falling terms", "negative-exponents", "Also try terms such as 1/p, for a problem of fixed size"),
    ],
  );
  const download = downloadMenu(FORMATS, () => ({
    name: "scaling",
    path: "model",
    query: { ...modelQuery(), metric: param("metric") || shown?.series[0].metric },
  }));
  const sheet = modelSheet(signal);
  const panel = runsPanel(signal);
  panel.body.append(sheet.element);
  const controls = [runs, metric, ...common].map(({ element }) => element);
  root.append(el("div", { class: "toolbar" }, controls, spacer(), rare.button, download), rare.element, panel.element);

  /** @type {Models | null} */
  let shown = null;

  /**
   * @param {AbortSignal} asking
   * @param {string} version
   */
  async function ask(asking, version) {
    /** @type {Models} */
    const models = await getJson("model", { ...modelQuery(), top: MOST_PATHS }, asking);
    await metric.list(models.runs[0].source, version, asking);
    return models;
  }

  /** @param {Models} models */
  function show(models) {
    if (models.series.length === 0)
      return emptyState("No path is left", "Lower the least share, or choose another metric.");
    // Unless one is named, the answer has every metric, the default first.
    const first = models.series[0].metric;
    shown = { ...models, series: models.series.filter((series) => series.metric === first) };
    if (shown.series.length === MOST_PATHS)
      shown.warnings.push(`these are the first ${MOST_PATHS} paths; a download has all`);
    metric.show(first);
    return sheet.show(shown);
  }

  onParams(() => {
    runs.show(param("source"));
    for (const control of [metric, ...common, rare]) control.show();
    const query = modelQuery();
    download.hidden = query.source.length === 0;
    if (download.hidden) return panel.loadIfNew([], "jobs", jobNames, invitation);
    panel.loadIfNew(query.source, query, ask, show);
    if (shown) sheet.show(shown);
  });
}

function modelQuery() {
  return { source: sourcesOf(param("source")), ...Object.fromEntries(PASSED_ON.map((name) => [name, param(name)])) };
}

/** @param {string[]} jobs */
function invitation(jobs) {
  const state = emptyState(
    "Find the path that will not scale",
    "Choose runs of one program at five or more sizes. Each call path gets a formula, and the paths are ranked by how they grow.",
  );
  state.append(suggestions(jobs));
  return state;
}

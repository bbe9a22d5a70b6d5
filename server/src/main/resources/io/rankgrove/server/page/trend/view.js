// Each call path over a series of runs, and the run at which it changed.

import { getJson } from "../core/api.js";
import { el, spacer } from "../core/dom.js";
import { param, setParams } from "../core/router.js";
import { moreControls, paramBox } from "../widgets/bound.js";
import { downloadMenu, REPORT_FORMATS } from "../widgets/download.js";
import { jobNames, metricPicker, reduceChoice, runPicker, sourcesOf, suggestions } from "../widgets/runs.js";
import { runsPanel } from "../widgets/runs-panel.js";
import { emptyState } from "../widgets/states.js";
import { trendSheet } from "./sheet.js";

/** @typedef {import("./answer.js").Trend} Trend */

/** Parameters that have the same name and meaning in the address as in the API. */
const PASSED_ON = ["metric", "reduce", "by", "group", "min-change", "min-share"];
const MOST_PATHS = 500;

/**
 * @param {HTMLElement} root
 * @param {import("../shell/views.js").Context} context
 */
export function mount(root, { signal, onParams }) {
  const runs = runPicker("Runs", signal, (source) => setParams({ source, path: null, series: null }));
  const metric = metricPicker();
  const common = [reduceChoice(), paramBox("Order by", "by", { placeholder: "time", size: 10 })];
  const rare = moreControls(
    "Options",
    ["group", "min-change", "min-share"],
    [
      paramBox("Group by", "group", { placeholder: "such as compiler", size: 14 }),
      paramBox("Least change, %", "min-change", { placeholder: "3", size: 4, inputmode: "decimal" }),
      paramBox("Least share, %", "min-share", { placeholder: "0.1", size: 4, inputmode: "decimal" }),
    ],
  );
  const download = downloadMenu(REPORT_FORMATS, () => ({ name: "trend", path: "trend", query: trendQuery() }));
  const sheet = trendSheet(signal);
  const panel = runsPanel(signal);
  panel.body.append(sheet.element);
  const controls = [runs, metric, ...common].map(({ element }) => element);
  root.append(el("div", { class: "toolbar" }, controls, spacer(), rare.button, download), rare.element, panel.element);

  /** @type {Trend | null} */
  let shown = null;

  /**
   * @param {AbortSignal} asking
   * @param {string} version
   */
  async function ask(asking, version) {
    /** @type {Trend} */
    const trend = await getJson("trend", { ...trendQuery(), top: MOST_PATHS }, asking);
    await metric.list(trend.groups[0].runs[0].source, version, asking);
    return trend;
  }

  /** @param {Trend} trend */
  function show(trend) {
    metric.show(trend.metric);
    const groups = trend.groups.filter(({ series }) => series.length > 0);
    shown = groups.length > 0 ? { ...trend, groups } : null;
    return shown
      ? sheet.show(shown)
      : emptyState("No path is left", "Lower the least share, or choose another metric.");
  }

  onParams(() => {
    runs.show(param("source"));
    for (const control of [metric, ...common, rare]) control.show();
    const query = trendQuery();
    download.hidden = query.source.length === 0;
    if (download.hidden) return panel.loadIfNew([], "jobs", jobNames, invitation);
    panel.loadIfNew(query.source, query, ask, show);
    if (shown) sheet.show(shown);
  });
}

function trendQuery() {
  return { source: sourcesOf(param("source")), ...Object.fromEntries(PASSED_ON.map((name) => [name, param(name)])) };
}

/** @param {string[]} jobs */
function invitation(jobs) {
  const state = emptyState(
    "Find the run at which a path changed",
    "Choose a name to follow all its runs, or a pattern such as ",
    el("code", {}, "nightly-*"),
    ". Each call path is searched for steps and drifts that its noise does not explain.",
  );
  state.append(suggestions(jobs));
  return state;
}

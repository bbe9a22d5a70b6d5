import { getJson } from "../core/api.js";
import { el, spacer } from "../core/dom.js";
import { param, setParams } from "../core/router.js";
import { downloadMenu } from "./download.js";
import { familiesOf } from "./job-families.js";
import { jobNames, metricPicker, runPicker, sourcesOf } from "./runs.js";
import { runsPanel } from "./runs-panel.js";
import { emptyState } from "./states.js";

/** @typedef {{element: HTMLElement, show: () => void}} Control */

const MOST_SUGGESTIONS = 6;

/**
 * Mounts a view of one metric over the runs that the parameter `source` names.
 *
 * @template Answer
 * @param {HTMLElement} root
 * @param {import("../shell/views.js").Context} context
 * @param {object} view
 * @param {string} view.route
 * @param {string[]} view.passedOn parameters that have the same name and meaning in the address as in the route
 * @param {number} view.top how many paths to ask for
 * @param {string} view.fileName
 * @param {import("./download.js").Formats} view.formats
 * @param {Control[]} view.common
 * @param {Control & {button: HTMLElement}} view.rare
 * @param {Parameters<typeof emptyState>} view.invitation stands there until runs are chosen
 * @param {(answer: Answer) => {metric: string, firstRun: string, shown: Answer} | null} view.read null without paths
 * @param {{element: HTMLElement, show: (shown: Answer) => void}} view.sheet
 */
export function mountRunsView(root, { signal, onParams }, view) {
  const { route, common, rare, sheet } = view;
  /** @type {ReturnType<typeof view.read>} */
  let latest = null;
  const question = () => ({
    source: sourcesOf(param("source")),
    ...Object.fromEntries(["metric", ...view.passedOn].map((name) => [name, param(name)])),
  });
  const runs = runPicker("Runs", signal, (source) => setParams({ source, path: null }));
  const metric = metricPicker();
  const download = downloadMenu(view.formats, () => ({
    name: view.fileName,
    path: route,
    query: { ...question(), metric: param("metric") || latest?.metric },
  }));
  const panel = runsPanel(signal);
  panel.body.append(sheet.element);
  const controls = [runs, metric, ...common].map(({ element }) => element);
  root.append(el("div", { class: "toolbar" }, controls, spacer(), rare.button, download), rare.element, panel.element);

  onParams(() => {
    runs.show(param("source"));
    for (const control of [metric, ...common, rare]) control.show();
    const query = question();
    download.hidden = query.source.length === 0;
    if (download.hidden) return panel.loadIfNew([], "jobs", jobNames, invite);
    panel.loadIfNew(query.source, query, ask, show);
    if (latest) sheet.show(latest.shown);
  });

  /**
   * @param {AbortSignal} asking
   * @param {string} version
   */
  async function ask(asking, version) {
    const answer = view.read(await getJson(route, { ...question(), top: view.top }, asking));
    if (answer) await metric.list(answer.firstRun, version, asking);
    return answer;
  }

  /** @param {ReturnType<typeof view.read>} answer */
  function show(answer) {
    latest = answer;
    if (!answer) return emptyState("No path is left", "Lower the least share, or choose another metric.");
    metric.show(answer.metric);
    return sheet.show(answer.shown);
  }

  /** @param {string[]} jobs */
  function invite(jobs) {
    const state = emptyState(...view.invitation);
    state.append(el("div", { class: "suggestions" }, familiesOf(jobs).slice(0, MOST_SUGGESTIONS).map(suggestion)));
    return state;
  }
}

/** @param {import("./job-families.js").Family} family */
function suggestion({ label, source, size }) {
  return el(
    "button",
    { type: "button", class: "clip", onclick: () => setParams({ source }) },
    `${label} (${size} jobs)`,
  );
}

// What changed from some runs to others.

import { getJson } from "../core/api.js";
import { el, spacer } from "../core/dom.js";
import { columnName } from "../core/metrics.js";
import { param, setParams } from "../core/router.js";
import { stretchQuery } from "../core/stretch.js";
import { paramBox } from "../widgets/bound.js";
import { downloadMenu, REPORT_FORMATS } from "../widgets/download.js";
import { metricPicker, reduceChoice, runPicker, sourcesOf } from "../widgets/runs.js";
import { runsPanel } from "../widgets/runs-panel.js";
import { emptyState } from "../widgets/states.js";
import { stretchControl } from "../widgets/stretch-control.js";
import { Comparison } from "./comparison.js";
import { diffSheet } from "./sheet.js";

/**
 * @param {HTMLElement} root
 * @param {import("../shell/views.js").Context} context
 */
export function mount(root, { signal, onParams }) {
  const before = runPicker("Base", signal, (base) => setParams({ base }));
  const after = runPicker("New", signal, (name) => setParams({ new: name }));
  const onclick = () => setParams({ base: param("new"), new: param("base") });
  const swap = el("button", { type: "button", "aria-label": "Swap", title: "Swap the sides", onclick }, "⇄");
  const metric = metricPicker();
  const [reduce, stretch] = [reduceChoice(), stretchControl()];
  const gate = paramBox("Fail above, %", "fail-above", { placeholder: "none", size: 4, inputmode: "decimal" });
  const download = downloadMenu(REPORT_FORMATS, () => ({ name: "diff", path: "diff", query: diffQuery() }));
  const sheet = diffSheet(signal);
  const panel = runsPanel(signal);
  panel.body.append(sheet.element);
  const controls = [before.element, swap, ...[after, metric, reduce, stretch, gate].map(({ element }) => element)];
  root.append(el("div", { class: "toolbar" }, controls, spacer(), download), panel.element);

  /** @type {Comparison | null} */
  let shown = null;

  /**
   * A caller's value is not the sum of its callees' maxima over ranks, or of their medians over runs. So the values
   * with callees are a diff of their own.
   *
   * @param {AbortSignal} asking
   * @param {string} version
   */
  async function ask(asking, version) {
    const query = diffQuery();
    /** @type {import("./comparison.js").Diff} */
    const diff = await getJson("diff", query, asking);
    const metrics = await metric.list(diff.baseRuns[0].source, version, asking);
    const inclusive = columnName(metrics, diff.metric, "inclusive");
    if (!metrics.some(({ name, kind }) => name === inclusive && kind === "inclusive"))
      return new Comparison(diff, null);
    if (inclusive === diff.metric) return new Comparison(diff, diff);
    return new Comparison(diff, await getJson("diff", { ...query, metric: inclusive, "fail-above": null }, asking));
  }

  /** @param {Comparison} comparison */
  function show(comparison) {
    shown = comparison;
    metric.show(shown.diff.metric);
    sheet.show(shown);
  }

  onParams(() => {
    before.show(param("base"));
    after.show(param("new"));
    for (const control of [metric, reduce, stretch, gate]) control.show();
    const query = diffQuery();
    download.hidden = query.base.length === 0 || query.new.length === 0;
    if (download.hidden) return panel.rest(invitation());
    panel.loadIfNew([...query.base, ...query.new], query, ask, show);
    if (shown) sheet.show(shown);
  });
}

function diffQuery() {
  const [base, after] = [param("base"), param("new")].map(sourcesOf);
  const passedOn = Object.fromEntries(["metric", "reduce", "fail-above"].map((name) => [name, param(name)]));
  return { base, new: after, ...passedOn, ...stretchQuery() };
}

function invitation() {
  return emptyState(
    param("base")
      ? "Now choose the new run"
      : param("new")
        ? "Now choose the base"
        : "See what changed between two runs",
    "Each side is a job, or a pattern such as ",
    el("code", {}, "nightly-*"),
    ". Several runs are compared by their median, and changes within their spread are marked as noise.",
  );
}

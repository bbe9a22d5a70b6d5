// What changed from some runs to others.

import { getJson } from "../core/api.js";
import { el, spacer } from "../core/dom.js";
import { param, setParams } from "../core/router.js";
import { paramBox, paramChoice } from "../widgets/bound.js";
import { downloadMenu, REPORT_FORMATS } from "../widgets/download.js";
import { Panel } from "../widgets/panel.js";
import { jobNames, metricPicker, runPicker, sourcesOf } from "../widgets/runs.js";
import { emptyState } from "../widgets/states.js";
import { Comparison } from "./comparison.js";
import { diffSheet } from "./sheet.js";

/**
 * @param {HTMLElement} root
 * @param {import("../shell/views.js").Context} context
 */
export function mount(root, { signal, onParams }) {
  const jobs = jobNames(signal);
  const before = runPicker("Base", jobs, (base) => setParams({ base }));
  const after = runPicker("New", jobs, (name) => setParams({ new: name }));
  const onclick = () => setParams({ base: param("new"), new: param("base") });
  const swap = el("button", { type: "button", "aria-label": "Swap", title: "Swap the sides", onclick }, "⇄");
  const metric = metricPicker();
  const reduce = paramChoice("Ranks", "reduce", [
    ["", "Mean"],
    ["max", "Slowest"],
    ["sum", "Sum"],
  ]);
  const gate = paramBox("Fail above, %", "fail-above", { placeholder: "none", size: 4, inputmode: "decimal" });
  const download = downloadMenu(REPORT_FORMATS, () => ({ name: "diff", path: "diff", query: diffQuery() }));
  const sheet = diffSheet(signal);
  const panel = new Panel(signal);
  panel.body.append(sheet.element);
  const controls = [before.element, swap, ...[after, metric, reduce, gate].map(({ element }) => element)];
  root.append(el("div", { class: "toolbar" }, controls, spacer(), download), panel.element);

  /** @type {Comparison | null} */
  let shown = null;

  /** @param {AbortSignal} asking */
  async function ask(asking) {
    /** @type {import("./comparison.js").Diff} */
    const diff = await getJson("diff", diffQuery(), asking);
    return { diff, metrics: await metric.list(diff.baseRuns[0].source, asking) };
  }

  /** @param {Awaited<ReturnType<typeof ask>>} answer */
  function show({ diff, metrics }) {
    metric.show(diff.metric);
    shown = new Comparison(
      diff,
      metrics.some(({ name, kind }) => name === diff.metric && kind === "inclusive"),
    );
    sheet.show(shown);
  }

  onParams(() => {
    before.show(param("base"));
    after.show(param("new"));
    reduce.show();
    gate.show();
    const query = diffQuery();
    if (param("metric") || !shown) metric.show(param("metric"));
    download.hidden = query.base.length === 0 || query.new.length === 0;
    if (download.hidden) return panel.rest(invitation());
    panel.loadIfNew(query, ask, show);
    if (shown) sheet.show(shown);
  });
}

function diffQuery() {
  const [base, after] = [param("base"), param("new")].map(sourcesOf);
  return { base, new: after, metric: param("metric"), reduce: param("reduce"), "fail-above": param("fail-above") };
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

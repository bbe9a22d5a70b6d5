import { el, fill, spacer } from "../core/dom.js";
import { counted, pathText, percentage, quantity, shortened } from "../core/format.js";
import { link, param, setParams } from "../core/router.js";
import { dropDown } from "../widgets/controls.js";
import { plainTable } from "../widgets/plain-table.js";
import { RecordTable } from "../widgets/record-table.js";
import { jobOf, pathCell, pathKey } from "../widgets/runs.js";
import { warningList } from "../widgets/states.js";
import { changeText, keysText, seriesName } from "./answer.js";
import { sparkline, trendChart } from "./chart.js";

/** @typedef {import("./answer.js").Series} Series */
/** @typedef {import("./answer.js").Trend} Trend */
/** @typedef {import("./answer.js").Group} Group */

const MOST_BADGES = 2;

/** @type {(series: Series) => string} */
const keyOf = ({ path, withCallees }) => pathKey([String(withCallees), ...path]);

/** @type {(unit: string) => import("../widgets/record-table.js").Column<Series>[]} */
const columns = (unit) => [
  {
    id: "path",
    title: "Path",
    text: true,
    cell: (series) => pathCell([...series.path.slice(0, -1), seriesName(series)]),
  },
  { id: "changes", title: "Changes", cell: ({ changes }) => changes.slice(-MOST_BADGES).map(changeBadge) },
  { id: "course", title: "Over the runs", cell: sparkline },
  { id: "latest", title: "Latest", cell: ({ values }) => quantity(values.at(-1), unit) },
  { id: "share", title: "Share", cell: ({ sharePercent }) => percentage(sharePercent) },
];

/**
 * The paths, those that changed first, and the course and changes of the selected one.
 *
 * @param {AbortSignal} signal
 */
export function trendSheet(signal) {
  /** @type {RecordTable<Series>} */
  const table = new RecordTable("Paths over the runs", {
    key: keyOf,
    select: (path) => setParams({ path }, { replace: true }),
  });
  const groups = dropDown("Series", [], (series) => setParams({ series }));
  const chart = trendChart(signal);
  const [warnings, extent, name] = [warningList(), el("span", { class: "muted clip" }), el("h2", { class: "clip" })];
  const changes = el("div", { class: "listing trend-changes" });
  const key = el("span", { class: "legend" }, "● run  ○ outlier  ─ level");
  const header = el("header", {}, el("h2", {}, "Paths"), extent, spacer(), groups.element);
  const list = el("section", { class: "card" }, header, table.element);
  const course = el("section", { class: "card" }, el("header", {}, name, spacer(), key), chart.element, changes);
  return {
    element: el("div", { class: "sheet" }, warnings.element, el("div", { class: "split trend" }, list, course)),
    /** @param {Trend} trend with at least one group, each with a series */
    show(trend) {
      const group = trend.groups.find(({ keys }) => keysText(keys) === param("series")) ?? trend.groups[0];
      const series =
        group.series.find((one) => keyOf(one) === param("path")) ??
        group.series.find(({ path, changes }) => path.length > 0 && changes.length > 0) ??
        group.series[0];
      warnings.show(remarks(trend, group));
      groups.show(
        keysText(group.keys),
        trend.groups.map(({ keys }) => [keysText(keys), keysText(keys)]),
      );
      groups.element.hidden = trend.groups.length < 2;
      extent.textContent = extent.title = `${counted(group.runs.length, "run")} by ${trend.order}`;
      table.show(columns(trend.unit), group.series, { sort: "", selected: keyOf(series) });
      name.textContent = shortened(seriesName(series));
      name.title = pathText(series.path, 600);
      fill(changes, changeTable(series, group, trend));
      chart.show({ runs: group.runs, series, unit: trend.unit });
    },
  };
}

/**
 * @param {Trend} trend
 * @param {Group} group
 */
function remarks({ warnings }, { runs, sharedSteps, series, pathCount }) {
  const listed = series.filter(({ path }) => path.length > 0).length;
  return [
    ...warnings,
    ...sharedSteps.map((run) => `most paths step together at ${runs[run].at}`),
    ...(listed < pathCount
      ? [`these are the first ${listed} of ${counted(pathCount, "path")}; a download has all`]
      : []),
  ];
}

/** @param {import("./answer.js").Change} change */
function changeBadge(change) {
  const kind = !change.confirmed ? "" : change.after > change.before ? "warning" : "good";
  const title = !change.confirmed && "Fewer than three runs lie on one side of it";
  return el("span", { class: `badge ${kind}`, title }, changeText(change), !change.confirmed && ", unconfirmed");
}

/**
 * @param {Series} series
 * @param {Group} group
 * @param {Trend} trend
 */
function changeTable({ changes }, { runs }, { unit }) {
  if (changes.length === 0) return el("p", { class: "padded muted" }, "No change stands out from its noise.");
  const rows = changes.map((change) => {
    const { source, at, changedKeys, parameters } = runs[change.run];
    const sides = [
      runs[Math.max(0, change.run - 1)].source,
      change.kind === "drift" ? runs[runs.length - 1].source : source,
    ];
    const [base, after] = sides.map(jobOf);
    const href = link("diff", { base, new: after, metric: param("metric"), reduce: param("reduce") });
    const keys = Object.entries(changedKeys).map(
      ([key, was]) => `${key}: ${was || "none"} → ${parameters[key] ?? "changed"}`,
    );
    return el(
      "tr",
      {},
      el("td", {}, changeBadge(change)),
      el(
        "td",
        { class: "wrap" },
        el("a", { href: link("profile", {}, jobOf(source)) }, at),
        el("div", { class: "muted" }, shortened(keys.join(", "))),
      ),
      el("td", { class: "number" }, `${quantity(change.before, unit)} → ${quantity(change.after, unit)}`),
      el("td", { class: "number" }, el("a", { href, title: `${base} with ${after}` }, "Compare")),
    );
  });
  return plainTable(["Change", "From the run", "Level", ""], rows, ["Level"]);
}

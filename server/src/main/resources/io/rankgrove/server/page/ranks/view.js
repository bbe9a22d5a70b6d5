// The heat map of a job's call paths against its ranks.

import { getJson, jobPath } from "../core/api.js";
import { d3 } from "../core/d3.js";
import { el, fill, spacer } from "../core/dom.js";
import { counted, quantity } from "../core/format.js";
import { baseName, columnName, metricOptions } from "../core/metrics.js";
import { param, setParams } from "../core/router.js";
import { diverging, sequential } from "../core/scales.js";
import { stretchQuery } from "../core/stretch.js";
import { formSwitch } from "../widgets/bound.js";
import { dropDown, legend, segmented } from "../widgets/controls.js";
import { downloadMenu, REPORT_FORMATS } from "../widgets/download.js";
import { Panel } from "../widgets/panel.js";
import { emptyState, noPathsYet, warningList } from "../widgets/states.js";
import { againstMean, HeatMap } from "./heat-map.js";
import { RankSide } from "./side.js";

/** @type {import("../widgets/controls.js").Options} */
const ORDERS = [
  ["", "Saving from balance"],
  ["mean", "Mean"],
  ["max", "Maximum"],
  ["imbalance", "Max/mean"],
  ["outliers", "Outliers"],
];
const DEFAULT_TOP = "25";
const FEWEST_RANKS = 32;
const ZOOM_FACTOR = 16;

/**
 * @param {HTMLElement} root
 * @param {import("../shell/views.js").JobContext} context
 */
export function mount(root, context) {
  const { job, signal, onParams, onData } = context;
  /** @type {import("../tree/profile.js").ColumnHead[] | null} */
  let columns = null;
  /** @type {import("./answers.js").Ranks | null} */
  let answer = null;
  const panel = new Panel(signal);
  const side = new RankSide(context);
  const map = new HeatMap({ signal, select: (node) => setParams({ node }, { replace: true }), zoom });
  const metric = dropDown("Metric", [], (metric) => setParams({ metric }));
  const form = formSwitch("exclusive");
  const order = dropDown("Order", ORDERS, (sort) => setParams({ sort }));
  const top = dropDown(
    "Paths",
    ["10", DEFAULT_TOP, "50", "100", "200"].map((n) => [n, n]),
    (top) => setParams({ top }),
  );
  const scale = segmented(
    "Colour",
    [
      ["", "Against the mean"],
      ["value", "Value"],
    ],
    (color) => setParams({ color }),
  );
  const download = downloadMenu(REPORT_FORMATS, (format) => ({
    name: `${job}-ranks`,
    path: jobPath(job, "ranks"),
    query: { ...question(), metric: answer?.metric, grid: format !== "table" },
  }));
  const zoomOut = el("button", { type: "button", onclick: () => zoom(null) }, "All ranks");
  const [caption, key, warnings] = [el("span", { class: "muted clip" }), el("span", { class: "row" }), warningList()];
  const header = el("header", {}, el("h2", {}, "Heat map"), caption, spacer(), zoomOut, key, scale.element);
  fill(panel.body, warnings.element, el("section", { class: "card" }, header, map.element));
  root.append(
    el("div", { class: "toolbar" }, metric.element, form.element, order.element, top.element, spacer(), download),
    el("div", { class: "with-side" }, panel.element, side.element),
  );

  onParams(() => {
    form.show();
    order.show(param("sort"));
    top.show(param("top") || DEFAULT_TOP);
    scale.show(param("color"));
    panel.loadIfNew([param("metric"), chosenForm(), question()], ask, show, () => void side.rest());
    draw();
  });
  onData(() => {
    panel.refresh();
    side.refresh();
  });

  /** @param {AbortSignal} asking */
  async function ask(asking) {
    /** @type {(query: Record<string, string | number | boolean>) => Promise<import("./answers.js").Ranks>} */
    const ranks = (query) => getJson(jobPath(job, "ranks"), query, asking);
    // Listing the columns reads the whole job, which the default column need not wait for.
    const listing = columns ? null : listColumns();
    let name = "";
    if (param("metric") || param("form")) {
      await listing;
      name = columnName(columns ?? [], param("metric") || (answer ?? (await ranks({ top: 1 }))).metric, chosenForm());
    }
    return ranks({ ...question(), metric: name, grid: true });
  }

  /** Whatever fails here fails for the heat map too, which says so. */
  async function listColumns() {
    columns = await getJson(jobPath(job, "frame"), { "list-metrics": true }, signal).catch(() => null);
    draw();
  }

  /** @param {import("./answers.js").Ranks} latest */
  function show(latest) {
    answer = latest;
    draw();
    if (latest.reduced)
      return emptyState("No values by rank", "The profiler kept only the minimum, mean and maximum over the ranks.");
    return latest.rows.length === 0 ? noPathsYet() : undefined;
  }

  function draw() {
    if (!answer || signal.aborted) return;
    const { rows, unit, pathCount } = answer;
    const most = d3.max(rows, ({ max }) => max) || 1;
    const { from, to, zoomed } = rankRange(answer);
    const byValue = param("color") === "value";
    /** @type {import("./heat-map.js").Grid["color"]} */
    const color = byValue ? (value) => sequential(value / most) : againstMean;
    map.show({ answer, selected: param("node"), from, to, zoomed, color });
    metric.show(baseName(answer.metric), metricOptions(columns ?? []));
    caption.textContent = `${rows.length} of ${counted(pathCount, "path")}`;
    zoomOut.hidden = !zoomed;
    fill(key, byValue ? legend(sequential, "0", quantity(most, unit)) : legend(diverging, "−50%", "+50%"));
    warnings.show(context.ownWarnings(answer.warnings));
    side.show({
      column: answer.metric,
      exclusive: chosenForm() === "exclusive" ? answer.metric : columnName(columns ?? [], answer.metric, "exclusive"),
    });
  }

  /** @param {number | null} rank */
  function zoom(rank) {
    if (!answer) return;
    const {
      from,
      to,
      whole: [low, high],
    } = rankRange(answer);
    const size = Math.max(FEWEST_RANKS, Math.ceil((to - from) / ZOOM_FACTOR));
    const first = Math.max(low, Math.min((rank ?? 0) - Math.floor(size / 2), high - size));
    setParams({ ranks: rank === null || size >= high - low ? null : `${first}-${first + size - 1}` });
  }
}

/** All but the metric, whose column is not known from the address alone. */
function question() {
  return { sort: param("sort"), top: param("top") || DEFAULT_TOP, ...stretchQuery() };
}

function chosenForm() {
  return param("form") || "exclusive";
}

/**
 * The first rank shown, and one past the last. Ranks without data at either end take no room.
 *
 * @param {import("./answers.js").Ranks} answer
 */
function rankRange({ places, rankCount }) {
  const [first, last] = param("ranks").split("-").map(Number);
  const whole = [places[0]?.rank ?? 0, (places.at(-1)?.rank ?? 0) + 1];
  const zoomed = first <= last && last < rankCount;
  const [from, to] = zoomed ? [first, last + 1] : whole;
  return { from, to, zoomed, whole };
}

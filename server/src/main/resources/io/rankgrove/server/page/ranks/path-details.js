import { getJson, jobPath } from "../core/api.js";
import { el, patch, spacer } from "../core/dom.js";
import { counted, pathText, quantity, ratio, shortened } from "../core/format.js";
import { currentRoute, link, param, setParams } from "../core/router.js";
import { setStretchMs, stretchQuery, stretchText } from "../core/stretch.js";
import { BarChart } from "../widgets/bar-chart.js";
import { Panel } from "../widgets/panel.js";
import { emptyState, loadingState, sentence } from "../widgets/states.js";
import { courseBars, histogramBars, rankBars } from "./path-charts.js";

/** One call path: its value on every rank, a histogram, the outliers, and its course over time. */
export class PathDetails {
  #job;
  #ranks;
  #history;
  /** @type {import("./answers.js").Ranks | null} */
  #answer = null;
  /** @type {import("./answers.js").History["points"]} */
  #points = [];

  #title = el("h2", { class: "clip" });
  #summary = el("div", { class: "stack" });
  #outliers = el("div", { class: "outliers" });
  #byRank;
  #histogram;
  #course;
  #charts;

  /**
   * @param {string} job
   * @param {AbortSignal} signal
   */
  constructor(job, signal) {
    this.#job = job;
    this.#ranks = new Panel(signal);
    this.#history = new Panel(signal);
    this.#byRank = new BarChart("Value on every rank", signal, (bar) => {
      location.hash = this.#rankLink(this.#answer?.values?.[bar].rank ?? 0);
    });
    this.#histogram = new BarChart("Histogram over ranks", signal);
    this.#course = new BarChart("Course over time", signal, (first, last) => {
      setStretchMs(this.#points[first].startMs, this.#points[last].endMs);
    });
    this.#charts = el(
      "div",
      { class: "stack" },
      figure("On every rank", "dashed: the mean", this.#byRank.element, this.#outliers),
      figure("Histogram", "", this.#histogram.element),
    );
    this.#ranks.body.append(el("div", { class: "stack" }, this.#summary, this.#charts));
    this.#history.body.append(figure("Over time, all ranks and threads", "drag to narrow", this.#course.element));
    const close = el(
      "button",
      { type: "button", class: "quiet", "aria-label": "Drop the selection", onclick: () => setParams({ node: null }) },
      "✕",
    );
    this.element = el(
      "section",
      { class: "card path-details", "aria-label": "Selected path" },
      el("header", {}, this.#title, spacer(), close),
      el("div", { class: "stack padded" }, this.#ranks.element, this.#history.element),
    );
  }

  /**
   * @param {string} path its id
   * @param {string} metric
   */
  show(path, metric) {
    const query = { path, metric, thread: param("thread"), ...stretchQuery() };
    this.#ranks.loadIfNew(
      query,
      (signal) => getJson(jobPath(this.#job, "ranks"), query, signal),
      (answer) => this.#showRanks(answer, { path, metric }),
      (error) => this.#explain(error),
    );
    this.#drawRanks();
  }

  refresh() {
    this.#ranks.refresh();
    this.#history.refresh();
  }

  rest() {
    this.#answer = null;
    this.#title.textContent = "Selected path";
    this.#ranks.rest(loadingState());
    this.#history.rest(el("div"));
  }

  /**
   * @param {import("./answers.js").Ranks} answer
   * @param {{path: string, metric: string}} query
   */
  #showRanks(answer, query) {
    this.#answer = answer;
    this.#drawRanks();
    this.#history.loadIfNew(
      query,
      (signal) => getJson(jobPath(this.#job, "history"), query, signal),
      (/** @type {import("./answers.js").History} */ history) => {
        this.#points = history.points;
        this.#course.show(courseBars(history));
      },
      (error) =>
        error.status === 400 ? el("p", { class: "muted wrap" }, `No course over time. ${sentence(error)}`) : undefined,
    );
  }

  #drawRanks() {
    const answer = this.#answer;
    if (!answer) return;
    const [row] = answer.rows;
    const { unit, values = [] } = answer;
    /** @type {(name: string, value: string, rank?: number) => HTMLElement} */
    const tile = (name, value, rank) =>
      el("div", {}, el("dt", {}, name, rank !== undefined && `, rank ${rank}`), el("dd", {}, value));
    this.#title.textContent = shortened(row.path[row.path.length - 1]);
    patch(this.#summary, [
      el(
        "p",
        { class: "muted wrap" },
        row.path.length > 1 && [pathText(row.path, 160), el("br")],
        `${shortened(answer.metric, 60)} on ${counted(row.ranks, "rank")}, `,
        param("thread") && `thread ${param("thread")}, `,
        stretchText(),
        param("query") && `, as recorded: without the query${param("squash") ? " and Squash" : ""}`,
        row.sampled && "; its time comes from samples",
      ),
      el(
        "dl",
        { class: "tiles" },
        tile("Mean", quantity(row.mean, unit)),
        tile("Min", quantity(row.min, unit), row.minRank),
        tile("Max", quantity(row.max, unit), row.maxRank),
        tile("Median", quantity(row.median, unit)),
        tile("Deviation", quantity(row.stddev, unit)),
        tile("Max/mean", ratio(row.imbalance)),
      ),
    ]);
    const { outliers = [], outlierCount = 0 } = row;
    patch(this.#outliers, [
      el("span", { class: "muted" }, outlierCount === 0 ? "No outliers" : "Outliers"),
      ...outliers.map((rank) =>
        el(
          "a",
          {
            class: "badge warning",
            href: this.#rankLink(rank),
            "aria-current": String(rank) === param("rank") && "true",
          },
          `rank ${rank}`,
        ),
      ),
      outlierCount > outliers.length && el("span", { class: "muted" }, `and ${outlierCount - outliers.length} more`),
    ]);
    this.#charts.hidden = values.length < 2;
    this.#byRank.show(rankBars(answer));
    this.#histogram.show(histogramBars(answer));
  }

  /** @param {import("../core/api.js").ApiError} error */
  #explain(error) {
    this.#answer = null;
    this.#title.textContent = "Selected path";
    this.#history.rest(el("div"));
    return error.status === 400 ? emptyState("No values by rank", sentence(error)) : undefined;
  }

  /** @param {number} rank */
  #rankLink(rank) {
    const { view, params } = currentRoute();
    const kept =
      view === "profile"
        ? Object.fromEntries(params)
        : { metric: param("metric"), node: param("node"), form: param("form") || "exclusive", ...stretchQuery() };
    return link("profile", { ...kept, rank, across: null }, this.#job);
  }
}

/**
 * @param {string} title
 * @param {string} hint
 * @param {...HTMLElement} content
 */
function figure(title, hint, ...content) {
  return el(
    "figure",
    {},
    el("figcaption", { class: "row" }, el("h3", {}, title), spacer(), el("span", { class: "muted" }, hint)),
    content,
  );
}

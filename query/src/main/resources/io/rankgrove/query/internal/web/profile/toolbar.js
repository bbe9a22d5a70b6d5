import { el } from "../core/dom.js";
import { FORMS } from "../core/metrics.js";
import { param, setParams } from "../core/router.js";
import { dropDown, field, segmented, textBox } from "../widgets/controls.js";
import { hasStretch } from "./question.js";

const BETWEEN = "between";

/** @type {import("../widgets/controls.js").Options} */
const STATISTICS = [
  ["", "Total"],
  ["mean", "Mean"],
  ["median", "Median"],
  ["min", "Minimum"],
  ["max", "Maximum"],
];

/** @type {import("../widgets/controls.js").Options} */
const STRETCHES = [
  ["", "Whole run"],
  ["10s", "Last 10 s"],
  ["1m", "Last minute"],
  ["5m", "Last 5 min"],
  ["30m", "Last 30 min"],
  ["6h", "Last 6 h"],
  [BETWEEN, "Between…"],
];

/**
 * Chooses the numbers that the profile shows.
 *
 * @param {HTMLElement} download
 */
export function toolbar(download) {
  const metric = dropDown("Metric", [], (metric) => setParams({ metric }));
  const form = segmented("Form", FORMS, (form) => setParams({ form: form === "inclusive" ? null : form }));
  const across = dropDown("Ranks", STATISTICS, (across) => setParams({ across, rank: null }));
  const whole = { type: "number", min: 0, placeholder: "all", class: "short" };
  const rank = textBox(whole, (rank) => setParams({ rank, across: null }));
  const thread = textBox(whole, (thread) => setParams({ thread }));
  const stretch = dropDown("Time", STRETCHES, (choice) =>
    setParams({ since: choice === BETWEEN ? "start+0s" : choice, until: null }),
  );
  const moment = { class: "moment", title: "Such as 14:30, 10m (before the newest data) or start+10m" };
  const since = textBox({ ...moment, placeholder: "the start" }, (since) => setParams({ since }));
  const until = textBox({ ...moment, placeholder: "now" }, (until) => setParams({ until }));
  const between = el("span", { class: "row" }, field("From", since.element), field("to", until.element));
  const byRank = [across.element, field("Rank", rank.element)];
  return {
    element: el(
      "div",
      { class: "toolbar" },
      metric.element,
      form.element,
      byRank,
      field("Thread", thread.element),
      stretch.element,
      between,
      el("span", { class: "spacer" }),
      download,
    ),
    showMetrics: metric.show,
    showParams() {
      form.show(param("form") || "inclusive");
      across.show(param("across"));
      rank.show(param("rank"));
      thread.show(param("thread"));
      since.show(param("since"));
      until.show(param("until"));
      between.hidden = !param("until") && STRETCHES.some(([value]) => value === param("since"));
      stretch.show(between.hidden ? param("since") : BETWEEN);
      // A history is summed over ranks.
      for (const control of byRank) control.hidden = hasStretch();
    },
  };
}

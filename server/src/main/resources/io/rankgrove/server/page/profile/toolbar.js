import { el, spacer } from "../core/dom.js";
import { param, setParams } from "../core/router.js";
import { formSwitch, STRETCHES } from "../widgets/bound.js";
import { dropDown, field, textBox } from "../widgets/controls.js";

const BETWEEN = "between";

/** @type {import("../widgets/controls.js").Options} */
const STATISTICS = [
  ["", "Total"],
  ["mean", "Mean"],
  ["median", "Median"],
  ["min", "Minimum"],
  ["max", "Maximum"],
];

/**
 * Chooses the numbers that the profile shows.
 *
 * @param {HTMLElement} download
 */
export function toolbar(download) {
  const metric = dropDown("Metric", [], (metric) => setParams({ metric }));
  const form = formSwitch("inclusive");
  const across = dropDown("Ranks", STATISTICS, (across) => setParams({ across, rank: null }));
  const whole = { type: "number", min: 0, placeholder: "all", class: "short" };
  const rank = textBox(whole, (rank) => setParams({ rank, across: null }));
  const thread = textBox(whole, (thread) => setParams({ thread }));
  const stretch = dropDown("Time", [...STRETCHES, [BETWEEN, "Between…"]], (choice) =>
    setParams({ since: choice === BETWEEN ? "start+0s" : choice, until: null }),
  );
  const moment = { class: "moment", title: "Such as 14:30, 10m (before the newest data) or start+10m" };
  const since = textBox({ ...moment, placeholder: "the start" }, (since) => setParams({ since }));
  const until = textBox({ ...moment, placeholder: "now" }, (until) => setParams({ until }));
  const between = el("span", { class: "row" }, field("From", since.element), field("to", until.element));
  return {
    element: el(
      "div",
      { class: "toolbar" },
      metric.element,
      form.element,
      across.element,
      field("Rank", rank.element),
      field("Thread", thread.element),
      stretch.element,
      between,
      spacer(),
      download,
    ),
    showMetrics: metric.show,
    showParams() {
      form.show();
      across.show(param("across"));
      rank.show(param("rank"));
      thread.show(param("thread"));
      since.show(param("since"));
      until.show(param("until"));
      between.hidden = !param("until") && STRETCHES.some(([value]) => value === param("since"));
      stretch.show(between.hidden ? param("since") : BETWEEN);
    },
  };
}

import { el, spacer } from "../core/dom.js";
import { param, setParams } from "../core/router.js";
import { formSwitch } from "../widgets/bound.js";
import { dropDown, field, textBox } from "../widgets/controls.js";
import { shapeSwitches } from "./shape-switches.js";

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
  const shape = shapeSwitches();
  return {
    element: el(
      "div",
      { class: "toolbar" },
      metric.element,
      form.element,
      across.element,
      field("Rank", rank.element),
      field("Thread", thread.element),
      shape.elements,
      spacer(),
      download,
    ),
    showMetrics: metric.show,
    showProfile: shape.showProfile,
    showParams() {
      form.show();
      form.element.hidden = Boolean(param("callers"));
      across.show(param("across"));
      rank.show(param("rank"));
      thread.show(param("thread"));
      shape.show();
    },
  };
}

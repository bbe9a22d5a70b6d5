// What a job's exported file shows of its ranks, from the answers that it has embedded.

import { el, spacer } from "../core/dom.js";
import { counted, learnUnits } from "../core/format.js";
import { param, setParams } from "../core/router.js";
import { diverging } from "../core/scales.js";
import { againstMean, HeatMap } from "../ranks/heat-map.js";
import { LoadMap, loadLegend } from "../ranks/load-map.js";
import { verdictView } from "../ranks/verdict.js";
import { legend } from "../widgets/controls.js";
import { notice } from "../widgets/states.js";

/** @typedef {import("../ranks/answers.js").Ranks} Ranks */

/**
 * @template Answer
 * @typedef {Answer | {refused: string}} Report
 */

/**
 * The verdict, beside the ranks over time.
 *
 * @param {Report<Ranks>} ranks
 * @param {Report<import("../ranks/answers.js").WhereNow>} whereNow
 * @param {Report<import("../ranks/answers.js").Loads>} loads
 */
export function headline(ranks, whereNow, loads) {
  if ("refused" in ranks) return el("div", { class: "headline" }, notice(`no verdict: ${ranks.refused}`));
  learnUnits(ranks);
  const verdict = verdictView(
    { ranks, whereNow: "refused" in whereNow ? null : whereNow },
    { choosePath: (node) => setParams({ node, form: "exclusive", zoom: null }) },
  );
  return el(
    "div",
    { class: "headline" },
    el("section", { class: "headline-verdict", "aria-label": "Verdict" }, verdict),
    !("refused" in loads) && loads.windows.length > 0 && overTime(loads, ranks),
  );
}

/**
 * The paths against the ranks, or null if there is nothing to compare.
 *
 * @param {Report<Ranks>} answer
 * @param {AbortSignal} signal
 */
export function pathsByRank(answer, signal) {
  if ("refused" in answer || answer.reduced || answer.places.length < 2 || answer.rows.length === 0) return null;
  const map = new HeatMap({ signal, select: (node) => setParams({ node }, { replace: true }), zoom() {} });
  const caption = `${answer.metric}, in ${answer.rows.length} of the job's ${counted(answer.pathCount, "path")}`;
  const header = el(
    "header",
    {},
    el("h2", {}, "Paths by rank"),
    el("span", { class: "muted clip" }, caption),
    spacer(),
    legend(diverging, "−50%", "+50% of the mean"),
  );
  const [from, to] = [answer.places[0].rank, answer.places[answer.places.length - 1].rank + 1];
  return {
    element: el("section", { class: "card paths-by-rank" }, header, map.element),
    show: () => map.show({ answer, selected: param("node"), from, to, zoomed: false, color: againstMean }),
  };
}

/**
 * @param {import("../ranks/answers.js").Loads} loads
 * @param {Ranks} ranks
 */
function overTime(loads, ranks) {
  const map = new LoadMap();
  map.show(loads);
  map.mark(ranks);
  return el(
    "section",
    { class: "card over-time" },
    el("header", {}, el("h2", {}, "Ranks over time"), spacer(), loadLegend()),
    el("div", { class: "panel" }, map.element),
  );
}

// Where each rank's time went.

import { el } from "../core/dom.js";
import { percent, quantity } from "../core/format.js";
import { figures } from "../widgets/runs.js";

/** @typedef {import("./answer.js").RankSummary} RankSummary */
/** @typedef {[id: string, title: string, hint: string, part: keyof RankSummary, whole: keyof RankSummary]} Share */

/** @type {Share[]} */
const SHARES = [
  ["idle", "Idle", "Observed time without work, waiting included", "idleNs", "observedNs"],
  ["compute", "Compute", "Of the observed time", "computeNs", "observedNs"],
  ["hidden", "Hidden", "Communication that overlaps compute, of all communication", "hiddenNs", "communicationNs"],
  [
    "exposed",
    "Exposed",
    "Communication that does not overlap compute, of all communication",
    "exposedNs",
    "communicationNs",
  ],
];

/** @type {import("../widgets/record-table.js").Column<RankSummary>[]} */
export const SUMMARY_COLUMNS = [
  { id: "rank", title: "Rank", cell: ({ rank }) => String(rank), order: ({ rank }) => rank },
  ...SHARES.map(([id, title, hint, part, whole]) => ({
    id,
    title,
    hint,
    cell: (/** @type {RankSummary} */ row) => [
      quantity(row[part], "ns"),
      el("span", { class: "share" }, wholePercent(row[part] / row[whole])),
    ],
    order: (/** @type {RankSummary} */ row) => row[part],
  })),
];

/** @param {RankSummary[]} summary */
export function meanFigures(summary) {
  const mean = (/** @type {keyof RankSummary} */ name) =>
    summary.reduce((sum, row) => sum + row[name], 0) / summary.length;
  return figures([
    ["Mean busy", percent(mean("busyNs") / mean("observedNs"))],
    ["Compute", percent(mean("computeNs") / mean("observedNs"))],
    ["Communication", percent(mean("communicationNs") / mean("observedNs"))],
    ["Of that hidden", percent(mean("hiddenNs") / mean("communicationNs"))],
  ]);
}

/** @param {number} share */
function wholePercent(share) {
  return Number.isFinite(share) ? `${Math.round(100 * share)}%` : "";
}

import { exactly, getJson } from "../core/api.js";
import { el, fill } from "../core/dom.js";
import { dateTime, shortened } from "../core/format.js";
import { Panel } from "../widgets/panel.js";
import { plainTable } from "../widgets/plain-table.js";
import { sentence } from "../widgets/states.js";

/** @typedef {{job: string, rank: number, reason: string, message: string, receivedMs: number}} Rejection */

const LISTED = 10;

/**
 * The latest records that were not merged. It stays hidden while there are none.
 *
 * @param {AbortSignal} signal
 */
export function rejectionsCard(signal) {
  const panel = new Panel(signal);
  const header = el(
    "header",
    {},
    el("h2", {}, "Rejected fragments"),
    el("span", { class: "muted" }, "the latest first"),
  );
  const element = el("section", { class: "card listing rejections", hidden: true }, header, panel.element);
  const show = (/** @type {{rejections: Rejection[]}} */ { rejections }) => {
    element.hidden = rejections.length === 0;
    fill(panel.body, plainTable(["Received", "Job", "Rank", "Reason", "What to do"], rejections.map(row)));
  };
  return {
    element,
    /**
     * Rejections outlive their jobs, so of a job's name only as many are listed as the job itself has counted.
     *
     * @param {number} count of rejections as the jobs' counters have it, which is cheaper to ask for
     * @param {import("../core/api.js").Job} [only] the only job to show
     */
    showIfChanged(count, only) {
      const query = only ? { job: exactly(only.job), last: Math.min(count, LISTED) } : { last: LISTED };
      /** @param {AbortSignal} asking */
      const ask = async (asking) => (query.last === 0 ? { rejections: [] } : getJson("rejections", query, asking));
      element.hidden &&= count === 0;
      panel.loadIfNew([count, query, only?.startedMs], ask, show);
    },
  };
}

/** @param {Rejection} rejection */
function row({ job, rank, reason, message, receivedMs }) {
  return el(
    "tr",
    {},
    el("td", { class: "muted clip" }, dateTime(receivedMs)),
    el("td", { class: "clip" }, shortened(job, 40) || "unknown"),
    el("td", {}, rank < 0 ? "unknown" : String(rank)),
    el("td", {}, el("span", { class: "badge danger" }, reason)),
    el("td", { class: "wrap whole-line" }, sentence(message)),
  );
}

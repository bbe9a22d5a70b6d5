// What is known of a job besides its numbers.

import { getJson, jobPath, poll } from "../core/api.js";
import { el, patch } from "../core/dom.js";
import { ago, dateTime, elapsed, number, rankList, shortened } from "../core/format.js";
import { link } from "../core/router.js";
import { failureText } from "../widgets/badges.js";
import { Panel } from "../widgets/panel.js";
import { plainTable } from "../widgets/plain-table.js";
import { factList } from "../widgets/tooltip.js";
import { alertsCard } from "./alerts.js";
import { rejectionsCard } from "./rejections.js";
import { runsCard } from "./runs.js";

/** @typedef {{rank: number, host: string, threads: number, lives: number, finished: boolean, updatedMs: number}} Progress */
/** @typedef {Progress & {failure: import("../core/api.js").Failure | null}} Rank */
/** @typedef {import("../core/api.js").Job & {ranks: Rank[]}} JobWithRanks */

const MOST_RANKS = 256;
const TICK_MS = 1000;

/**
 * @param {HTMLElement} root
 * @param {import("../shell/views.js").JobContext} context
 */
export function mount(root, { job, signal, status: latest, onData }) {
  const panel = new Panel(signal);
  const rejections = rejectionsCard(signal);
  const [facts, ranks] = [el("div", { class: "fact-cards" }), el("section", { class: "card rank-states" })];
  const runs = runsCard(() => latest().job, signal);
  /** @type {JobWithRanks | null} */
  let shown = null;
  panel.body.append(el("div", { class: "stack" }, alertsCard(signal, job), facts, runs, rejections.element, ranks));
  root.append(el("div", { class: "narrow" }, panel.element));
  panel.load(
    (asking) => Promise.all([getJson(jobPath(job), {}, asking), countPaths(job, asking)]),
    (/** @type {[JobWithRanks, number | null]} */ [status, pathCount]) => {
      patch(facts, factCards(status, pathCount));
      shown = status;
      patch(ranks, rankTable(job, status));
      rejections.showIfChanged(status.counters.rejected, status);
    },
  );
  onData(() => panel.refresh());
  // A job without news still ages.
  const age = async () => {
    const { updatedMs, ageMs } = latest();
    if (shown?.updatedMs === updatedMs && ageMs > shown.ageMs) patch(ranks, rankTable(job, { ...shown, ageMs }));
  };
  poll(age, TICK_MS, signal);
}

/**
 * @param {string} job
 * @param {AbortSignal} signal
 * @returns {Promise<number | null>} null for a job that has no metric yet
 */
function countPaths(job, signal) {
  return getJson(jobPath(job, "ranks"), { top: 1, fields: "id" }, signal).then(
    ({ pathCount }) => pathCount,
    () => null,
  );
}

/**
 * @param {JobWithRanks} job
 * @param {number | null} pathCount
 */
function factCards(job, pathCount) {
  /** @type {(title: string, facts: import("../widgets/tooltip.js").Facts) => HTMLElement} */
  const card = (title, facts) =>
    el(
      "section",
      { class: "card" },
      el("header", {}, el("h2", {}, title)),
      el("div", { class: "padded" }, facts.length > 0 ? factList(facts) : el("p", { class: "muted" }, "None")),
    );
  const { received, applied, repeated, rejected } = job.counters;
  return [
    card("Run", [
      ["Started", dateTime(job.startedMs)],
      ["Ran", elapsed(job.durationMs)],
      ["Ranks", `${number(job.ranksSeen)} of ${job.rankCountKnown ? number(job.rankCount) : "?"}`],
      ["Missing ranks", rankList(job.missingRanks) || "none"],
      ["Threads", number(job.threadCount)],
      ["Hosts", number(job.hostCount || null)],
      ["Call-tree nodes", number(pathCount)],
    ]),
    card("Fragments", [
      ["Received", number(received)],
      ["Applied", number(applied)],
      ["Repeated", number(repeated)],
      ["Rejected", number(rejected)],
      ["Latest", dateTime(job.updatedMs)],
    ]),
    card("Parameters", Object.entries(job.parameters)),
    card("Metadata", Object.entries(job.metadata)),
  ];
}

/**
 * @param {string} job as the address names it
 * @param {JobWithRanks} status
 */
function rankTable(job, { ranks, updatedMs, ageMs }) {
  const many = ranks.length > MOST_RANKS;
  const listed = many
    ? ranks
        .toSorted((a, b) => Number(a.finished) - Number(b.finished) || a.updatedMs - b.updatedMs)
        .slice(0, MOST_RANKS)
    : ranks;
  const numeric = ["Threads", "Lives", "Updated"];
  const rows = listed.map((rank) =>
    el(
      "tr",
      {},
      el("td", {}, el("a", { href: link("profile", { rank: rank.rank }, job) }, `rank ${rank.rank}`)),
      el("td", { class: "clip" }, shortened(rank.host) || "–"),
      el("td", {}, rank.failure ? `failed: ${failureText(rank.failure)}` : rank.finished ? "finished" : "not finished"),
      [number(rank.threads), number(rank.lives), ago(ageMs + updatedMs - rank.updatedMs)].map((text) =>
        el("td", { class: "number" }, text),
      ),
    ),
  );
  return [
    el(
      "header",
      {},
      el("h2", {}, "Ranks"),
      many && el("span", { class: "muted" }, `the ${MOST_RANKS} that have been quiet longest, unfinished ones first`),
    ),
    plainTable(["Rank", "Host", "State", ...numeric], rows, numeric),
  ];
}

// The runs of one name.

import { exactly, getJson, poll } from "../core/api.js";
import { el, patch, spacer } from "../core/dom.js";
import { counted, dateTime, elapsed, number } from "../core/format.js";
import { link } from "../core/router.js";
import { failureBadge, parameterBadges, stateBadge } from "../widgets/badges.js";
import { Panel } from "../widgets/panel.js";
import { plainTable } from "../widgets/plain-table.js";

/** @typedef {import("../core/api.js").Job} Job */

const LISTED = 8;
const POLL_MS = 5000;

/** @param {string} job NAME or NAME@RUN */
export function nameOf(job) {
  return job.split("@")[0];
}

/**
 * @param {string} job
 * @param {number} [limit]
 * @param {AbortSignal} [signal]
 * @returns {Promise<import("../core/api.js").Listing>} the latest first
 */
function runsOf(job, limit, signal) {
  return getJson("jobs", { job: `${nameOf(job)}@*`, sort: "started", reverse: true, limit }, signal);
}

/**
 * @param {string} earlier
 * @param {string} later
 */
function comparison(earlier, later) {
  return link("diff", { base: exactly(earlier), new: exactly(later) });
}

/** @param {string} job */
export async function compareWithPrevious(job) {
  const names = (await runsOf(job)).jobs.map((run) => run.job);
  const previous = names.includes(job) && names[names.indexOf(job) + 1];
  if (!previous) throw new Error(`the server has no run of ${nameOf(job)} before ${job}`);
  location.assign(comparison(previous, job));
}

/**
 * The latest runs of a job's name, kept up to date. It stays hidden while there is only one.
 *
 * @param {() => string} current the whole name of the run on the screen
 * @param {AbortSignal} signal
 */
export function runsCard(current, signal) {
  const name = nameOf(current());
  const panel = new Panel(signal);
  const all = el("a", { href: link("jobs", { name }) });
  const trend = el("a", { href: link("trend", { source: name }) }, "Trend");
  const header = el("header", {}, el("h2", {}, "Runs of this name"), spacer(), all, "·", trend);
  const element = el("section", { class: "card listing runs-of-name", hidden: true }, header, panel.element);
  const numeric = ["Ranks", "Started", "Ran"];
  panel.load(
    (asking) => runsOf(name, LISTED + 1, asking),
    ({ jobs, total }) => {
      element.hidden = total < 2;
      all.textContent = `All ${counted(total, "run")}`;
      const rows = jobs.slice(0, LISTED).map((run, i) => row(run, jobs[i + 1], run.job === current()));
      patch(panel.body, [plainTable(["Run", "State", ...numeric, "Parameters", ""], rows, numeric)]);
    },
  );
  setTimeout(() => poll(async () => panel.refresh(), POLL_MS, signal), POLL_MS);
  return element;
}

/**
 * @param {Job} run
 * @param {Job | undefined} previous
 * @param {boolean} isShown
 */
function row(run, previous, isShown) {
  return el(
    "tr",
    { "aria-selected": String(isShown) },
    el("td", { class: "clip whole-line" }, el("a", { href: link("details", {}, exactly(run.job)) }, run.job)),
    el("td", {}, stateBadge(run), failureBadge(run)),
    el("td", { class: "number optional" }, number(run.ranksSeen)),
    [dateTime(run.startedMs), elapsed(run.durationMs)].map((text) => el("td", { class: "number" }, text)),
    el("td", {}, parameterBadges(run.parameters)),
    el(
      "td",
      { class: "number" },
      previous && el("a", { href: comparison(previous.job, run.job) }, "Compare with the previous run"),
    ),
  );
}

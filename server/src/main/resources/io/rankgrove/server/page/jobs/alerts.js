import { getJson, poll } from "../core/api.js";
import { el, patch } from "../core/dom.js";
import { dateTime, duration, shortened } from "../core/format.js";
import { link } from "../core/router.js";
import { Panel } from "../widgets/panel.js";
import { plainTable } from "../widgets/plain-table.js";
import { sentence } from "../widgets/states.js";

/** @typedef {{job: string, kind: string, path: string[], sinceMs: number, untilMs: number | null, message: string}} Alert */

const LISTED = 10;
const POLL_MS = 2000;

/**
 * The latest alerts, kept up to date. It stays hidden while there are none.
 *
 * @param {AbortSignal} signal
 * @param {string} [job] the only job to show, as the address names it
 */
export function alertsCard(signal, job) {
  const panel = new Panel(signal);
  const header = el("header", {}, el("h2", {}, "Alerts"), el("span", { class: "muted" }, "open ones first"));
  const element = el("section", { class: "card alerts", hidden: true }, header, panel.element);
  panel.load(
    (asking) => Promise.all([true, false].map((open) => getJson("alerts", { job, open, last: LISTED }, asking))),
    (/** @type {{alerts: Alert[]}[]} */ [open, latest]) => {
      const alerts = [...open.alerts, ...latest.alerts.filter(({ untilMs }) => untilMs !== null)].slice(0, LISTED);
      element.hidden = alerts.length === 0;
      patch(panel.body, [plainTable(["Since", "Lasted", "Job", "Kind", "Evidence"], alerts.map(row))]);
    },
  );
  setTimeout(() => poll(async () => panel.refresh(), POLL_MS, signal), POLL_MS);
  return element;
}

/** @param {Alert} alert */
function row({ job, kind, path, sinceMs, untilMs, message }) {
  const ranks = link("ranks", {}, job.includes("@") ? job : `${job}@`);
  return el(
    "tr",
    {},
    el("td", { class: "muted clip" }, dateTime(sinceMs)),
    el("td", { class: "clip" }, untilMs === null ? "open" : duration(untilMs - sinceMs)),
    el("td", { class: "clip" }, el("a", { href: ranks, title: job }, shortened(job, 40))),
    el("td", {}, el("span", { class: `badge ${untilMs === null ? "danger" : ""}` }, kind)),
    el(
      "td",
      { class: "wrap" },
      sentence(message),
      path.length > 0 && el("div", { class: "muted", title: path.join(" > ") }, path.slice(-3).join(" > ")),
    ),
  );
}

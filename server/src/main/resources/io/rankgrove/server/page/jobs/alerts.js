import { exactly, getJson, poll } from "../core/api.js";
import { el, patch, spacer } from "../core/dom.js";
import { dateTime, duration, pathText, shortened } from "../core/format.js";
import { link } from "../core/router.js";
import { Panel } from "../widgets/panel.js";
import { plainTable } from "../widgets/plain-table.js";
import { sentence } from "../widgets/states.js";

/** @typedef {{id: string, job: string, kind: string, path: string[], sinceMs: number, untilMs: number | null, message: string}} Alert */

const LISTED = 5;
const POLL_MS = 2000;

/**
 * The latest alerts, kept up to date. It stays hidden while there are none.
 *
 * @param {AbortSignal} signal
 * @param {string} [job] the only job to show, as the address names it
 */
export function alertsCard(signal, job) {
  const panel = new Panel(signal);
  const all = el("a", { href: link("alerts", { job }) }, "All alerts");
  const order = el("span", { class: "muted" }, "open ones first");
  const header = el("header", {}, el("h2", {}, "Alerts"), order, spacer(), all);
  const element = el("section", { class: "card listing alerts", hidden: true }, header, panel.element);
  panel.load(
    (asking) => latestAlerts(job, LISTED, asking),
    (alerts) => {
      element.hidden = alerts.length === 0;
      patch(panel.body, [alertTable(alerts)]);
    },
  );
  setTimeout(() => poll(async () => panel.refresh(), POLL_MS, signal), POLL_MS);
  return element;
}

/**
 * @param {string | undefined} job
 * @param {number} last how many at most
 * @param {AbortSignal} signal
 * @returns {Promise<Alert[]>} the open ones first
 */
export async function latestAlerts(job, last, signal) {
  /** @type {{alerts: Alert[]}[]} */
  const [open, latest] = await Promise.all([true, false].map((open) => getJson("alerts", { job, open, last }, signal)));
  return [...open.alerts, ...latest.alerts.filter(({ untilMs }) => untilMs !== null)].slice(0, last);
}

/** @param {Alert[]} alerts */
export function alertTable(alerts) {
  return plainTable(["Since", "Lasted", "Job", "Kind", "Evidence"], alerts.map(row));
}

/** @param {Alert} alert */
function row({ id, job, kind, path, sinceMs, untilMs, message }) {
  const href = link("alerts", { job: exactly(job), id });
  return el(
    "tr",
    {},
    el("td", { class: "muted clip" }, dateTime(sinceMs)),
    el("td", { class: "clip" }, untilMs === null ? "open" : duration(untilMs - sinceMs)),
    el("td", { class: "clip" }, el("a", { href, title: `Open ${job} at this alert` }, shortened(job, 40))),
    el("td", {}, el("span", { class: `badge ${untilMs === null ? "danger" : ""}` }, kind)),
    el(
      "td",
      { class: "wrap whole-line" },
      el("a", { href, class: "evidence" }, sentence(message)),
      path.length > 0 && el("div", { class: "muted", title: pathText(path, 600) }, pathText(path.slice(-3))),
    ),
  );
}

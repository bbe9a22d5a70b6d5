// The table of jobs.

import { exactly, reducedRanks } from "../core/api.js";
import { el, fill, patch } from "../core/dom.js";
import { ago, dateTime, elapsed, number } from "../core/format.js";
import { link, param, setParams } from "../core/router.js";
import { failureBadge, missingText, parameterBadges, stateBadge } from "../widgets/badges.js";
import { actionsMenu } from "./actions.js";
import { nameOf } from "./runs.js";

/** @typedef {import("../core/api.js").Job} Job */

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {string} kind its class
 * @property {string} [sort] the server's key, with `-` before it if the largest should come first
 * @property {(job: Job, address: string) => import("../core/dom.js").Child[]} cell
 */

const USUAL_ORDER = "-started";
const MOST_PARAMETERS = 4;

/** @type {Column[]} */
const COLUMNS = [
  { title: "Job", kind: "clip whole-line", sort: "name", cell: nameCell },
  { title: "State", kind: "", sort: "state", cell: stateCell },
  { title: "Ranks", kind: "number ranks-seen", sort: "-ranks", cell: ranksCell },
  { title: "Threads", kind: "number optional", cell: (job) => [number(job.threadCount)] },
  { title: "Hosts", kind: "number optional", cell: (job) => [number(job.hostCount || null)] },
  { title: "Fragments", kind: "number optional", cell: fragmentsCell },
  { title: "Started", kind: "number", sort: "-started", cell: (job) => [dateTime(job.startedMs).slice(0, -3)] },
  {
    title: "Ran",
    kind: "number ran",
    sort: "-duration",
    cell: (job) => [job.durationMs !== null && elapsed(job.durationMs)],
  },
  {
    title: "Updated",
    kind: "number optional",
    sort: "-updated",
    cell: (job) => [el("span", { class: "muted", title: dateTime(job.updatedMs) }, ago(job.ageMs))],
  },
  { title: "Parameters", kind: "", cell: parametersCell },
];

/** The order in the address, as the server takes it. */
export function orderQuery() {
  const order = param("sort") || USUAL_ORDER;
  return { sort: order.replace(/^-/, ""), reverse: order.startsWith("-") };
}

/** @param {() => void} changed hears that the user has changed a job */
export function jobTable(changed) {
  const [head, body] = [el("tr"), el("tbody")];
  /** @type {Map<string, {job: Job, row: HTMLElement}>} A row lasts as long as its job, so its open menu does too. */
  let shown = new Map();

  /** @param {string} name */
  function newRow(name) {
    const actions = actionsMenu("", () => shown.get(name)?.job, changed);
    actions.querySelector("button")?.setAttribute("aria-label", `Actions for ${name}`);
    const cells = COLUMNS.map(({ kind }) => el("td", { class: kind }));
    return el("tr", {}, cells, el("td", { class: "row-actions" }, actions));
  }

  return {
    element: el("table", { class: "data" }, el("thead", {}, head), body),
    /**
     * @param {Job[]} jobs
     * @param {boolean} areAll whether the server has no others
     */
    show(jobs, areAll) {
      patch(head, [...COLUMNS.map(heading), el("th", { "aria-label": "Actions" })]);
      shown = new Map(jobs.map((job) => [job.job, { job, row: shown.get(job.job)?.row ?? newRow(job.job) }]));
      const names = areAll ? [...shown.keys()] : undefined;
      const rows = [...shown.values()].map(({ job, row }) => {
        row.className = job.state;
        const address = exactly(job.job, names);
        for (const [i, { cell }] of COLUMNS.entries()) patch(row.children[i], cell(job, address));
        return row;
      });
      if (rows.length !== body.children.length || rows.some((row, i) => row !== body.children[i])) fill(body, rows);
    },
  };
}

/** @param {Column} column */
function heading({ title, kind, sort }) {
  if (!sort) return el("th", { class: kind }, title);
  const key = sort.replace(/^-/, "");
  const onclick = () => {
    const now = orderQuery();
    setParams({ sort: now.sort === key ? `${now.reverse ? "" : "-"}${key}` : sort, after: null });
  };
  const { sort: sortedBy, reverse } = orderQuery();
  return el(
    "th",
    { class: kind, "aria-sort": sortedBy === key && (reverse ? "descending" : "ascending") },
    el("button", { type: "button", onclick }, title),
  );
}

/** @type {Column["cell"]} */
function nameCell({ job }, address) {
  const name = nameOf(job);
  const run = name !== job && el("span", { class: "run" }, job.slice(name.length));
  return [el("a", { href: link("profile", {}, address), title: job }, name, run)];
}

/** @type {Column["cell"]} */
function stateCell(job, address) {
  return [
    stateBadge(job),
    failureBadge(job),
    job.state === "hung" && el("a", { class: "badge danger", href: link("ranks", {}, address) }, "who waits for whom"),
    job.pinned && el("span", { class: "badge", title: "It does not expire" }, "pinned"),
  ];
}

/** @type {Column["cell"]} */
function ranksCell(job, address) {
  const { missingRanks, ranksSeen, rankCount } = job;
  if (missingRanks.length === 0) return [number(reducedRanks(job) || ranksSeen)];
  return [
    el("a", { class: "badge warning", href: link("details", {}, address) }, missingText(missingRanks)),
    `${number(ranksSeen)} of ${number(rankCount)}`,
  ];
}

/** @type {Column["cell"]} */
function fragmentsCell({ counters: { rejected, applied } }, address) {
  return [
    rejected > 0 &&
      el("a", { class: "badge danger", href: link("details", {}, address) }, `${number(rejected)} rejected`),
    number(applied),
  ];
}

/** @type {Column["cell"]} */
function parametersCell({ parameters }, address) {
  const badges = parameterBadges(parameters);
  const more = badges.length - MOST_PARAMETERS;
  return [
    ...badges.slice(0, MOST_PARAMETERS),
    more > 0 && el("a", { href: link("details", {}, address) }, `${more} more`),
  ];
}

// The list of jobs.

import { exactly, getJson, poll, reducedRanks } from "../core/api.js";
import { el, patch, spacer } from "../core/dom.js";
import { ago, counted, dateTime, number } from "../core/format.js";
import { link, param } from "../core/router.js";
import { failureBadge, missingText, parameterBadges, stateBadge } from "../widgets/badges.js";
import { searchBox } from "../widgets/bound.js";
import { Panel } from "../widgets/panel.js";
import { plainTable } from "../widgets/plain-table.js";
import { emptyState } from "../widgets/states.js";
import { alertsCard } from "./alerts.js";
import { rejectionsCard } from "./rejections.js";
import { acceptProfiles } from "./upload.js";
import { welcome } from "./welcome.js";

/** @typedef {import("../core/api.js").Job} Job */

const POLL_MS = 2000;
const MOST_LISTED = 300;
const MOST_PARAMETERS = 4;

/**
 * @param {HTMLElement} root
 * @param {import("../shell/views.js").Context} context
 */
export function mount(root, { signal, onParams }) {
  /** @type {Job[]} */
  let jobs = [];
  const names = () => jobs.map(({ job }) => job);
  const panel = new Panel(signal);
  const upload = acceptProfiles(root, names, signal);
  const firstSteps = welcome(upload.choose);
  const rejections = rejectionsCard(signal);
  const count = el("span", { class: "muted" });
  const search = searchBox("Filter by name or parameter");
  const add = el(
    "button",
    { type: "button", onclick: upload.choose, title: "Or drop its files on this page" },
    "Add a profile…",
  );
  const heading = el("div", { class: "row" }, el("h1", {}, "Jobs"), count, spacer(), search.element, add);
  const cards = [upload.element, alertsCard(signal), panel.element, rejections.element];
  root.append(el("div", { class: "stack narrow" }, heading, cards));

  onParams(() => {
    search.show();
    draw();
  });
  panel.load(
    (asking) => getJson("jobs", {}, asking),
    (/** @type {{jobs: Job[]}} */ answer) => {
      // A running job's place must not change with each update.
      const recency = (/** @type {Job} */ job) =>
        ["running", "hung"].includes(job.state) ? Number.MAX_SAFE_INTEGER : job.updatedMs;
      jobs = answer.jobs.toSorted((a, b) => recency(b) - recency(a));
      heading.hidden = jobs.length === 0;
      rejections.showIfChanged(jobs.reduce((sum, job) => sum + job.counters.rejected, 0));
      return jobs.length === 0 ? firstSteps : draw();
    },
  );
  setTimeout(() => poll(async () => panel.refresh(), POLL_MS, signal), POLL_MS);

  function draw() {
    const wanted = param("search").trim().toLowerCase();
    const found = jobs.filter(({ job, parameters }) =>
      [job, ...Object.entries(parameters).map((pair) => pair.join("="))].join(" ").toLowerCase().includes(wanted),
    );
    count.textContent =
      found.length > MOST_LISTED
        ? `the latest ${MOST_LISTED} of ${counted(found.length, "job")}`
        : counted(found.length, "job");
    patch(panel.body, [
      el(
        "div",
        { class: "card job-list" },
        found.length > 0 ? table(found.slice(0, MOST_LISTED), names()) : emptyState("No job matches the filter"),
      ),
    ]);
  }
}

/**
 * @param {Job[]} jobs
 * @param {string[]} all
 */
function table(jobs, all) {
  const numeric = ["Ranks", "Threads", "Hosts", "Fragments", "Updated"];
  return plainTable(
    ["Job", "State", ...numeric, "Parameters"],
    jobs.map((job) => row(job, exactly(job.job, all))),
    numeric,
  );
}

/**
 * @param {Job} job
 * @param {string} name for links
 */
function row(job, name) {
  const { missingRanks, counters } = job;
  const details = link("details", {}, name);
  const parameters = parameterBadges(job.parameters);
  /** @type {(...content: import("../core/dom.js").Child[]) => HTMLElement} */
  const figure = (...content) => el("td", { class: "number" }, content);
  return el(
    "tr",
    {},
    el("td", { class: "clip" }, el("a", { href: link("profile", {}, name), title: job.job }, job.job)),
    el("td", {}, stateBadge(job), failureBadge(job)),
    figure(
      missingRanks.length > 0 && el("a", { class: "badge warning", href: details }, missingText(missingRanks)),
      missingRanks.length > 0
        ? `${number(job.ranksSeen)} of ${number(job.rankCount)}`
        : number(reducedRanks(job) || job.ranksSeen),
    ),
    figure(number(job.threadCount)),
    figure(number(job.hostCount || null)),
    figure(
      counters.rejected > 0 &&
        el("a", { class: "badge danger", href: details }, `${number(counters.rejected)} rejected`),
      number(counters.applied),
    ),
    figure(el("span", { class: "muted", title: dateTime(job.updatedMs) }, ago(job.ageMs))),
    el(
      "td",
      {},
      parameters.slice(0, MOST_PARAMETERS),
      parameters.length > MOST_PARAMETERS && el("a", { href: details }, `${parameters.length - MOST_PARAMETERS} more`),
    ),
  );
}

// The list of jobs, which the server filters, sorts and pages.

import { getJson, poll, session } from "../core/api.js";
import { el, patch, spacer } from "../core/dom.js";
import { counted, number, shortened } from "../core/format.js";
import { link, param, setParams } from "../core/router.js";
import { paramChoice, searchBox } from "../widgets/bound.js";
import { Panel } from "../widgets/panel.js";
import { emptyState } from "../widgets/states.js";
import { alertsCard } from "./alerts.js";
import { rejectionsCard } from "./rejections.js";
import { jobTable, orderQuery } from "./table.js";
import { acceptProfiles } from "./upload.js";
import { welcome } from "./welcome.js";

/** @typedef {import("../core/api.js").Listing} Listing */

const POLL_MS = 2000;
const PAGE_JOBS = 100;
const FILTER_HINT =
  "Each word must hold: a part of a name or parameter, a state, pinned, KEY=VALUE, or a pattern such as solver-*";

/**
 * @param {HTMLElement} root
 * @param {import("../shell/views.js").Context} context
 */
export function mount(root, { signal, onParams }) {
  const panel = new Panel(signal);
  const upload = acceptProfiles(root, () => panel.refresh(), signal);
  const firstSteps = welcome(upload.choose);
  const rejections = rejectionsCard(signal);
  const table = jobTable(() => panel.refresh());
  const [count, pager] = [el("span", { class: "muted" }), el("div", { class: "pager" })];
  const onlyRuns = el("button", { type: "button", class: "clip", onclick: () => setParams({ name: null }) });
  const search = searchBox("Filter: solver gcc n=20");
  search.element.title = FILTER_HINT;
  const states = paramChoice("State", "state", [
    ["", "Any"],
    ["running", "Running"],
    ["complete", "Complete"],
    ["failed,hung,stalled", "Failed, hung or stalled"],
  ]);
  const add = el(
    "button",
    { type: "button", hidden: true, onclick: upload.choose, title: "Or drop its files or its folder on this page" },
    "Add a profile…",
  );
  const controls = [spacer(), search.element, states.element, add];
  const heading = el("div", { class: "toolbar" }, el("h1", {}, "Jobs"), count, onlyRuns, controls);
  const noMatch = el("div", { class: "card" }, emptyState("No job matches the filter", `${FILTER_HINT}.`));
  panel.body.append(el("div", { class: "card listing job-list" }, table.element, pager));
  const cards = [upload.element, alertsCard(signal), panel.element, rejections.element];
  root.append(el("div", { class: "stack narrow" }, heading, cards));

  let asked = { filter: "", after: "" };
  onParams(() => {
    const before = asked;
    asked = { filter: JSON.stringify(filterQuery()), after: param("after") };
    // Another filter begins at its first page.
    if (asked.after && asked.after === before.after && asked.filter !== before.filter)
      return setParams({ after: null }, { replace: true });
    search.show();
    states.show();
    onlyRuns.hidden = !param("name");
    onlyRuns.textContent = `Runs of ${shortened(param("name"), 40)} ✕`;
    const query = { ...filterQuery(), ...orderQuery(), after: asked.after, limit: PAGE_JOBS };
    panel.loadIfNew(query, (asking) => getJson("jobs", query, asking), show);
  });
  setTimeout(() => poll(async () => panel.refresh(), POLL_MS, signal), POLL_MS);

  /** @param {Listing} listing */
  function show({ jobs, total, next }) {
    const filtered = Object.values(filterQuery()).some(Boolean);
    heading.hidden = total === 0 && !filtered;
    add.hidden = !session.allows("send");
    count.textContent = counted(total, "job");
    rejections.showIfChanged(jobs.reduce((sum, job) => sum + job.counters.rejected, 0));
    table.show(jobs, !filtered && jobs.length === total);
    pager.hidden = jobs.length === total;
    patch(pager, [
      pageLink("« First", param("after") ? "" : undefined),
      el("span", { class: "muted" }, `${number(jobs.length)} of ${counted(total, "job")}`),
      pageLink("Next ›", next),
    ]);
    if (total === 0) return filtered ? noMatch : firstSteps;
  }
}

function filterQuery() {
  return { filter: param("search").trim(), state: param("state"), job: param("name") && `${param("name")}@*` };
}

/**
 * @param {string} label
 * @param {string | undefined} after the page's cursor, if there is such a page
 */
function pageLink(label, after) {
  const kept = Object.fromEntries(["search", "state", "name", "sort"].map((name) => [name, param(name)]));
  return after === undefined
    ? el("span", { class: "muted" }, label)
    : el("a", { href: link("jobs", { ...kept, after }) }, label);
}

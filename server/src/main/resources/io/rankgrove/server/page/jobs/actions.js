// What can be done with a job.

import { exactly, jobPath, request, session } from "../core/api.js";
import { el } from "../core/dom.js";
import { currentRoute, link } from "../core/router.js";
import { menu } from "../widgets/controls.js";
import { confirmDialog, showDialog } from "../widgets/dialog.js";
import { saveFile } from "../widgets/download.js";
import { sentence } from "../widgets/states.js";
import { compareWithPrevious, nameOf } from "./runs.js";

/** @typedef {import("../core/api.js").Job} Job */

/**
 * @param {string} label
 * @param {() => Job | undefined} current the job as it is when the menu opens
 * @param {(name: string | null) => void} changed hears the job's name after a change, or null once it is deleted
 */
export function actionsMenu(label, current, changed) {
  return menu(label, () => {
    const job = current();
    return job ? [...readingActions(job), ...(session.allows("manage") ? changingActions(job, changed) : [])] : [];
  });
}

/**
 * The menu above a job's tabs. The page follows a renamed job, and leaves a deleted one.
 *
 * @param {() => Job | undefined} current
 */
export function shownJobActions(current) {
  const actions = actionsMenu("Job", current, (name) => {
    const { view, params } = currentRoute();
    if (name === null) location.assign(link("jobs"));
    else if (name !== current()?.job) location.replace(link(view, Object.fromEntries(params), exactly(name)));
  });
  actions.classList.add("job-actions");
  return actions;
}

/** @param {Job} job */
function readingActions({ job }) {
  const name = nameOf(job);
  const go = (/** @type {string} */ address) => () => location.assign(address);
  const ofRuns = [
    { label: "Compare with the previous run", run: () => compareWithPrevious(job).catch(explain) },
    { label: "All runs of this name", run: go(link("jobs", { name })) },
    { label: "Trend over these runs", run: go(link("trend", { source: name })) },
  ];
  const save = () => saveFile(`${job}.rankgrove`, jobPath(exactly(job), "export")).catch(explain);
  return [
    ...(name === job ? [] : ofRuns),
    { label: "Compare with…", run: go(link("diff", { new: exactly(job) })) },
    { label: "Export", hint: "The whole job as one file", run: save },
  ];
}

/**
 * @param {Job} job
 * @param {(name: string | null) => void} changed
 */
function changingActions({ job, pinned, state }, changed) {
  /** @type {(route: string, method: string, query?: import("../core/api.js").Query) => Promise<void>} */
  const change = async (route, method, query) => {
    const reply = await request(jobPath(exactly(job), route), query, { method });
    if (reply.status === 202) throw new Error("the change is stored, and takes effect once the merger has caught up");
  };
  const pin = () => change("pin", pinned ? "DELETE" : "POST").then(() => changed(job), explain);
  const rename = () => {
    const box = el("input", { value: job, required: true, spellcheck: "false", "aria-label": "New name" });
    const advice = el(
      "p",
      { class: "muted" },
      "Further data under either name is rejected, unless a recorder sends it.",
    );
    confirmDialog("Rename the job", [box, advice], { label: "Rename", kind: "primary" }, async () => {
      await change("rename", "POST", { to: box.value });
      changed(box.value.trim());
    });
    box.select();
  };
  const erase = () => {
    const sentences = [
      " and its alerts are erased for everybody. This cannot be undone, so export it first to keep a copy.",
      pinned && " It is pinned.",
      ["running", "hung"].includes(state) && " Its program goes on, and what it sends later starts the job afresh.",
    ];
    const text = el("p", { class: "wrap" }, el("strong", {}, job), sentences);
    confirmDialog("Delete the job?", [text], { label: "Delete", kind: "destructive" }, () =>
      change("", "DELETE").then(() => changed(null)),
    );
  };
  return [
    { label: pinned ? "Unpin" : "Pin", hint: "A pinned job does not expire", run: pin },
    { label: "Rename…", run: rename },
    { label: "Delete…", run: erase },
  ];
}

/** @param {unknown} error */
function explain(error) {
  showDialog("That was not done", el("p", { class: "wrap" }, sentence(error)));
}

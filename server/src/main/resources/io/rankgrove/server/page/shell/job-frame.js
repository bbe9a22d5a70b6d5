import { exactly, getJson, jobPath, poll, reducedRanks } from "../core/api.js";
import { el, fill, patch, spacer } from "../core/dom.js";
import { ago, counted } from "../core/format.js";
import { pauseJob } from "../core/paused-job.js";
import { currentRoute, link } from "../core/router.js";
import { STRETCH_PARAMS } from "../core/stretch.js";
import { shownJobActions } from "../jobs/actions.js";
import { Headline } from "../ranks/headline.js";
import { failureBadge, missingText, stateBadge } from "../widgets/badges.js";
import { notice } from "../widgets/states.js";
import { JOB_TABS } from "./views.js";

const POLL_MS = 1000;
/** What the tabs of a job hand on to each other. */
const SHARED_PARAMS = ["metric", "node", ...STRETCH_PARAMS];
const NO_COPY = "the job could not be copied, so whatever you select or change shows newer numbers";

/** What stands above the tabs of a job. It follows the job's state, and tells the tab of new data. */
export class JobFrame {
  #job;
  #signal;
  /** @type {AbortController | null} */
  #paused = null;
  #data = new EventTarget();
  #title = el("h1", { class: "clip" });
  #state = el("span", { class: "row" });
  #facts = el("span", { class: "muted clip" });
  #trouble = el("div", { class: "job-trouble" });
  #pauseTrouble = el("div", { class: "job-trouble" });
  #pause = el(
    "button",
    { type: "button", hidden: true, "aria-keyshortcuts": "p", onclick: () => this.#togglePause() },
    "Pause",
  );

  /**
   * @param {string} job
   * @param {AbortSignal} signal
   */
  constructor(job, signal) {
    this.#job = job;
    this.#signal = signal;
    const tabs = el("nav", { class: "tabs", "aria-label": "Views of the job" });
    const showTabs = () => fill(tabs, tabLinks(job));
    addEventListener("hashchange", showTabs, { signal });
    showTabs();
    this.#title.textContent = job;
    const bar = el("div", { class: "job-bar" }, this.#title, tabs, spacer(), this.#facts, this.#state, this.#pause);
    this.element = el("div", {}, bar, this.#trouble, this.#pauseTrouble);
  }

  /** @returns {Promise<import("./views.js").JobExtras>} once the job is known to exist */
  async follow() {
    let status = await this.#ask();
    this.#pause.after(shownJobActions(() => status));
    let told = version(status);
    const data = this.#data;
    const headline = new Headline(this.#job, () => status, this.#signal);
    this.element.append(headline.element);
    data.addEventListener("data", () => headline.refresh());
    const check = async () => {
      try {
        status = await this.#ask();
        fill(this.#trouble);
        if (!this.#paused && told !== version(status)) {
          told = version(status);
          data.dispatchEvent(new Event("data"));
        }
      } catch (error) {
        told = "";
        this.#showTrouble(/** @type {import("../core/api.js").ApiError} */ (error));
      }
    };
    setTimeout(() => poll(check, POLL_MS, this.#signal), POLL_MS);
    return {
      job: this.#job,
      status: () => status,
      onData: (listener) => data.addEventListener("data", listener),
      onFindings: (listener) => headline.onFindings(listener),
      ownWarnings: (warnings) => warnings.filter((warning) => !status.warnings.includes(warning)),
    };
  }

  async #ask() {
    // The title and the menu stay with a paused run, also when a later one begins.
    const job = this.#paused ? exactly(this.#title.title) : this.#job;
    /** @type {import("../core/api.js").Job} */
    const status = await getJson(jobPath(job), { ranks: "false" }, this.#signal);
    const { missingRanks, counters } = status;
    // A name without a run follows the latest.
    this.#title.textContent = this.#title.title = status.job;
    const reduced = reducedRanks(status);
    const ranks = reduced ? `${counted(reduced, "rank")}, reduced by the profiler` : counted(status.ranksSeen, "rank");
    this.#facts.textContent = `${ranks} · updated ${ago(status.ageMs)}`;
    this.#pause.hidden = ["complete", "failed"].includes(status.state) && !this.#paused;
    fill(
      this.#state,
      missingRanks.length > 0 && el("span", { class: "badge warning" }, missingText(missingRanks)),
      counters.rejected > 0 && el("span", { class: "badge danger" }, `${counters.rejected} rejected`),
      failureBadge(status),
      stateBadge(status),
    );
    return status;
  }

  /** @param {import("../core/api.js").ApiError} error */
  #showTrouble({ status, message }) {
    const gone = status === 404;
    this.#facts.textContent = "";
    this.#pause.hidden = true;
    fill(this.#state, el("span", { class: "badge danger" }, gone ? "deleted" : "not up to date"));
    patch(this.#trouble, [
      notice(gone ? "the job has been deleted; this is the last that it showed" : message, "danger"),
    ]);
  }

  async #togglePause() {
    this.#paused?.abort();
    this.#paused = this.#paused ? null : new AbortController();
    this.#pause.textContent = this.#paused ? "Resume" : "Pause";
    this.#pause.classList.toggle("primary", this.#paused !== null);
    fill(this.#pauseTrouble);
    const ended = this.#paused && AbortSignal.any([this.#signal, this.#paused.signal]);
    try {
      if (ended) await pauseJob(this.#job, ended);
      this.#data.dispatchEvent(new Event("data"));
    } catch (error) {
      if (!ended?.aborted) fill(this.#pauseTrouble, notice(`${NO_COPY}: ${/** @type {Error} */ (error).message}`));
    }
  }
}

/** @param {import("../core/api.js").Job} status */
function version(status) {
  return `${status.job} ${status.state} ${status.updatedMs} ${status.counters.received} ${status.warnings}`;
}

/** @param {string} job */
function tabLinks(job) {
  const { view, params } = currentRoute();
  const shared = Object.fromEntries(SHARED_PARAMS.map((name) => [name, params.get(name)]));
  return JOB_TABS.map(({ id, title }) =>
    el(
      "a",
      { href: id === view ? location.hash : link(id, shared, job), "aria-current": id === view && "page" },
      title,
    ),
  );
}

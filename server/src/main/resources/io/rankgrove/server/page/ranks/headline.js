import { ApiError, getJson, jobPath } from "../core/api.js";
import { el, patch, spacer } from "../core/dom.js";
import { currentRoute, link, param, setParams } from "../core/router.js";
import { setStretchMs, stretchQuery } from "../core/stretch.js";
import { Panel } from "../widgets/panel.js";
import { stretchControl } from "../widgets/stretch-control.js";
import { LOAD_ROWS, LoadMap, loadLegend } from "./load-map.js";
import { noVerdictView, verdictView } from "./verdict.js";

/** @typedef {{ranks: import("./answers.js").Ranks, whereNow: import("./answers.js").WhereNow | null}} Findings */

/** How many paths, and groups of ranks, the findings list. */
export const LISTED = 5;

/** What stands above every tab of a job: the verdict, and the ranks over time, where the stretch is chosen. */
export class Headline {
  #job;
  #status;
  #verdict;
  #loads;
  #map;
  #control = stretchControl();
  /** @type {Findings | null} */
  #findings = null;
  /** @type {((findings: Findings | null) => void)[]} */
  #listeners = [];

  /**
   * @param {string} job
   * @param {() => import("../core/api.js").Job} status
   * @param {AbortSignal} signal
   */
  constructor(job, status, signal) {
    this.#job = job;
    this.#status = status;
    this.#verdict = new Panel(signal);
    this.#loads = new Panel(signal);
    this.#map = new LoadMap({ signal, choose: (stretch) => setStretchMs(stretch?.sinceMs, stretch?.untilMs) });
    this.#loads.body.append(this.#map.element);
    const hint = el("span", { class: "muted drag-hint" }, "or drag below");
    const header = el(
      "header",
      {},
      el("h2", {}, "Ranks over time"),
      this.#control.element,
      hint,
      spacer(),
      loadLegend(),
    );
    this.element = el(
      "div",
      { class: "headline" },
      el("section", { class: "headline-verdict", "aria-label": "Verdict" }, this.#verdict.element),
      el("section", { class: "card over-time" }, header, this.#loads.element),
    );
    this.#loads.load(
      (asking) => getJson(jobPath(job, "loads"), { rows: LOAD_ROWS }, asking),
      (loads) => this.#showLoads(loads),
    );
    addEventListener("hashchange", () => this.#showStretch(), { signal });
    this.#showStretch();
  }

  refresh() {
    this.#verdict.refresh();
    this.#loads.refresh();
  }

  /** @param {(findings: Findings | null) => void} listener is called now, and with each new answer */
  onFindings(listener) {
    this.#listeners.push(listener);
    listener(this.#findings);
  }

  #showStretch() {
    const stretch = stretchQuery();
    this.#control.show();
    this.#verdict.loadIfNew(
      stretch,
      (asking) => this.#ask(stretch, asking),
      ({ ranks, whereNow }) => {
        if (ranks instanceof ApiError) {
          this.#tell(null);
          patch(this.#verdict.body, [noVerdictView(ranks.message, this.#status(), whereNow)]);
        } else {
          this.#tell({ ranks, whereNow });
          patch(this.#verdict.body, [verdictView({ ranks, whereNow }, verdictActions(this.#job))]);
        }
      },
    );
  }

  /**
   * @param {import("../core/stretch.js").Stretch} stretch
   * @param {AbortSignal} asking
   * @returns {Promise<{ranks: Findings["ranks"] | ApiError, whereNow: Findings["whereNow"]}>}
   */
  async #ask(stretch, asking) {
    // One question may be refused while the other has an answer.
    const ask = (/** @type {import("../core/api.js").Query} */ query) =>
      getJson(jobPath(this.#job, "ranks"), query, asking).catch((error) => {
        if (error.status !== 400) throw error;
        return error;
      });
    const [ranks, whereNow] = await Promise.all([
      ask({ top: LISTED, ...stretch }),
      this.#status().state === "complete" ? null : ask({ "where-now": true, top: LISTED + 1 }),
    ]);
    return { ranks, whereNow: whereNow instanceof ApiError ? null : whereNow };
  }

  /** @param {Findings | null} findings */
  #tell(findings) {
    this.#findings = findings;
    this.#map.mark(findings?.ranks ?? { slowRanks: [] });
    for (const listener of this.#listeners) listener(findings);
  }

  /** @param {import("./answers.js").Loads} loads */
  #showLoads(loads) {
    this.#map.show(loads);
    if (loads.windows.length > 0) return undefined;
    return el(
      "p",
      { class: "muted no-loads" },
      "This job has no history of its ranks. Recorders send one; files do not.",
    );
  }
}

/**
 * @param {string} job
 * @returns {Required<import("./verdict.js").Actions>}
 */
export function verdictActions(job) {
  return {
    choosePath(node) {
      const path = { node, form: "exclusive", zoom: null };
      if (["profile", "ranks"].includes(currentRoute().view)) setParams(path);
      else location.hash = link("profile", { metric: param("metric"), ...stretchQuery(), ...path }, job);
    },
    chooseStretch: setStretchMs,
  };
}

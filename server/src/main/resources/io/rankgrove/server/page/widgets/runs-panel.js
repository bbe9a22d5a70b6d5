import { getJson, poll } from "../core/api.js";
import { Panel } from "./panel.js";
import { errorState } from "./states.js";

const POLL_MS = 2000;
const MOST_LOOKUPS = 4;
const LATEST_JOBS = 200;

/**
 * A panel for a question about several jobs. It asks again when one of them changes, comes or goes.
 *
 * @param {AbortSignal} signal
 */
export function runsPanel(signal) {
  const panel = new Panel(signal);
  /** @type {string[]} */
  let followed = [];
  let seen = "";
  const check = async () => {
    const now = await versionOf(followed, signal);
    if (now !== seen && followed.length > 0) panel.refresh();
  };
  setTimeout(() => poll(check, POLL_MS, signal), POLL_MS);
  return {
    element: panel.element,
    body: panel.body,
    /**
     * @template Answer
     * @param {string[]} sources
     * @param {unknown} question
     * @param {(signal: AbortSignal, version: string) => Promise<Answer>} ask the version changes with the jobs
     * @param {(answer: Answer) => Element | undefined | void} show
     */
    loadIfNew(sources, question, ask, show) {
      followed = sources;
      const askAfterVersion = async (/** @type {AbortSignal} */ asking) => {
        seen = await versionOf(sources, asking);
        return ask(asking, seen);
      };
      // The numbers of a job that is gone must not stay.
      panel.loadIfNew(question, askAfterVersion, show, (error) =>
        [400, 404].includes(error.status) ? errorState(error) : undefined,
      );
    },
    /** @param {Element} state */
    rest(state) {
      followed = [];
      panel.rest(state);
    },
  };
}

/**
 * @param {string[]} sources
 * @param {AbortSignal} signal
 */
async function versionOf(sources, signal) {
  const names = sources.map((source) => source.replace(/^job:/, ""));
  const versions = (names.length > MOST_LOOKUPS ? [`${commonStart(names)}*`] : names).map((job) =>
    getJson("jobs", { job, sort: "updated", reverse: true, limit: LATEST_JOBS }, signal).then(
      (/** @type {import("../core/api.js").Listing} */ { jobs, total }) => [
        total,
        jobs.map((one) => [one.job, one.state, one.updatedMs, one.counters.received, one.parameters]),
      ],
      // The question itself reports the trouble.
      (error) => error.status,
    ),
  );
  return JSON.stringify(await Promise.all(versions));
}

/** @param {string[]} names */
function commonStart(names) {
  let [start] = names[0].split(/[*?#@]/);
  while (!names.every((name) => name.startsWith(start))) start = start.slice(0, -1);
  return start;
}

// Every view of the page. Its module is loaded on first use, and exports `mount`.

/**
 * @typedef {object} Context
 * @property {AbortSignal} signal aborts when the user leaves the view
 * @property {(listener: () => void) => void} onParams calls it now, and whenever the address's parameters change
 */

/**
 * @typedef {object} JobExtras
 * @property {string} job its name
 * @property {() => import("../core/api.js").Job} status the latest
 * @property {(listener: () => void) => void} onData calls it when the job has new data, unless paused
 * @property {import("../ranks/headline.js").Headline["onFindings"]} onFindings shares the answers behind the verdict
 * @property {(warnings: string[]) => string[]} ownWarnings leaves out those of the whole job, which stand above the tab
 */

/** @typedef {Context & JobExtras} JobContext */

/**
 * @template C
 * @typedef {object} View
 * @property {string} id its name in the address
 * @property {string} title
 * @property {() => Promise<{mount: (root: HTMLElement, context: C) => void}>} load
 */

/** @type {View<Context>[]} */
export const PAGES = [
  { id: "jobs", title: "Jobs", load: () => import("../jobs/view.js") },
  { id: "alerts", title: "Alerts", load: () => import("../jobs/alerts-view.js") },
  { id: "diff", title: "Compare", load: () => import("../diff/view.js") },
  { id: "trend", title: "Trends", load: () => import("../trend/view.js") },
  { id: "model", title: "Scaling", load: () => import("../model/view.js") },
  { id: "api", title: "API", load: () => import("../api/view.js") },
];

/** @type {View<JobContext>[]} */
export const JOB_TABS = [
  { id: "profile", title: "Profile", load: () => import("../profile/view.js") },
  { id: "ranks", title: "Ranks", load: () => import("../ranks/view.js") },
  { id: "timeline", title: "Timeline", load: () => import("../timeline/view.js") },
  { id: "details", title: "Details", load: () => import("../jobs/details.js") },
];

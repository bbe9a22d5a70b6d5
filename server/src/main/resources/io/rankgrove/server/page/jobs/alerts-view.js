// The alerts of all jobs or of some. With `job` and `id` in the address, it leads on to that alert's evidence.

import { ApiError, exactly, getJson, jobPath, poll } from "../core/api.js";
import { el, patch, spacer } from "../core/dom.js";
import { counted } from "../core/format.js";
import { link, param } from "../core/router.js";
import { instant } from "../core/stretch.js";
import { checkBox, paramBox } from "../widgets/bound.js";
import { Panel } from "../widgets/panel.js";
import { emptyState } from "../widgets/states.js";
import { alertTable, latestAlerts } from "./alerts.js";

/** @typedef {import("./alerts.js").Alert} Alert */

const LISTED = 200;
const POLL_MS = 2000;
/** Of the others, the ranks have sent nothing since, so their stretch is empty. */
const KINDS_WITH_STRETCH = ["straggler", "held-up", "hung"];
/** A request's first line must fit into the server's buffer. */
const MOST_PATH_BYTES = 4000;

/**
 * @param {HTMLElement} root
 * @param {import("../shell/views.js").Context} context
 */
export function mount(root, { signal, onParams }) {
  const panel = new Panel(signal);
  const count = el("span", { class: "muted" });
  const job = paramBox("Job", "job", { placeholder: "all", title: "A job, or NAME@* for all runs of a name" });
  const open = checkBox("Only open ones", "open", "Those that have not ended");
  const heading = el("div", { class: "toolbar" }, el("h1", {}, "Alerts"), count, spacer(), job.element, open.element);
  root.append(
    el("div", { class: "stack narrow" }, heading, el("div", { class: "card listing alerts" }, panel.element)),
  );

  onParams(() => {
    job.show();
    open.show();
    if (param("id")) panel.load((asking) => evidenceOf(param("job"), param("id"), asking), leadTo);
    else panel.load((asking) => latestAlerts(param("job"), LISTED, asking), show);
  });
  setTimeout(() => poll(async () => param("id") || panel.refresh(), POLL_MS, signal), POLL_MS);

  /** @param {Alert[]} latest */
  function show(latest) {
    const alerts = latest.filter(({ untilMs }) => untilMs === null || param("open") !== "true");
    count.textContent = `${alerts.length === LISTED ? "the latest " : ""}${counted(alerts.length, "alert")}`;
    patch(panel.body, [alertTable(alerts)]);
    if (alerts.length === 0)
      return emptyState("No alerts", "The server watches each running job for slow, hung, failed and silent ranks.");
  }
}

/** @param {string | null} address */
function leadTo(address) {
  if (address) return location.replace(address);
  const others = el("a", { href: link("alerts") }, "See the other alerts");
  return emptyState("This alert is gone", "Its job was deleted, or has had many alerts since. ", others);
}

/**
 * @param {string} job
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Promise<string | null>} the view of the job at the alert's stretch and path, as far as it still has them
 */
async function evidenceOf(job, id, signal) {
  const unlessRefused = (/** @type {unknown} */ error) => {
    if (error instanceof ApiError && [400, 404].includes(error.status)) return null;
    throw error;
  };
  /** @type {{alerts: Alert[]} | null} */
  const answer = await getJson("alerts", { job }, signal).catch(unlessRefused);
  const alert = answer?.alerts.find((one) => one.id === id);
  if (!alert) return null;
  const name = exactly(alert.job);
  const ranks = (/** @type {import("../core/api.js").Query} */ query) =>
    getJson(jobPath(name, "ranks"), { ...query, fields: "id" }, signal).catch(unlessRefused);
  const stretch = { since: instant(alert.sinceMs), until: alert.untilMs === null ? "" : instant(alert.untilMs) };
  const [ofStretch, ofPath] = await Promise.all([
    KINDS_WITH_STRETCH.includes(alert.kind) && ranks({ ...stretch, top: 1 }),
    alert.path.length > 0 && ranks({ path: lastNames(alert.path) }),
  ]);
  return link("ranks", { ...(ofStretch && stretch), node: ofPath?.rows?.[0]?.id }, name);
}

/** @param {string[]} path */
function lastNames(path) {
  let text = path[path.length - 1];
  for (const name of path.slice(0, -1).reverse()) {
    if (encodeURIComponent(name + text).length > MOST_PATH_BYTES) break;
    text = `${name};${text}`;
  }
  return text;
}

import { el } from "../core/dom.js";
import { rankList, shortened } from "../core/format.js";

const STATES = {
  running: "● running",
  complete: "✓ complete",
  failed: "✕ failed",
  stalled: "▲ stalled",
  hung: "■ hung",
};
const STATE_KINDS = { running: "good", complete: "", failed: "danger", stalled: "warning", hung: "danger" };

/** @param {import("../core/api.js").Job} job */
export function stateBadge({ state }) {
  return el("span", { class: `badge ${STATE_KINDS[state]}` }, STATES[state]);
}

/** @param {import("../core/api.js").Failure} failure */
export function failureText({ kind, detail }) {
  return shortened(kind === "exit" || kind === "abort" ? `${kind} code ${detail}` : detail);
}

/** @param {import("../core/api.js").Job} job */
export function failureBadge({ failure }) {
  return failure && el("span", { class: "badge danger" }, `rank ${failure.rank}: ${failureText(failure)}`);
}

/** @param {Record<string, string>} parameters */
export function parameterBadges(parameters) {
  return Object.entries(parameters).map(([name, value]) =>
    el("span", { class: "badge" }, shortened(`${name}=${value}`)),
  );
}

/** @param {number[]} ranks */
export function missingText(ranks) {
  return `${ranks.length === 1 ? "rank" : "ranks"} ${rankList(ranks, 3)} missing`;
}

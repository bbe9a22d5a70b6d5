import { el } from "../core/dom.js";
import { rankList, shortened } from "../core/format.js";

const STATES = { running: "● running", complete: "✓ complete", stalled: "▲ stalled" };
const STATE_KINDS = { running: "good", complete: "", stalled: "warning" };

/** @param {import("../core/api.js").Job} job */
export function stateBadge({ state }) {
  return el("span", { class: `badge ${STATE_KINDS[state]}` }, STATES[state]);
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

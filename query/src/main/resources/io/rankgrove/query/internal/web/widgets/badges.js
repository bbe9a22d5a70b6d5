import { el } from "../core/dom.js";
import { shortened } from "../core/format.js";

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

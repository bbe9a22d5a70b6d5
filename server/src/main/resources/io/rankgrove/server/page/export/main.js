// Starts the file that `show --format html` writes. PageBundle inlines this module and its imports.

import { el, fill, spacer } from "../core/dom.js";
import { counted, learnUnits, shortened } from "../core/format.js";
import { baseName, metricOptions } from "../core/metrics.js";
import { link, param, setParams } from "../core/router.js";
import { COLORINGS } from "../profile/colors.js";
import { Explorer } from "../profile/explorer.js";
import { listenToKeys } from "../shell/keys.js";
import { Profile } from "../tree/profile.js";
import { parameterBadges } from "../widgets/badges.js";
import { formSwitch, searchBox } from "../widgets/bound.js";
import { dropDown } from "../widgets/controls.js";
import { emptyState, warningList } from "../widgets/states.js";
import { headline, pathsByRank } from "./job-ranks.js";

/** @param {string} id */
function embedded(id) {
  return JSON.parse(document.getElementById(id)?.textContent ?? "null");
}

/** @type {{job?: string, state?: string, ranks?: number, parameters: Record<string, string>, options: string}} */
const run = embedded("run");
/** @type {import("../tree/profile.js").Compact} The metric to show first is the first. */
const compact = embedded("profile");
learnUnits(compact);

const metrics = metricOptions(compact.columns);
const { signal } = new AbortController();
const ranks = embedded("ranks");
const byRank = ranks && pathsByRank(ranks, signal);
const explorer = new Explorer(
  signal,
  COLORINGS.filter(([id]) => id !== "imbalance"),
);
const metric = dropDown("Metric", metrics, (name) => setParams({ metric: name }));
const form = formSwitch("inclusive");
const search = searchBox();
const nothing = emptyState("No call paths", "Nothing here has a value of this metric.");
let shown = /** @type {string | null} */ (null);

function show() {
  const names = compact.columns.map(({ name }) => baseName(name));
  const name = names.find((known) => known === param("metric")) ?? names[0] ?? "";
  metric.show(name);
  form.show();
  form.element.hidden = Boolean(compact.callers);
  byRank?.show();
  search.show();
  if (name === shown) {
    if (nothing.hidden) explorer.draw();
    return;
  }
  shown = name;
  const profile = new Profile({ ...compact, columns: compact.columns.filter((_, i) => names[i] === name) });
  nothing.hidden = profile.tree.count > 0;
  explorer.element.hidden = !nothing.hidden;
  if (nothing.hidden) explorer.showProfile(profile);
}

const title = run.job ?? "Profile";
const facts = run.ranks === undefined ? "" : `${counted(run.ranks, "rank")}, ${run.state} when saved`;
const bar = el(
  "header",
  { class: "job-bar" },
  el("h1", { class: "clip", title }, shortened(title)),
  el("span", { class: "muted clip" }, facts),
  el("span", { class: "row clip" }, parameterBadges(run.parameters)),
  spacer(),
  metric.element,
  form.element,
  search.element,
);
const warnings = warningList();
// The verdict has those of the job itself.
warnings.show(compact.warnings.filter((warning) => !ranks?.warnings?.includes(warning)));
const options = run.options && el("p", { class: "options muted wrap" }, "Made with ", el("code", {}, run.options));
document.title = `${title} · Rankgrove`;
fill(
  document.body,
  el(
    "div",
    { class: "app exported" },
    bar,
    ranks && headline(ranks, embedded("whereNow"), embedded("loads")),
    el("main", { class: "view" }, options, warnings.element, nothing, explorer.element, byRank?.element),
  ),
);
if (!location.hash) history.replaceState(null, "", link("profile"));
listenToKeys();
addEventListener("hashchange", show);
show();

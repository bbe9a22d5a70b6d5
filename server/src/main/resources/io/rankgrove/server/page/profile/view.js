// A job's flame graph and table, beside what its ranks did.

import { getJson, jobPath } from "../core/api.js";
import { el, fill, patch } from "../core/dom.js";
import { baseName, metricOptions } from "../core/metrics.js";
import { link, param, setParams } from "../core/router.js";
import { hasStretch, stretchQuery } from "../core/stretch.js";
import { RankSide } from "../ranks/side.js";
import { ALL } from "../tree/call-tree.js";
import { Profile } from "../tree/profile.js";
import { Panel } from "../widgets/panel.js";
import { emptyState, errorState, noPathsYet, notice, warningList } from "../widgets/states.js";
import { profileDownloads } from "./downloads.js";
import { Explorer } from "./explorer.js";
import { filterBar } from "./filter-bar.js";
import { frameSteps, isSquashed } from "./question.js";
import { toolbar } from "./toolbar.js";

const UNFOLDED_BESIDE =
  "this row also has the values of folded frames, but the ranks below are of its own path alone; " +
  "turn off “Fold libraries” to see each path";
const ONE_OF_SEVERAL = "this row stands for several paths, but the ranks below are of the first alone";
const SUMMED_ANEW = "Squash sums inclusive values anew, so only the exclusive ones have a known imbalance";

/**
 * @param {HTMLElement} root
 * @param {import("../shell/views.js").JobContext} context
 */
export function mount(root, context) {
  const { job, signal, onParams, onData } = context;
  /** @type {Profile | null} */
  let profile = null;
  let revealed = "";
  const column = () => profile?.column(param("form"))?.name ?? "";
  const explorer = new Explorer(signal);
  const side = new RankSide(context);
  const panel = new Panel(signal);
  const imbalances = new Panel(signal);
  const warnings = warningList();
  const tools = toolbar(profileDownloads(job, () => profile));
  const foldNote = el("div", { class: "notices" });
  const filters = filterBar(() => ({
    name: exampleName(profile),
    column: profile?.column("exclusive")?.name ?? "time",
  }));
  fill(panel.body, warnings.element, explorer.element);
  side.element.prepend(foldNote);
  imbalances.element.classList.add("aside");
  root.append(
    tools.element,
    filters.element,
    imbalances.element,
    el("div", { class: "with-side" }, panel.element, side.element),
  );

  onParams(() => {
    tools.showParams();
    filters.showParams();
    const query = [...frameSteps(), ["metric", param("metric")], ["format", "compact"]];
    const asked = /** @type {import("../core/api.js").Query} */ (query);
    panel.loadIfNew(query, (asking) => getJson(jobPath(job, "frame"), asked, asking), showFrame, explain);
    explorer.draw();
    showRanks();
    revealSelection();
  });
  onData(() => {
    for (const part of [panel, imbalances, side]) part.refresh();
  });

  /** @param {import("../tree/profile.js").Compact} compact */
  function showFrame(compact) {
    profile = new Profile(compact);
    filters.showError(null);
    tools.showProfile(profile);
    tools.showMetrics(baseName(column()), metricOptions(compact.available));
    warnings.show(context.ownWarnings(compact.warnings));
    showRanks();
    revealSelection();
    if (profile.tree.count > 0) return explorer.showProfile(profile);
    side.rest();
    if (param("query")) return noMatch();
    if (hasStretch())
      return emptyState("Nothing ran in this stretch of time", "Files and other cumulative sources have no history.");
    return noPathsYet();
  }

  /** @param {import("../core/api.js").ApiError} error */
  function explain(error) {
    if (!profile) side.rest();
    const mistaken = error.option === "query" && error.cause !== "no-match";
    filters.showError(mistaken ? error : null);
    if (mistaken) return emptyState("The query has a mistake", "Mend it above, or start from one of the examples.");
    if (error.cause === "no-match") return noMatch();
    if (error.status !== 400 && error.status !== 422) return undefined;
    const state = errorState(error);
    if (error.option === "metric") {
      // The metric may have come along from another job, or be one that this stretch of time lacks.
      tools.showMetrics(param("metric"), [["", "The job's default"]]);
      state.append(clearing("metric", "Show the default metric"));
    } else if (error.option === "callers") {
      state.append(clearing("callers", "Show it top down"));
    } else {
      state.append(el("a", { href: link("profile", {}, job) }, "Show the whole job"));
    }
    return state;
  }

  /** Verdicts, alerts and other tabs link to paths that folding may hide. Only once, so that the user can fold again. */
  function revealSelection() {
    if (!profile || revealed === param("node")) return;
    revealed = param("node");
    if (revealed && profile.hasFolds && profile.tree.find(revealed) === ALL)
      setParams({ libraries: "shown" }, { replace: true });
  }

  /** Which column to ask the ranks about is known only from the frame. */
  function showRanks() {
    if (!profile || !column()) return;
    side.show({ column: column(), exclusive: profile.column("exclusive")?.name ?? "" });
    patch(foldNote, selectionNote(profile));
    const wanted = param("color") === "imbalance" && !profile.callers;
    const summedAnew = isSquashed() && column() === profile.inclusive?.name;
    if (wanted && !summedAnew) {
      const query = { ...stretchQuery(), thread: param("thread"), metric: column(), fields: "id,imbalance" };
      imbalances.loadIfNew(
        query,
        (asking) => getJson(jobPath(job, "ranks"), query, asking),
        showImbalances,
        (error) => notice(error),
      );
    } else if (imbalances.rest(wanted ? notice(SUMMED_ANEW) : el("div"))) {
      explorer.showImbalances(null);
    }
  }

  /** @param {{rows: {id: string, imbalance: number | null}[]}} answer */
  function showImbalances({ rows }) {
    explorer.showImbalances(new Map(rows.map(({ id, imbalance }) => [id, imbalance ?? Number.NaN])));
  }
}

/**
 * Says so if the selected row has other numbers than the recorded path beside it.
 *
 * @param {Profile} profile
 */
function selectionNote(profile) {
  const id = param("node");
  if (!isSquashed() || !profile.isOfSeveralPaths(id))
    return profile.differsFromPath(id, param("form")) ? [notice(UNFOLDED_BESIDE)] : [];
  /** @param {{currentTarget: HTMLButtonElement}} event */
  const onclick = ({ currentTarget }) =>
    setParams({ squash: null, node: null, zoom: null, search: currentTarget.value });
  const value = profile.tree.names[profile.tree.find(id)];
  return [notice(ONE_OF_SEVERAL), el("button", { type: "button", value, onclick }, "Show them without Squash")];
}

function noMatch() {
  const state = emptyState("No call path matches the query", "The query is valid. Loosen it, or try an example.");
  state.append(clearing("query", "Clear the query"));
  return state;
}

/**
 * @param {string} name of a parameter
 * @param {string} label
 */
function clearing(name, label) {
  return el("button", { type: "button", onclick: () => setParams({ [name]: null }) }, label);
}

/**
 * The selected region, or else the widest below a root.
 *
 * @param {Profile | null} profile
 */
function exampleName(profile) {
  if (!profile) return "solve";
  const { names, parents, widths } = profile.tree;
  const widest = parents.reduce(
    (best, parent, node) => (parent >= 0 && !(widths[node] <= widths[best]) ? node : best),
    -1,
  );
  return names[profile.tree.find(param("node"))] ?? names[widest] ?? names[0] ?? "solve";
}

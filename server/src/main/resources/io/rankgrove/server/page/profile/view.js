// A job's flame graph and table, beside what its ranks did.

import { getJson, jobPath } from "../core/api.js";
import { el, fill } from "../core/dom.js";
import { baseName, metricOptions } from "../core/metrics.js";
import { link, param } from "../core/router.js";
import { hasStretch, stretchQuery } from "../core/stretch.js";
import { RankSide } from "../ranks/side.js";
import { Profile } from "../tree/profile.js";
import { downloadMenu } from "../widgets/download.js";
import { Panel } from "../widgets/panel.js";
import { emptyState, errorState, noPathsYet, notice, warningList } from "../widgets/states.js";
import { Explorer } from "./explorer.js";
import { filterBar } from "./filter-bar.js";
import { FRAME_FORMATS, frameSteps } from "./question.js";
import { toolbar } from "./toolbar.js";

/**
 * @param {HTMLElement} root
 * @param {import("../shell/views.js").JobContext} context
 */
export function mount(root, context) {
  const { job, signal, onParams, onData } = context;
  /** @type {Profile | null} */
  let profile = null;
  const column = () => profile?.column(param("form"))?.name ?? "";
  const explorer = new Explorer(signal);
  const side = new RankSide(context);
  const panel = new Panel(signal);
  const imbalances = new Panel(signal);
  const warnings = warningList();
  const tools = toolbar(
    downloadMenu(FRAME_FORMATS, () => ({
      name: job,
      path: jobPath(job, "frame"),
      query: [...frameSteps(), ["metric", chosenColumn()]],
    })),
  );
  const filters = filterBar(() => ({
    name: exampleName(profile),
    column: profile?.column("exclusive")?.name ?? "time",
  }));
  fill(panel.body, warnings.element, explorer.element);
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
  });
  onData(() => {
    for (const part of [panel, imbalances, side]) part.refresh();
  });

  /** Left to themselves, formats take the columns that suit them. */
  function chosenColumn() {
    return param("metric") || param("form") ? column() : "";
  }

  /** @param {import("../tree/profile.js").Compact} compact */
  function showFrame(compact) {
    profile = new Profile(compact);
    filters.showError(null);
    tools.showMetrics(baseName(column()), metricOptions(compact.available));
    warnings.show(context.ownWarnings(compact.warnings));
    showRanks();
    if (profile.tree.count > 0) return explorer.showProfile(profile);
    side.rest();
    if (param("query"))
      return emptyState("No call path matches the query", "Try one of the examples, or clear the query.");
    if (hasStretch())
      return emptyState("Nothing ran in this stretch of time", "Files and other cumulative sources have no history.");
    return noPathsYet();
  }

  /** @param {import("../core/api.js").ApiError} error */
  function explain(error) {
    if (!profile) side.rest();
    const ofQuery = error.option === "query";
    filters.showError(ofQuery ? error : null);
    if (ofQuery) return emptyState("The query has a mistake", "Mend it above, or start from one of the examples.");
    if (error.status !== 400 && error.status !== 422) return undefined;
    const state = errorState(error);
    state.append(el("a", { href: link("profile", {}, job) }, "Show the whole job"));
    return state;
  }

  /** Which column to ask the ranks about is known only from the frame. */
  function showRanks() {
    if (!profile || !column()) return;
    const name = profile.tree.names[profile.tree.find(param("node"))];
    side.show({ column: column(), exclusive: profile.column("exclusive")?.name ?? "", name });
    if (param("color") === "imbalance") {
      const query = { metric: column(), fields: "id,imbalance", thread: param("thread"), ...stretchQuery() };
      imbalances.loadIfNew(
        query,
        (asking) => getJson(jobPath(job, "ranks"), query, asking),
        showImbalances,
        (error) => notice(error),
      );
    } else if (imbalances.rest(el("div"))) {
      explorer.showImbalances(null);
    }
  }

  /** @param {{rows: {id: string, imbalance: number | null}[]}} answer */
  function showImbalances({ rows }) {
    explorer.showImbalances(new Map(rows.map(({ id, imbalance }) => [id, imbalance ?? Number.NaN])));
  }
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

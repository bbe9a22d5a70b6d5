import { el, fill, spacer } from "../core/dom.js";
import { counted, percentage, quantity, shortened } from "../core/format.js";
import { param, setParams } from "../core/router.js";
import { diverging } from "../core/scales.js";
import { ALL } from "../tree/call-tree.js";
import { FlameGraph } from "../tree/flame-graph.js";
import { paramChoice, searchBox } from "../widgets/bound.js";
import { legend } from "../widgets/controls.js";
import { RecordTable } from "../widgets/record-table.js";
import { figures, jobOf } from "../widgets/runs.js";
import { warningList } from "../widgets/states.js";
import { changeColumns } from "./columns.js";
import { changeColor, FULL_COLOR_SHARE, growthText, signed } from "./comparison.js";

/**
 * The totals, the flame graph and the table of a comparison.
 *
 * @param {AbortSignal} signal
 */
export function diffSheet(signal) {
  /** @type {string[]} */
  let ids = [];
  const select = (/** @type {string | undefined} */ node) => setParams({ node }, { replace: true });
  const zoomTo = (/** @type {number} */ node) => setParams({ zoom: ids[node] });
  const flame = new FlameGraph({ select: (node) => select(ids[node]), zoom: zoomTo, signal });
  /** @type {RecordTable<import("./columns.js").Line>} */
  const table = new RecordTable("Changed paths", {
    key: ({ node }) => ids[node],
    select,
    sort: (sort) => setParams({ sort }),
    zoomIn: () => setParams({ zoom: param("node") }),
    stepBack: () => (param("zoom") ? zoomTo(ALL) : select("")),
  });
  const widths = paramChoice("Width", "width", [
    ["", "Both runs"],
    ["base", "Base"],
    ["new", "New"],
  ]);
  const colors = paramChoice("Colour", "color", [
    ["", "With callees"],
    ["own", "Own change"],
  ]);
  const search = searchBox();
  const reset = el("button", { type: "button", onclick: () => zoomTo(ALL) }, "Zoom out");
  const [warnings, totals, extent] = [
    warningList(),
    el("div", { class: "card totals" }),
    el("span", { class: "muted clip" }),
  ];
  const scale = legend(diverging, `−${100 * FULL_COLOR_SHARE}%`, `+${100 * FULL_COLOR_SHARE}%`);
  const graph = el(
    "section",
    { class: "card" },
    el(
      "header",
      {},
      el("h2", {}, "Flame graph"),
      scale,
      spacer(),
      reset,
      widths.element,
      colors.element,
      search.element,
    ),
    flame.element,
  );
  const list = el("section", { class: "card" }, el("header", {}, el("h2", {}, "Changes"), extent), table.element);
  return {
    element: el("div", { class: "sheet" }, warnings.element, totals, el("div", { class: "split diff" }, graph, list)),
    /** @param {import("./comparison.js").Comparison} comparison */
    show(comparison) {
      const { diff } = comparison;
      const tree = comparison.tree(param("width"));
      ids = tree.ids;
      const zoom = tree.find(param("zoom"));
      const matches = tree.search(param("search"));
      const shown = param("color") === "own" ? comparison.own : comparison.whole;
      const inside = new Uint8Array(tree.count);
      for (let node = 0; node < tree.count; node++)
        inside[node] = Number(zoom === ALL || node === zoom) || (inside[tree.parents[node]] ?? 0);
      const lines = comparison.rows.filter(({ node }) => inside[node] && (!matches || matches.hits[node]));
      warnings.show(diff.warnings);
      fill(totals, totalFigures(diff));
      widths.show();
      colors.show();
      colors.element.hidden = !comparison.hasBothForms;
      search.show();
      reset.hidden = zoom === ALL;
      const count =
        lines.length < diff.rows.length
          ? `${lines.length} of ${counted(diff.rows.length, "path")}`
          : counted(lines.length, "path");
      extent.textContent = `${count}; ${shortened(diff.metric, 60)}, ${diff.reduce} over ranks`;
      flame.show({
        tree,
        zoom,
        selected: tree.find(param("node")),
        matches,
        color: (node) => changeColor(shown[node]),
        note: (node) => (shown[node] ? growthText(shown[node]) : ""),
        describe: (node) => comparison.describe(node),
      });
      table.show(changeColumns(diff), lines, { sort: param("sort") || "-size", selected: param("node") });
    },
  };
}

/** @param {import("./comparison.js").Diff} diff */
function totalFigures({ total, unit, gate, baseRuns, newRuns, baseMatchedPercent, newMatchedPercent }) {
  const amount = (/** @type {number | null | undefined} */ value) => quantity(value, unit);
  /** @type {Parameters<typeof figures>[0]} */
  const list = [
    ["Base", amount(total?.base), runsText(baseRuns)],
    ["New", amount(total?.new), runsText(newRuns)],
    [
      "Change",
      total ? growthText(total) : "–",
      total
        ? `${signed(total.change ?? 0, amount)}${total.withinSpread ? ", within the spread" : ""}`
        : "the metric has no total",
    ],
    [
      "On paths that both have",
      percentage(baseMatchedPercent),
      `of the base, ${percentage(newMatchedPercent)} of the new`,
    ],
  ];
  if (gate) {
    const causes = [gate.totalFails && "the total", gate.failingPaths > 0 && counted(gate.failingPaths, "path")].filter(
      Boolean,
    );
    list.push([
      "Gate",
      el("span", { class: gate.failed ? "failed" : "passed" }, gate.failed ? "Failed" : "Passed"),
      causes.join(" and "),
    ]);
  }
  return figures(list);
}

/** @param {import("./comparison.js").Runs} runs */
function runsText(runs) {
  return el(
    "span",
    { title: shortened(runs.map(({ source }) => jobOf(source)).join(", "), 2000) },
    runs.length === 1 ? counted(runs[0].ranks, "rank") : `median of ${runs.length} runs`,
  );
}

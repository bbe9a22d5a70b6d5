// Each call path over a series of runs, and the run at which it changed.

import { moreControls, paramBox } from "../widgets/bound.js";
import { REPORT_FORMATS } from "../widgets/download.js";
import { reduceChoice } from "../widgets/runs.js";
import { mountRunsView } from "../widgets/runs-view.js";
import { trendSheet } from "./sheet.js";

const RARE = ["group", "min-change", "min-share"];

/**
 * @param {HTMLElement} root
 * @param {import("../shell/views.js").Context} context
 */
export function mount(root, context) {
  mountRunsView(root, context, {
    route: "trend",
    passedOn: ["reduce", "by", ...RARE],
    top: 500,
    fileName: "trend",
    formats: REPORT_FORMATS,
    common: [reduceChoice(), paramBox("Order by", "by", { placeholder: "time", size: 10 })],
    rare: moreControls("Options", RARE, [
      paramBox("Group by", "group", { placeholder: "such as compiler", size: 14 }),
      paramBox("Least change, %", "min-change", { placeholder: "3", size: 4, inputmode: "decimal" }),
      paramBox("Least share, %", "min-share", { placeholder: "0.1", size: 4, inputmode: "decimal" }),
    ]),
    invitation: [
      "Find the run at which a path changed",
      "Choose a name to follow all its runs, or a pattern such as nightly-*. Each call path is searched for steps and drifts that its noise does not explain.",
    ],
    read,
    sheet: trendSheet(context.signal),
  });
}

/** @param {import("./answer.js").Trend} trend */
function read(trend) {
  const groups = trend.groups.filter(({ series }) => series.length > 0);
  if (groups.length === 0) return null;
  return { metric: trend.metric, firstRun: groups[0].runs[0].source, shown: { ...trend, groups } };
}

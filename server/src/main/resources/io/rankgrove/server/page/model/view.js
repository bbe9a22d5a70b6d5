// How each call path grows over runs of several sizes.

import { checkBox, moreControls, paramBox, paramChoice } from "../widgets/bound.js";
import { REPORT_FORMATS } from "../widgets/download.js";
import { mountRunsView } from "../widgets/runs-view.js";
import { modelSheet } from "./sheet.js";

const RARE = ["measure", "parameter", "min-share", "negative-exponents"];
const MOST_PATHS = 1000;

/**
 * @param {HTMLElement} root
 * @param {import("../shell/views.js").Context} context
 */
export function mount(root, context) {
  mountRunsView(root, context, {
    route: "model",
    passedOn: ["at", "sort", "scaling", ...RARE],
    top: MOST_PATHS,
    fileName: "scaling",
    formats: [...REPORT_FORMATS, ["extrap", "extrap.txt", "The measurements, for Extra-P"]],
    common: [
      paramBox("Predict at", "at", { placeholder: "such as p=4096", size: 12 }),
      paramChoice("Scaling", "scaling", [
        ["", "Weak"],
        ["weak-threaded", "Weak, threaded"],
        ["strong", "Strong"],
      ]),
    ],
    rare: moreControls("Options", RARE, [
      paramChoice("Fit the", "measure", [
        ["", "Mean"],
        ["median", "Median"],
        ["min", "Minimum"],
        ["max", "Maximum"],
      ]),
      paramBox("Parameters", "parameter", { placeholder: "those that vary", size: 14 }),
      paramBox("Least share, %", "min-share", { placeholder: "0", size: 4, inputmode: "decimal" }),
      checkBox("Falling terms", "negative-exponents", "Also try terms such as 1/p, for a problem of fixed size"),
    ]),
    invitation: [
      "Find the path that will not scale",
      "Choose runs of one program at five or more sizes. Each call path gets a formula, and the paths are ranked by how they grow.",
    ],
    read,
    sheet: modelSheet(context.signal),
  });
}

/** @param {import("./answer.js").Models} models */
function read(models) {
  if (models.series.length === 0) return null;
  // Unless one is named, the answer has every metric, the default first.
  const { metric } = models.series[0];
  const series = models.series.filter((one) => one.metric === metric);
  if (series.length === MOST_PATHS) models.warnings.push(`these are the first ${MOST_PATHS} paths; a download has all`);
  return { metric, firstRun: models.runs[0].source, shown: { ...models, series } };
}

import { el, fill, spacer } from "../core/dom.js";
import { counted, pathText, percentage, quantity, shortened } from "../core/format.js";
import { link, param, setParams } from "../core/router.js";
import { dropDown, segmented } from "../widgets/controls.js";
import { RecordTable } from "../widgets/record-table.js";
import { figures, jobOf, pathCell, pathKey } from "../widgets/runs.js";
import { warningList } from "../widgets/states.js";
import { formula, pointText } from "./answer.js";
import { curvesOfLargest, curvesOfPath } from "./curves.js";
import { Plot } from "./plot.js";

/** @typedef {import("./answer.js").Series} Series */

/** @type {(unit: string) => import("../widgets/record-table.js").Column<Series>[]} */
const columns = (unit) => [
  { id: "path", title: "Path", text: true, cell: ({ path }) => pathCell(path) },
  {
    id: "model",
    title: unit ? `Model, in ${shortened(unit, 12)}` : "Model",
    cell: (series) => [doubt(series), formula(series.model)],
  },
  { id: "prediction", title: "Predicted", cell: ({ prediction }) => quantity(prediction, unit) },
  {
    id: "share",
    title: "Share",
    hint: "Of all predictions",
    cell: ({ predictedSharePercent }) => percentage(predictedSharePercent),
  },
];

/**
 * The ranked paths, the plot of the selected one, and that of the largest.
 *
 * @param {AbortSignal} signal
 */
export function modelSheet(signal) {
  /** @type {RecordTable<Series>} */
  const table = new RecordTable("Ranked paths", {
    key: ({ path }) => pathKey(path),
    select: (path) => setParams({ path }, { replace: true }),
  });
  const order = segmented(
    "Rank by",
    [
      ["growth", "Growth"],
      ["prediction", "Prediction"],
    ],
    (sort) => setParams({ sort }),
  );
  const axes = segmented(
    "Axes",
    [
      ["", "Log"],
      ["linear", "Linear"],
    ],
    (scale) => setParams({ scale }),
  );
  const along = dropDown("Along", [], (axis) => setParams({ axis }));
  const [one, largest] = [new Plot("The selected path's model", signal), new Plot("The largest paths' models", signal)];
  const [warnings, verdict, notes] = [warningList(), el("div"), el("span", { class: "row" })];
  const [extent, name, largestTitle] = [
    el("span", { class: "muted clip" }),
    el("h2", { class: "clip" }),
    el("h2", { class: "clip" }),
  ];
  const key = el("span", { class: "legend" }, "● measured  ─ fitted  ◇ predicted");
  const used = el("footer", { class: "runs-used" });
  const list = el(
    "section",
    { class: "card" },
    el("header", {}, el("h2", {}, "Paths"), extent, spacer(), order.element),
    table.element,
    used,
  );
  const plots = el(
    "div",
    { class: "model-plots" },
    el(
      "section",
      { class: "card" },
      el("header", {}, name, notes, spacer(), along.element, axes.element),
      verdict,
      one.element,
    ),
    el("section", { class: "card" }, el("header", {}, largestTitle, spacer(), key), largest.element),
  );
  return {
    element: el("div", { class: "sheet" }, warnings.element, el("div", { class: "split model" }, list, plots)),
    /** @param {import("./answer.js").Models} models with at least one series */
    show(models) {
      const { parameters } = models;
      const series = models.series.find(({ path }) => pathKey(path) === param("path")) ?? models.series[0];
      const axis = Math.max(0, parameters.indexOf(param("axis")));
      const target = pointText(parameters, models.at);
      warnings.show(models.warnings);
      extent.textContent = `${counted(models.runs.length, "run")} at ${counted(models.points.length, "point")}, predicted at ${target}`;
      fill(used, el("span", { class: "muted" }, "Runs used"), runLinks(models));
      order.show(models.sort);
      axes.show(param("scale"));
      along.show(
        parameters[axis],
        parameters.map((parameter) => [parameter, parameter]),
      );
      along.element.hidden = parameters.length < 2;
      table.show(columns(series.unit), models.series, { sort: "", selected: pathKey(series.path) });
      name.textContent = shortened(series.path[series.path.length - 1]);
      name.title = pathText(series.path, 600);
      fill(
        notes,
        series.notes.map((note) => el("span", { class: "badge warning" }, noteText(note))),
      );
      fill(verdict, verdictOn(series, target));
      largestTitle.textContent = `The largest at ${target}`;
      const chart = { parameter: parameters[axis], unit: series.unit, linear: param("scale") === "linear" };
      one.show({ ...chart, curves: curvesOfPath(models, series, axis) });
      largest.show({ ...chart, curves: curvesOfLargest(models, axis) });
    },
  };
}

/**
 * @param {Series} series
 * @param {string} target
 */
function verdictOn({ model, metric, unit, prediction }, target) {
  return figures([
    [`Model of ${shortened(metric, 40)}${unit && `, in ${unit}`}`, formula(model)],
    [`At ${target}`, quantity(prediction, unit)],
    ["Mean error", percentage(model.smape)],
    ["Adjusted R²", model.terms.length > 0 && model.ar2 !== null ? model.ar2.toFixed(3) : "–"],
  ]);
}

/** @param {import("./answer.js").Models} models */
function runLinks({ runs, parameters }) {
  return runs.map(({ source, point }) =>
    el(
      "a",
      { class: "badge", href: link("profile", {}, jobOf(source)) },
      `${shortened(jobOf(source).replace(/@$/, ""), 40)}: ${pointText(parameters, point)}`,
    ),
  );
}

/** @param {Series} series */
function doubt({ notes }) {
  const text = notes.map(noteText).join(", ");
  return notes.length > 0 && el("span", { class: "doubt", role: "img", title: text, "aria-label": text }, "▲");
}

/** @param {string} note */
function noteText(note) {
  return note.replaceAll(/[-_]/g, " ");
}

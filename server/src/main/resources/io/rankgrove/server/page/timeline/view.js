// When each rank of a job was busy with what.

import { getJson, jobPath } from "../core/api.js";
import { el, fill, spacer } from "../core/dom.js";
import { counted, quantity } from "../core/format.js";
import { link, param, setParams } from "../core/router.js";
import { sequential } from "../core/scales.js";
import { legend } from "../widgets/controls.js";
import { downloadMenu, REPORT_FORMATS } from "../widgets/download.js";
import { Panel } from "../widgets/panel.js";
import { RecordTable } from "../widgets/record-table.js";
import { emptyState, warningList } from "../widgets/states.js";
import { definitions, timelineQuery } from "./answer.js";
import { TimelineMap } from "./map.js";
import { meanFigures, SUMMARY_COLUMNS } from "./summary.js";
import { timelineToolbar } from "./toolbar.js";

/** @typedef {import("./answer.js").Timeline} Timeline */

/** The server joins consecutive ranks into this many rows, so that each row has a pixel. */
const MOST_ROWS = 128;
const ZOOM = ["start", "end", "rank"];

/**
 * @param {HTMLElement} root
 * @param {import("../shell/views.js").JobContext} context
 */
export function mount(root, context) {
  const { signal, job, onParams, onData } = context;
  const path = jobPath(job, "timeline");
  const toolbar = timelineToolbar(
    downloadMenu(REPORT_FORMATS, () => ({ name: `${job}-timeline`, path, query: timelineQuery() })),
  );
  const sheet = timelineSheet(context);
  const panel = new Panel(signal);
  panel.body.append(sheet.element);
  root.append(...toolbar.elements, panel.element);

  /** @type {Timeline | null} */
  let timeline = null;
  let occurring = { define: /** @type {string | null} */ (null), names: /** @type {string[]} */ ([]) };

  /** @param {AbortSignal} asking */
  async function ask(asking) {
    const [query, define] = [timelineQuery(), param("define")];
    /** @type {Timeline} */
    const answer = await getJson(path, { ...query, rows: MOST_ROWS }, asking);
    if (!query.category) {
      occurring = { define, names: answer.categories.slice(0, query.overlap ? -1 : undefined) };
    } else if (occurring.define !== define) {
      occurring = {
        define,
        names: (await getJson(path, { bins: 1, rows: 1, define: definitions() }, asking)).categories,
      };
    }
    return answer;
  }

  /** @param {Timeline} answer */
  function show(answer) {
    timeline = answer.rows.length > 0 ? answer : null;
    toolbar.show(occurring.names);
    return timeline
      ? sheet.show(timeline)
      : emptyState("Nothing ran here", "The chosen ranks, threads and streams have no time ranges.");
  }

  onParams(() => {
    toolbar.show(occurring.names);
    panel.loadIfNew(timelineQuery(), ask, show, explain);
    if (timeline) sheet.show(timeline);
  });
  onData(() => panel.refresh());
}

/** @param {import("../core/api.js").ApiError} error */
function explain(error) {
  if (error.option !== "source") return undefined;
  const example = el("code", {}, "RANKGROVE_RANGES='compute=solve*,MPI_*'");
  return emptyState(
    "This job has sent no time ranges",
    "Name the regions to follow where it runs, as in ",
    example,
    ", or add a PyTorch, Chrome or Nsight Systems trace to it.",
  );
}

/**
 * The map and the summary side by side.
 *
 * @param {import("../shell/views.js").JobContext} context
 */
function timelineSheet({ job, signal, ownWarnings }) {
  const select = (/** @type {string | number} */ mark) => setParams({ mark }, { replace: true });
  const zoomOut = () => setParams(ZOOM.some(param) ? { start: null, end: null, rank: null } : { mark: null });
  /** @param {import("./map.js").Extent} extent */
  const zoom = ({ startNs, endNs, ranks }) =>
    setParams({ start: `${startNs}ns`, end: `${endNs}ns`, rank: ranks ?? param("rank") });
  const map = new TimelineMap({ zoom, zoomOut, select }, signal);
  /** @type {RecordTable<import("./answer.js").RankSummary>} */
  const table = new RecordTable("Summary of each rank", {
    key: ({ rank }) => String(rank),
    select,
    sort: (sort) => setParams({ sort }),
    stepBack: zoomOut,
  });
  const [warnings, scale, means] = [warningList(), el("span", { class: "row" }), el("div")];
  const [title, extent] = [el("h2"), el("span", { class: "muted clip" })];
  const reset = el("button", { type: "button", onclick: zoomOut }, "Zoom out");
  const profile = el("a");
  const hint = el(
    "span",
    { class: "muted clip hint" },
    "Drag to zoom. Keys: arrows move, Enter zooms, Space marks a rank, Esc zooms out.",
  );
  const lanes = el(
    "section",
    { class: "card" },
    el("header", {}, title, extent, spacer(), reset, scale),
    map.element,
    el("footer", {}, map.readout, hint),
  );
  const summary = el(
    "section",
    { class: "card" },
    el("header", {}, el("h2", {}, "Summary"), spacer(), profile),
    means,
    table.element,
  );
  return {
    element: el("div", { class: "sheet" }, warnings.element, el("div", { class: "split timeline" }, lanes, summary)),
    /** @param {Timeline} timeline */
    show(timeline) {
      const mark = param("mark");
      const ranks = timeline.summary.length;
      const rowCount = timeline.rows.length / timeline.categories.length;
      warnings.show(ownWarnings(timeline.warnings));
      title.textContent = timeline.measure === "load" ? "Load" : "Coverage";
      extent.textContent = `${counted(ranks, "rank")}${rowCount < ranks ? ` in ${rowCount} rows` : ""} over ${quantity(timeline.endNs - timeline.startNs, "ns")}, bins of ${quantity(timeline.binWidthNs, "ns")}`;
      reset.hidden = !ZOOM.some(param);
      profile.href = link("profile", { rank: mark }, job);
      profile.textContent = `Profile of rank ${mark}`;
      profile.hidden = !/^\d+$/.test(mark);
      fill(means, meanFigures(timeline.summary));
      table.show(SUMMARY_COLUMNS, timeline.summary, { sort: param("sort") || "rank", selected: mark });
      fill(scale, legend(sequential, "0%", `${map.show(timeline, mark ? Number(mark) : null)}%`));
    },
  };
}

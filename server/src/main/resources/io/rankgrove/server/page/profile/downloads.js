import { jobPath } from "../core/api.js";
import { param } from "../core/router.js";
import { downloadMenu } from "../widgets/download.js";
import { frameSteps } from "./question.js";

/** @typedef {import("../tree/profile.js").Profile} Profile */

/** @type {import("../widgets/download.js").Formats} */
const FORMATS = [
  ["html", "html", "This view and the verdict, as one file"],
  ["tree", "txt", "As the command prints it"],
  ["csv", "csv", "For a spreadsheet"],
  ["parquet", "parquet", "For DuckDB, pandas or Spark"],
  ["json", "json", "Rows with their paths"],
  ["compact", "json", "Arrays by node"],
  ["folded", "folded", "Stacks for other flame graphs"],
  ["pprof", "pb.gz", "For go tool pprof"],
  ["speedscope", "speedscope.json", "For the viewer speedscope"],
  ["dot", "dot", "For Graphviz"],
  ["literal", "json", "For Hatchet's from_literal"],
  ["hatchet", "json", "For Hatchet's from_json"],
  ["hdf5", "h5", "Plain datasets"],
  ["timemory", "json", "timemory's flat layout"],
  ["timemory-tree", "tree.json", "timemory's tree layout"],
];

/**
 * @param {string} job
 * @param {() => Profile | null} shown
 */
export function profileDownloads(job, shown) {
  return downloadMenu(FORMATS, (format) => {
    const profile = shown();
    const query = frameSteps();
    for (const column of profile ? columnsFor(format, profile) : []) query.push(["metric", column?.name]);
    return { name: param("callers") ? `${job}-callers` : job, path: jobPath(job, "frame"), query };
  });
}

/**
 * A format with room for every column is given none, and so has them all.
 *
 * @param {string} format
 * @param {Profile} profile
 */
function columnsFor(format, profile) {
  if (format === "tree") return [...profile.forms, ...profile.bytes];
  if (format === "dot") return [profile.column(param("form"))];
  const ofOneMetric = ["html", "compact", "folded", "pprof", "speedscope"].includes(format);
  return ofOneMetric && param("metric") ? [profile.column("exclusive")] : [];
}

// Turns the address into the steps of a frame.

import { param } from "../core/router.js";
import { stretchQuery } from "../core/stretch.js";

/** @type {import("../widgets/download.js").Formats} */
export const FRAME_FORMATS = [
  ["html", "html", "This flame graph and table, as one file"],
  ["tree", "txt", "As the command prints it"],
  ["csv", "csv", "For a spreadsheet"],
  ["parquet", "parquet", "For DuckDB, pandas or Spark"],
  ["json", "json", "Rows with their paths"],
  ["compact", "json", "Arrays by node"],
  ["folded", "folded", "Stacks for other flame graphs"],
  ["pprof", "pb.gz", "With ranks and threads as labels"],
  ["speedscope", "speedscope.json", "A profile for each rank"],
  ["dot", "dot", "For Graphviz"],
  ["literal", "json", "For Hatchet's from_literal"],
  ["hatchet", "json", "For Hatchet's from_json"],
  ["hdf5", "h5", "Plain datasets"],
  ["timemory", "json", "timemory's flat layout"],
  ["timemory-tree", "tree.json", "timemory's tree layout"],
];

/**
 * Locations come first, so that the server merges them as it reads and a query tests the numbers that are shown.
 *
 * @returns {[string, string | boolean][]}
 */
export function frameSteps() {
  const rank = param("rank");
  const reduce = rank ? "" : param("across");
  return [
    ...Object.entries(stretchQuery()),
    ["rank", rank],
    ["thread", param("thread")],
    ["collapse", reduce || rank ? "threads" : "all"],
    ["reduce", reduce],
    ["query", param("query")],
    ["no-squash", Boolean(param("query")) && !param("squash")],
  ];
}

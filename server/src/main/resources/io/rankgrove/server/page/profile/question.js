// Turns the address into the steps of a frame.

import { param } from "../core/router.js";
import { stretchQuery } from "../core/stretch.js";

export function isSquashed() {
  return Boolean(param("squash") && param("query"));
}

/**
 * Locations come first, so that the server merges them as it reads and a query tests the numbers that are shown.
 *
 * @returns {[string, import("../core/api.js").Value][]}
 */
export function frameSteps() {
  const rank = param("rank");
  const reduce = rank ? "" : param("across");
  return [
    ...Object.entries(stretchQuery()),
    ["rank", rank],
    ["thread", param("thread")],
    ["collapse", reduce || rank ? "threads" : "all"],
    ["fold-libraries", !param("libraries")],
    ["reduce", reduce],
    ["query", param("query")],
    ["no-squash", Boolean(param("query")) && !param("squash")],
    ["callers", Boolean(param("callers"))],
  ];
}

import { el, spacer } from "../core/dom.js";
import { counted, duration, pathText } from "../core/format.js";
import { callText, ranksName } from "./labels.js";
import { fullSentence } from "./verdict.js";

/**
 * The ranks, grouped by the path that each has open.
 *
 * @param {import("./answers.js").WhereNow} answer
 * @param {number} most how many groups to list, and calls of a group
 */
export function whereNowLines({ holdup, groups, finishedRanks, outsideRanks, staleRanks }, most) {
  return [
    holdup?.kind === "held-up" &&
      el("p", { class: "whereabouts wrap" }, el("strong", {}, fullSentence(holdup.message))),
    ...groups.slice(0, most).map(({ ranks, path, stayedMs, sampled, calls = [] }) => {
      // Helper threads are idle in a healthy job too.
      const stuck = stayedMs >= 1000 && path[0] !== "(other threads)";
      const stay = stuck ? `${sampled ? "blocked" : "in one call"} for ${duration(stayedMs)}` : "";
      return line(ranks, [pathText(path, 120), ...calls.slice(0, most).map(callText)], stay);
    }),
    groups.length > most && el("p", { class: "whereabouts muted" }, "Larger groups are on other paths."),
    line(staleRanks, ["Silent"]),
    line(outsideRanks, ["In no region"]),
    line(finishedRanks, ["Finished"]),
  ];
}

/**
 * @param {number[]} ranks
 * @param {string[]} texts
 */
function line(ranks, texts, stay = "") {
  return (
    ranks.length > 0 &&
    el(
      "div",
      { class: "whereabouts" },
      el(
        "div",
        { class: "row" },
        el("strong", { class: "clip" }, ranksName(ranks)),
        spacer(),
        stay !== "" && el("span", { class: "badge warning" }, stay),
        ranks.length > 1 && el("span", { class: "muted number" }, counted(ranks.length, "rank")),
      ),
      texts.map((text) => el("p", { class: "muted wrap" }, text)),
    )
  );
}

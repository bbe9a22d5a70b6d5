// How ranks and their calls are named in texts and on axes.

import { rankList } from "../core/format.js";

/** @param {import("./answers.js").Place} place */
export function placeName({ rank, host }) {
  return ranksName([rank], host);
}

/**
 * Such as "Rank 3 on node1" or "Ranks 4–7 on node2".
 *
 * @param {number[]} ranks ascending
 * @param {string} host of them all, or empty
 */
export function ranksName(ranks, host = "") {
  return `${ranks.length === 1 ? "Rank" : "Ranks"} ${rankList(ranks, 4)}${host && ` on ${host}`}`;
}

/** @param {import("./answers.js").OpenCall} call */
export function callText({ rank, peer, tag, communicator }) {
  const known = Object.entries({ peer, tag, communicator }).filter(([, value]) => value !== null);
  return `Rank ${rank}: ${known.map((part) => part.join(" ")).join(", ")}`;
}

/**
 * About `count` round ranks, each under the middle of its bar.
 *
 * @param {number} from
 * @param {number} to one past the last
 * @returns {[number, string][]}
 */
export function rankTicks(from, to, count = 5) {
  const least = Math.max(1, (to - from - 1) / count);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => power * factor * 1.4 >= least) ?? 10);
  const first = Math.ceil(from / step) * step;
  const ranks = Array.from({ length: Math.ceil((to - first) / step) }, (_, i) => first + i * step);
  return ranks.map((rank) => [rank + 0.5, String(rank)]);
}

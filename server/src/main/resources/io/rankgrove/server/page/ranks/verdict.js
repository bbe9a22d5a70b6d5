// Draws what holds a job up. It fetches nothing and reads no address, so an exported file can use it too.

import { el } from "../core/dom.js";
import { dateTime, duration, isSize, pathText, quantity, ratio } from "../core/format.js";
import { notice, sentence } from "../widgets/states.js";
import { callText, placeName, ranksName } from "./labels.js";

/** @typedef {import("./answers.js").Ranks} Ranks */
/** @typedef {import("../core/dom.js").Child} Child */

/**
 * @typedef {object} Actions Without one, its links are plain text.
 * @property {(id: string) => void} [choosePath]
 * @property {(sinceMs: number, untilMs: number | null) => void} [chooseStretch] with no end for one that goes on
 */

const EPISODES_SHOWN = 3;
const NAMES_SHOWN = 3;
const CALLS_SHOWN = 4;

/**
 * A failure, a hang, the verdict on balance, and the warnings that they do not already give.
 *
 * @param {{ranks: Ranks, whereNow?: import("./answers.js").WhereNow | null}} answers
 * @param {Actions} actions
 */
export function verdictView({ ranks, whereNow }, actions = {}) {
  const balance = (/** @type {boolean} */ troubled) =>
    (!troubled || ranks.verdict === "slow") && balanceVerdict(ranks, actions);
  return withTroubles(ranks, whereNow, balance);
}

/**
 * A job can fail or hang although its balance cannot be judged.
 *
 * @param {string} reason
 * @param {import("../core/api.js").Job} status
 * @param {import("./answers.js").WhereNow | null} whereNow
 */
export function noVerdictView(reason, { failure, warnings }, whereNow) {
  // The status words the failure only among its warnings.
  const troubles = { failure: failure && { ...failure, host: "", message: "" }, warnings };
  return withTroubles(troubles, whereNow, () => notice(`no verdict: ${reason}`));
}

/**
 * @param {Pick<Ranks, "failure" | "warnings">} troubles
 * @param {import("./answers.js").WhereNow | null | undefined} whereNow
 * @param {(troubled: boolean) => Child} balance
 */
function withTroubles({ failure, warnings }, whereNow, balance) {
  const holdup = whereNow?.holdup?.kind === "held-up" ? null : whereNow?.holdup;
  const told = [failure, holdup].flatMap((trouble) => trouble?.message || []);
  return el(
    "div",
    { class: "verdicts" },
    failure && failed(failure, whereNow?.groups ?? []),
    holdup && hung(holdup, whereNow?.groups ?? [], Boolean(failure)),
    balance(told.length > 0),
    warnings.flatMap((warning) => untold(warning, told) || []).map((warning) => notice(warning)),
  );
}

/**
 * Whether any rank is slow, since when and where.
 *
 * @param {Ranks} answer
 * @param {Actions} actions
 */
export function balanceVerdict(answer, actions) {
  const { slowRank, unit, reason } = answer;
  const episodes = answer.episodes.slice(0, EPISODES_SHOWN).map((episode) => episodeLine(episode, answer, actions));
  const when = answer.stretch ? " in this stretch" : "";
  if (answer.rankCount === 1) return block("unknown", "The job has one rank", "There is no other to compare it with.");
  if (slowRank && answer.verdict === "balanced") {
    const [median, most] = [slowRank.medianWork, slowRank.work].map((work) => unbroken(work, unit));
    const evidence = `The median rank works ${median}, and none over ${most}.`;
    return block("balanced", `The ranks are balanced${when}`, evidence, ...episodes);
  }
  if (slowRank && answer.verdict === "slow") {
    const { slowRanks, slowHost } = answer;
    const title = `${ranksName(slowRanks, slowHost)} ${slowRanks.length === 1 ? "is" : "are"} slow${when}`;
    if (reason) return block("slow", title, fullSentence(reason), ...episodes);
    const { work, imbalance, waiting, meanWaiting } = slowRank;
    const who = slowRanks.length === 1 ? "it" : `rank ${slowRank.rank}`;
    const waits =
      meanWaiting > 0 && ` It waits ${unbroken(waiting, unit)}; the mean is ${unbroken(meanWaiting, unit)}.`;
    const total = [`In all, ${who} works ${unbroken(work, unit)}, ${ratio(imbalance)} the mean.`, waits];
    const named = answer.episodes.slice(0, EPISODES_SHOWN).some(({ path }) => sameList(path, slowRank.path));
    return block("slow", title, episodes[0], !named && excessLine(slowRank, actions), total, ...episodes.slice(1));
  }
  if (slowRank?.imbalance && isSize(unit)) {
    const amount = `It uses ${unbroken(slowRank.work, unit)}, ${ratio(slowRank.imbalance)} the mean.`;
    return block("unknown", `${placeName(slowRank)} uses the most`, amount, excessLine(slowRank, actions));
  }
  return block("unknown", "The data does not tell which rank is slow", fullSentence(reason ?? ""), ...episodes);
}

/** @param {string} text as the server words it */
export function fullSentence(text) {
  return `${sentence(text)}.`;
}

/**
 * @param {NonNullable<Ranks["failure"]>} failure
 * @param {import("./answers.js").Group[]} groups
 */
function failed(failure, groups) {
  const last = groups.find(({ ranks }) => ranks.includes(failure.rank));
  return block(
    "failed",
    `${placeName(failure)} failed at ${clock(failure.timeMs)}`,
    failure.message && fullSentence(failure.message),
    last && ["It was last seen in ", pathLink(last.path, null, {})],
  );
}

/**
 * @param {import("./answers.js").Holdup} holdup
 * @param {import("./answers.js").Group[]} groups
 * @param {boolean} ended
 */
function hung({ ranks, path, lastedMs, message }, groups, ended) {
  const calls = groups.flatMap(({ calls = [] }) => calls).filter(({ rank }) => ranks.includes(rank));
  return block(
    "hung",
    `${ended ? "Before that, it" : "The job has"} hung for at least ${duration(lastedMs)}`,
    fullSentence(message),
    ranks.length > 0 && path.length > 0 && [`${ranksName(ranks)}: `, pathLink(path, null, {})],
    ...calls.slice(0, CALLS_SHOWN).map(callText),
  );
}

/**
 * @param {import("./answers.js").Episode} episode
 * @param {Ranks} answer
 * @param {Actions} actions
 * @returns {Child[]}
 */
function episodeLine({ ranks, host, sinceMs, untilMs, ongoing, imbalance, path }, answer, actions) {
  const goesOn = ongoing && (answer.state === "running" || answer.state === "hung");
  const time = goesOn ? `Since ${clock(sinceMs)}` : `From ${clock(sinceMs)} to ${clock(untilMs)}`;
  const one = ranks.length === 1;
  const who = sameList(ranks, answer.slowRanks) ? (one ? "it" : "they") : ranksName(ranks, host).replace("R", "r");
  const worked = `${goesOn ? (one ? "has " : "have ") : ""}worked ${one ? "" : "up to "}`;
  const id = [answer.slowRank, ...answer.rows].find((known) => sameList(known?.path, path))?.id ?? null;
  const { chooseStretch } = actions;
  /** @param {{currentTarget: HTMLElement}} event */
  const onclick = ({ currentTarget: { dataset } }) =>
    chooseStretch?.(Number(dataset.since), dataset.until ? Number(dataset.until) : null);
  const link = { type: "button", class: "link", title: "Show only this stretch", onclick };
  return [
    chooseStretch ? el("button", { ...link, "data-since": sinceMs, "data-until": !goesOn && untilMs }, time) : time,
    ` ${who} ${worked}${ratio(imbalance)} the mean`,
    ...(path.length > 0 ? [", in ", pathLink(path, id, actions)] : ["."]),
  ];
}

/**
 * @param {import("./answers.js").SlowRank} slowRank
 * @param {Actions} actions
 */
function excessLine({ rank, path, id }, actions) {
  return path && [`Rank ${rank} has its largest excess in `, pathLink(path, id, actions)];
}

/**
 * @param {string[]} path
 * @param {string | null} id
 * @param {Actions} actions
 */
function pathLink(path, id, { choosePath }) {
  const text = pathText(path.length > NAMES_SHOWN ? ["…", ...path.slice(-NAMES_SHOWN)] : path, 120);
  const title = pathText(path, 1000);
  if (id === null || !choosePath) return el("b", { title }, text);
  /** @param {{currentTarget: HTMLButtonElement}} event */
  const onclick = ({ currentTarget }) => choosePath(currentTarget.value);
  return el("button", { type: "button", class: "link", title, value: id, onclick }, text);
}

/**
 * @param {string} kind
 * @param {string} title
 * @param {...(Child | Child[])} lines
 */
function block(kind, title, ...lines) {
  return el(
    "div",
    { class: `verdict ${kind}` },
    el("strong", {}, title),
    lines.map((line) => line && el("p", {}, line)),
  );
}

/**
 * The server joins the reason for a hang to the job's own warning.
 *
 * @param {string} warning
 * @param {string[]} told
 */
function untold(warning, told) {
  if (told.includes(warning)) return "";
  const parts = warning.split("; ");
  return parts.filter((part) => !told.some((message) => part.includes(message))).join("; ");
}

/**
 * @param {unknown[] | null | undefined} one
 * @param {unknown[] | null} other
 */
function sameList(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/**
 * A quantity whose unit stays on its line.
 *
 * @param {number} value
 * @param {string} unit
 */
function unbroken(value, unit) {
  return quantity(value, unit).replace(" ", "\u00a0");
}

/** @param {number} ms shown with its date unless that is today */
function clock(ms) {
  return dateTime(ms).replace(dateTime(Date.now()).slice(0, 11), "");
}

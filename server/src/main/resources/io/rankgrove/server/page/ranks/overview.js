import { getJson, jobPath } from "../core/api.js";
import { el, patch, spacer } from "../core/dom.js";
import { counted, duration, isSize, pathText, quantity, rankList, ratio, shortened } from "../core/format.js";
import { setParams } from "../core/router.js";
import { Panel } from "../widgets/panel.js";
import { loadingState } from "../widgets/states.js";
import { placeName } from "./path-charts.js";

const LISTED = 5;

/** Which rank is slow, where balance would save most, and where the ranks are now. */
export class Overview {
  #route;
  #balance;
  #whereNow;
  #whereNowCard;

  /**
   * @param {string} job
   * @param {AbortSignal} signal
   */
  constructor(job, signal) {
    this.#route = jobPath(job, "ranks");
    this.#balance = new Panel(signal);
    this.#whereNow = new Panel(signal);
    this.#whereNowCard = el(
      "section",
      { class: "card where-now", hidden: true },
      el("header", {}, el("h2", {}, "Where the ranks are now")),
      this.#whereNow.element,
    );
    this.element = el(
      "div",
      { class: "stack" },
      el("section", { class: "card" }, el("header", {}, el("h2", {}, "Balance")), this.#balance.element),
      this.#whereNowCard,
    );
  }

  /** @param {string} metric an exclusive column; empty for the server's choice */
  show(metric) {
    this.#balance.loadIfNew(
      metric,
      (signal) => getJson(this.#route, { metric, top: LISTED }, signal),
      (answer) => patch(this.#balance.body, balance(answer)),
    );
    this.#whereNow.loadIfNew(
      "now",
      (signal) => getJson(this.#route, { "where-now": true, top: LISTED + 1 }, signal),
      (/** @type {import("./answers.js").WhereNow} */ answer) => {
        this.#whereNowCard.hidden = answer.groups.length + answer.outsideRanks.length + answer.staleRanks.length === 0;
        patch(this.#whereNow.body, whereNow(answer));
      },
    );
  }

  refresh() {
    this.#balance.refresh();
    this.#whereNow.refresh();
  }

  rest() {
    this.#balance.rest(loadingState());
    this.#whereNow.rest(loadingState());
  }
}

/** @param {import("./answers.js").Ranks} answer */
function balance(answer) {
  const { rows, unit, reduced } = answer;
  const uneven = rows.filter(({ saving, background }) => saving > 0 && !background);
  const paths = uneven.map(({ id, path, saving, imbalance, waiting }) =>
    el(
      "button",
      {
        type: "button",
        class: "path-choice",
        title: pathText(path),
        value: id,
        "data-form": reduced && "inclusive",
        onclick: choosePath,
      },
      el("span", { class: "clip" }, shortened(path.slice(path.at(-1) === "(blocked)" ? -2 : -1).join(" "))),
      waiting && el("span", { class: "badge" }, "waiting"),
      spacer(),
      el("span", { class: "muted number" }, ratio(imbalance)),
      el("span", { class: "number saving" }, quantity(saving, unit)),
    ),
  );
  return [
    verdict(answer),
    paths.length > 0 && el("div", { class: "choices" }, el("h3", {}, "Where balance would save most"), paths),
  ];
}

/** @param {import("./answers.js").Ranks} answer */
function verdict(answer) {
  const { slowRank, unit, reason } = answer;
  if (answer.rankCount === 1) {
    return el("p", { class: "padded muted" }, "The job has one rank.");
  }
  if (slowRank && answer.verdict === "balanced") {
    const [median, most] = [slowRank.medianWork, slowRank.work].map((work) => quantity(work, unit));
    return el(
      "div",
      { class: "verdict" },
      el("strong", {}, "The ranks are balanced"),
      el("p", {}, `The median rank works ${median}, and none over ${most}.`),
    );
  }
  if (!slowRank?.imbalance || (answer.verdict === "unknown" && !isSize(unit))) {
    return el("div", { class: "verdict" }, el("strong", {}, "No verdict"), el("p", {}, sentence(reason ?? "")));
  }
  const { rank, host, path, id, work, imbalance } = slowRank;
  const isSlow = answer.verdict === "slow";
  const episode = answer.episodes.find(({ ranks }) => ranks.includes(rank));
  const others = answer.slowRanks.length > 1 && `Ranks ${rankList(answer.slowRanks, 4)} are slow`;
  return el(
    "div",
    { class: isSlow ? "verdict slow" : "verdict" },
    el("strong", { class: "clip" }, `${placeName({ rank, host })} ${isSlow ? "is slow" : "uses the most"}`),
    reason && isSlow && el("p", {}, sentence(reason)),
    episode && el("p", {}, episodeText(episode)),
    el(
      "p",
      {},
      `In all, it ${isSlow ? "works" : "uses"} ${quantity(work, unit)} outside waiting calls, ${ratio(imbalance)} the mean.`,
    ),
    path &&
      el(
        "p",
        {},
        "Its largest excess is in ",
        el("button", { type: "button", class: "link", value: id, onclick: choosePath }, pathText(path, 120)),
      ),
    others && el("p", {}, `${others}${answer.slowHost && `, all on ${answer.slowHost}`}.`),
  );
}

/** @param {import("./answers.js").Ranks["episodes"][number]} episode */
function episodeText({ sinceMs, untilMs, imbalance }) {
  const [since, until] = [sinceMs, untilMs].map((ms) => new Date(ms).toLocaleTimeString());
  return `From ${since} to ${until} it worked ${ratio(imbalance)} the mean.`;
}

/** @param {string} text */
function sentence(text) {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

/** @param {Event} event */
function choosePath(event) {
  const { value, dataset } = /** @type {HTMLButtonElement} */ (event.currentTarget);
  setParams({ node: value, form: dataset.form ?? "exclusive", zoom: null });
}

/** @param {import("./answers.js").OpenCall} call */
function callText({ rank, peer, tag, communicator }) {
  const known = Object.entries({ peer, tag, communicator }).filter(([, value]) => value !== null);
  return `Rank ${rank}: ${known.map((part) => part.join(" ")).join(", ")}`;
}

/** @param {import("./answers.js").WhereNow} answer */
function whereNow({ holdup, groups, finishedRanks, outsideRanks, staleRanks }) {
  /** @type {(ranks: number[], what: string, stay?: string, calls?: string[]) => HTMLElement | false} */
  const line = (ranks, what, stay = "", calls = []) =>
    ranks.length > 0 &&
    el(
      "div",
      { class: "whereabouts" },
      el(
        "div",
        { class: "row" },
        el("strong", { class: "clip" }, `${ranks.length === 1 ? "Rank" : "Ranks"} ${rankList(ranks, 4)}`),
        spacer(),
        stay !== "" && el("span", { class: "badge warning" }, stay),
        ranks.length > 1 && el("span", { class: "muted number" }, counted(ranks.length, "rank")),
      ),
      [what, ...calls].map((text) => el("p", { class: "muted wrap" }, text)),
    );
  return [
    holdup && el("p", { class: "whereabouts wrap" }, el("strong", {}, sentence(holdup.message))),
    ...groups.slice(0, LISTED).map(({ ranks, path, stayedMs, sampled, calls = [] }) => {
      // Helper threads are idle in a healthy job too.
      const stuck = stayedMs >= 1000 && path[0] !== "(other threads)";
      const stay = stuck ? `${sampled ? "blocked" : "in one call"} for ${duration(stayedMs)}` : "";
      return line(ranks, pathText(path, 120), stay, calls.slice(0, LISTED).map(callText));
    }),
    groups.length > LISTED && el("p", { class: "whereabouts muted" }, "Larger groups are on other paths."),
    line(staleRanks, "Quiet for over 30 s"),
    line(outsideRanks, "In no region"),
    line(finishedRanks, "Finished"),
  ];
}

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
      el(
        "section",
        { class: "card" },
        el("header", {}, el("h2", {}, "Balance"), el("span", { class: "muted" }, "over the whole run")),
        this.#balance.element,
      ),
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
function balance({ slowRank, rows, unit, rankCount, reduced }) {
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
  const alone =
    rankCount === 1
      ? "The job has one rank."
      : reduced
        ? `The profiler kept only statistics over the ${counted(rankCount, "rank")}.`
        : "This metric gives no amount of work, so no rank is called slow.";
  return [
    slowRank?.imbalance && rankCount > 1 ? verdict(slowRank, unit) : el("p", { class: "padded muted" }, alone),
    paths.length > 0 && el("div", { class: "choices" }, el("h3", {}, "Where balance would save most"), paths),
  ];
}

/**
 * @param {import("./answers.js").SlowRank} slow
 * @param {string} unit
 */
function verdict({ rank, host, path, id, work, meanWork, imbalance, balanced, balancedBelow }, unit) {
  const ofSize = isSize(unit);
  if (balanced) {
    return el(
      "div",
      { class: "verdict" },
      el("strong", {}, "The ranks are balanced"),
      el(
        "p",
        {},
        `They ${ofSize ? "use" : "work"} ${quantity(meanWork, unit)} on average, and none over ${Math.round(100 * (balancedBelow - 1))}% more.`,
      ),
    );
  }
  return el(
    "div",
    { class: "verdict slow" },
    el("strong", { class: "clip" }, `${placeName({ rank, host })} ${ofSize ? "uses the most" : "is slow"}`),
    el(
      "p",
      {},
      `It ${ofSize ? "uses" : "works"} ${quantity(work, unit)} outside waiting calls, ${ratio(imbalance)} the mean.`,
    ),
    path &&
      el(
        "p",
        {},
        "Its largest excess is in ",
        el("button", { type: "button", class: "link", value: id, onclick: choosePath }, pathText(path, 120)),
      ),
  );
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
function whereNow({ groups, finishedRanks, outsideRanks, staleRanks }) {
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

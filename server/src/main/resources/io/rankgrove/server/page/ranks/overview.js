import { getJson, jobPath } from "../core/api.js";
import { el, patch, spacer } from "../core/dom.js";
import { pathText, quantity, ratio, shortened } from "../core/format.js";
import { param, setParams } from "../core/router.js";
import { stretchQuery } from "../core/stretch.js";
import { Panel } from "../widgets/panel.js";
import { loadingState, notice } from "../widgets/states.js";
import { LISTED, verdictActions } from "./headline.js";
import { balanceVerdict } from "./verdict.js";
import { whereNowLines } from "./where-now.js";

/** Where balance would save most, and where the ranks are now. */
export class Overview {
  #job;
  /** For another metric or thread than the headline's, whose answer serves otherwise. */
  #chosen;
  #usual = el("div");
  #whereNow = el("div");
  /** @type {string[]} */
  #headlineWarnings = [];

  /** @param {import("../shell/views.js").JobContext} context */
  constructor({ job, signal, onFindings }) {
    this.#job = job;
    this.#chosen = new Panel(signal);
    const whereNowCard = card("where-now", "Where the ranks are now", this.#whereNow);
    this.element = el(
      "div",
      { class: "stack" },
      card("balance", "Where balance would save most", this.#usual, this.#chosen.element),
      whereNowCard,
    );
    onFindings((findings) => {
      const { ranks, whereNow } = findings ?? {};
      this.#headlineWarnings = ranks?.warnings ?? [];
      patch(this.#usual, [ranks && unevenPaths(ranks)]);
      whereNowCard.hidden = !(whereNow?.groups.length || whereNow?.outsideRanks.length || whereNow?.staleRanks.length);
      patch(this.#whereNow, whereNow ? whereNowLines(whereNow, LISTED) : []);
    });
  }

  /** @param {string} metric an exclusive column; empty for the server's choice */
  show(metric) {
    const thread = param("thread");
    this.#usual.hidden = Boolean(param("metric") || thread);
    this.#chosen.element.hidden = !this.#usual.hidden;
    if (!this.#usual.hidden) return this.rest();
    const query = { metric, thread, top: LISTED, ...stretchQuery() };
    this.#chosen.loadIfNew(
      query,
      (signal) => getJson(jobPath(this.#job, "ranks"), query, signal),
      (/** @type {import("./answers.js").Ranks} */ answer) =>
        patch(this.#chosen.body, [
          el(
            "div",
            { class: "verdicts" },
            el("h3", { class: "clip" }, `By ${answer.metric}${thread && ` of thread ${thread}`}`),
            balanceVerdict(answer, verdictActions(this.#job)),
            answer.warnings.filter((text) => !this.#headlineWarnings.includes(text)).map((text) => notice(text)),
          ),
          unevenPaths(answer),
        ]),
    );
  }

  refresh() {
    this.#chosen.refresh();
  }

  rest() {
    this.#chosen.rest(loadingState());
  }
}

/**
 * @param {string} name
 * @param {string} title
 * @param {...HTMLElement} content
 */
function card(name, title, ...content) {
  return el("section", { class: `card ${name}` }, el("header", {}, el("h2", {}, title)), content);
}

/** @param {import("./answers.js").Ranks} answer */
function unevenPaths({ rows, unit, reduced }) {
  const uneven = rows.filter(({ saving, background }) => saving > 0 && !background);
  if (uneven.length === 0) return el("p", { class: "padded muted" }, "No path differs between ranks.");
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
  return el("div", { class: "choices" }, paths);
}

/** @param {Event} event */
function choosePath(event) {
  const { value, dataset } = /** @type {HTMLButtonElement} */ (event.currentTarget);
  setParams({ node: value, form: dataset.form ?? "exclusive", zoom: null });
}

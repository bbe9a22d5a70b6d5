import { ApiError, pause, session } from "../core/api.js";
import { el, fill } from "../core/dom.js";
import { errorState, loadingState, notice } from "./states.js";

/** A part of the page that shows the answer to one question, or why it cannot. */
export class Panel {
  /** Holds the content, and is hidden while a state stands in for it. */
  body = el("div", { class: "panel-body", hidden: true });
  #state = el("div", { class: "panel-body" }, loadingState());
  #stale = el("div");
  element = el("div", { class: "panel" }, this.#stale, this.#state, this.body);

  #signal;
  #asking = new AbortController();
  /** @type {((quietly: boolean) => Promise<void>) | null} */
  #ask = null;
  #busy = false;
  #outdated = false;
  /** @type {string | null} */
  #question = null;

  /** @param {AbortSignal} signal ends every request */
  constructor(signal) {
    this.#signal = signal;
  }

  /**
   * Asks a new question, and aborts the one before. The old content stays, dimmed, meanwhile.
   *
   * @template Answer
   * @param {(signal: AbortSignal) => Promise<Answer>} ask
   * @param {(answer: Answer) => Element | undefined | void} show fills `body`, or returns a state to stand in for it
   * @param {(error: ApiError) => Element | undefined} [explain] returns a state for a refusal that it expects
   */
  load(ask, show, explain) {
    this.#asking.abort();
    this.#asking = new AbortController();
    const signal = AbortSignal.any([this.#signal, this.#asking.signal]);
    this.#ask = async (quietly) => {
      const startMs = performance.now();
      this.#busy = true;
      this.#outdated = false;
      this.element.ariaBusy = String(!quietly);
      try {
        const answer = await ask(signal);
        signal.throwIfAborted();
        this.body.hidden = false;
        this.#standIn(show(answer) ?? undefined);
      } catch (error) {
        if (signal.aborted) return;
        this.#fail(error, quietly, explain);
      }
      this.element.ariaBusy = "false";
      // Live updates of a large job must leave the server and the page time for other work.
      await pause(2 * (performance.now() - Math.max(startMs, session.signedInMs)));
      if (signal.aborted) return;
      this.#busy = false;
      if (this.#outdated) this.refresh();
    };
    this.#ask(false);
  }

  /**
   * Loads, unless the question is the one that the panel already has.
   *
   * @template Answer
   * @param {unknown} question compared as JSON
   * @param {(signal: AbortSignal) => Promise<Answer>} ask
   * @param {(answer: Answer) => Element | undefined | void} show
   * @param {(error: ApiError) => Element | undefined} [explain]
   */
  loadIfNew(question, ask, show, explain) {
    if (JSON.stringify(question) === this.#question) return;
    this.#question = JSON.stringify(question);
    this.load(ask, show, explain);
  }

  /** Asks the last question again without a sign of loading, once the answer under way is in. */
  refresh() {
    this.#outdated = true;
    if (!this.#busy) this.#ask?.(true);
  }

  /**
   * Drops the question and shows a state.
   *
   * @param {Element} state
   * @returns {boolean} whether there was a question
   */
  rest(state) {
    const hadQuestion = this.#ask !== null;
    this.#question = null;
    this.#asking.abort();
    this.#ask = null;
    this.element.ariaBusy = "false";
    this.#standIn(state);
    return hadQuestion;
  }

  /**
   * @param {unknown} error
   * @param {boolean} quietly
   * @param {(error: ApiError) => Element | undefined} [explain]
   */
  #fail(error, quietly, explain) {
    if (!(error instanceof ApiError)) console.error(error);
    const expected = error instanceof ApiError ? explain?.(error) : undefined;
    if (!expected && quietly && !this.body.hidden) {
      fill(this.#stale, notice(`not up to date: ${/** @type {Error} */ (error).message}`));
    } else {
      this.#standIn(expected ?? errorState(error, () => this.#ask?.(false)));
    }
  }

  /** @param {Element | undefined} state */
  #standIn(state) {
    fill(this.#stale);
    if (this.#state.firstChild !== state) fill(this.#state, state).hidden = !state;
    this.body.hidden = Boolean(state);
  }
}

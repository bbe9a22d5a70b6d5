// What stands in for content that is not there.

import { el, patch } from "../core/dom.js";
import { shortened } from "../core/format.js";

export function loadingState() {
  return el("div", { class: "state", role: "status" }, el("div", { class: "spinner" }), "Loading…");
}

/**
 * @param {string} title
 * @param {...import("../core/dom.js").Child} advice
 */
export function emptyState(title, ...advice) {
  return el("div", { class: "state" }, el("h2", {}, title), el("p", {}, advice));
}

/**
 * @param {unknown} error
 * @param {() => void} [retry]
 */
export function errorState(error, retry) {
  return el(
    "div",
    { class: "state failed", role: "alert" },
    el("h2", {}, "This cannot be shown"),
    el("p", {}, sentence(error)),
    retry && el("button", { type: "button", onclick: retry }, "Try again"),
  );
}

/**
 * @param {unknown} message
 * @param {"warning" | "danger"} kind
 */
export function notice(message, kind = "warning") {
  return el("div", { class: `notice ${kind}`, role: kind === "danger" ? "alert" : "note" }, sentence(message));
}

/** Room for an answer's warnings, which takes none while there are none. */
export function warningList() {
  const element = el("div", { class: "notices" });
  return {
    element,
    /** @param {string[]} warnings */
    show(warnings) {
      patch(
        element,
        warnings.map((warning) => notice(warning)),
      );
    },
  };
}

export function noPathsYet() {
  return emptyState("No call paths yet", "They appear here as soon as the job sends some.");
}

/**
 * The server's messages start in lower case, as a command line's do. A file's name at the start stays as it is.
 *
 * @param {unknown} message a text or an error
 */
export function sentence(message) {
  const text = shortened(message instanceof Error ? message.message : String(message), 600);
  return text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
}

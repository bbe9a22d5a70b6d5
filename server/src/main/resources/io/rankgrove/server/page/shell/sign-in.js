import { session } from "../core/api.js";
import { el } from "../core/dom.js";
import { notice } from "../widgets/states.js";

/** @type {Promise<void> | null} All requests that were refused wait for the same answer. */
let asking = null;

/**
 * @param {boolean} wasWrong
 * @param {string} reason the server's refusal, which says where a generated token is
 */
export function askForToken(wasWrong, reason) {
  asking ??= new Promise((resolve) => {
    const token = el("input", {
      type: "password",
      required: true,
      pattern: "[ -~]+",
      "aria-label": "Token",
      placeholder: "Token",
      autocomplete: "current-password",
    });
    const dialog = el(
      "dialog",
      { "aria-label": "Sign in", onclose: () => dialog.isConnected && dialog.showModal() },
      el(
        "form",
        { class: "stack", onsubmit: signIn },
        el("h1", {}, "Sign in"),
        el("p", {}, "Give this server's token, or its read-only token. It is kept until you close this tab."),
        reason !== "" && el("p", { class: "muted" }, `The server says: ${reason}.`),
        wasWrong && notice("That token is wrong.", "danger"),
        token,
        el("button", { class: "primary" }, "Sign in"),
      ),
    );
    document.body.appendChild(dialog).showModal();

    /** @param {Event} event */
    function signIn(event) {
      event.preventDefault();
      session.signIn(token.value.trim());
      dialog.remove();
      asking = null;
      resolve();
    }
  });
  return asking;
}

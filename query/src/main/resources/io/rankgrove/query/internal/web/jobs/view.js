// The list of jobs.

import { getJson, poll } from "../core/api.js";
import { el, fill } from "../core/dom.js";
import { link } from "../core/router.js";
import { Panel } from "../widgets/panel.js";

/**
 * @param {HTMLElement} root
 * @param {import("../shell/views.js").Context} context
 */
export function mount(root, { signal }) {
  const panel = new Panel(signal);
  root.append(el("h1", {}, "Jobs"), panel.element);
  panel.load(
    (asking) => getJson("jobs", {}, asking),
    (/** @type {{jobs: import("../core/api.js").Job[]}} */ { jobs }) => {
      fill(
        panel.body,
        jobs.map(({ job }) => el("a", { href: link("profile", {}, job) }, job)),
      );
    },
  );
  poll(async () => panel.refresh(), 2000, signal);
}

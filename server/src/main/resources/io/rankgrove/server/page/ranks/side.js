import { reducedRanks } from "../core/api.js";
import { el } from "../core/dom.js";
import { param } from "../core/router.js";
import { Overview } from "./overview.js";
import { PathDetails } from "./path-details.js";

/** The column beside a job's main view: the selected path across ranks, or else the ranks as a whole. */
export class RankSide {
  #overview;
  #details;
  #status;

  /** @param {import("../shell/views.js").JobContext} context */
  constructor(context) {
    const { job, signal, status } = context;
    this.#status = status;
    this.#overview = new Overview(context);
    this.#details = new PathDetails(job, signal);
    this.#details.element.hidden = true;
    this.element = el("aside", { class: "side" }, this.#overview.element, this.#details.element);
  }

  /** @param {{column: string, exclusive: string}} view its column, and the exclusive form of that */
  show({ column, exclusive }) {
    const node = param("node");
    this.element.hidden = false;
    this.#overview.element.hidden = Boolean(node);
    this.#details.element.hidden = !node;
    if (node) {
      this.#overview.rest();
      this.#details.show(node, column);
    } else {
      this.#details.rest();
      // A profiler's own statistics over ranks have no exclusive form.
      this.#overview.show(reducedRanks(this.#status()) ? "" : exclusive);
    }
  }

  refresh() {
    this.#overview.refresh();
    this.#details.refresh();
  }

  /** For a view that has nothing to show. */
  rest() {
    this.element.hidden = true;
    this.#overview.rest();
    this.#details.rest();
  }
}

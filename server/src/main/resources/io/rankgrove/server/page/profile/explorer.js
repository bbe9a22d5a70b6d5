import { el, fill, spacer } from "../core/dom.js";
import { counted, percent, quantity, ratio } from "../core/format.js";
import { param, setParams } from "../core/router.js";
import { ALL } from "../tree/call-tree.js";
import { FlameGraph } from "../tree/flame-graph.js";
import { TreeTable } from "../tree/tree-table.js";
import { segmented } from "../widgets/controls.js";
import { COLORINGS, coloring } from "./colors.js";

/** @typedef {import("../tree/profile.js").Profile} Profile */

/** A flame graph over a tree table. Both show the zoom, selection and search of the address. */
export class Explorer {
  /** @type {Profile | null} */
  #profile = null;
  /** @type {Map<string, number> | null} */
  #imbalances = null;
  /** @type {{text: string, matches: import("../tree/call-tree.js").Matches | null} | null} */
  #search = null;

  #flames;
  #table;
  #caption = el("span", { class: "muted clip caption" });
  #found = el("span", { class: "muted clip found", role: "status" });
  #key = el("span", { class: "row" });
  #colors;
  #layout = segmented(
    "Layout",
    [
      ["", "Tree"],
      ["1", "Flat"],
    ],
    (flat) => setParams({ flat }),
  );
  #zoomIn = el("button", { type: "button", onclick: () => setParams({ zoom: param("node") }) }, "Zoom in");
  #zoomOut = el("button", { type: "button", onclick: () => setParams({ zoom: null }) }, "Zoom out");

  /** @param {AbortSignal} signal */
  constructor(signal, colorings = COLORINGS) {
    this.#colors = segmented("Colour", colorings, (color) => setParams({ color }));
    const idOf = (/** @type {number} */ node) => this.#profile?.tree.ids[node];
    const actions = {
      signal,
      select: (/** @type {number} */ node) => setParams({ node: idOf(node) }, { replace: true }),
      zoom: (/** @type {number} */ node) => setParams({ zoom: idOf(node) }),
      sort: (/** @type {string} */ sort) => setParams({ sort }, { replace: true }),
    };
    this.#flames = new FlameGraph(actions);
    this.#table = new TreeTable(actions);
    this.element = el(
      "div",
      { class: "explorer" },
      el(
        "section",
        { class: "card" },
        el(
          "header",
          {},
          el("h2", {}, "Flame graph"),
          this.#caption,
          spacer(),
          this.#key,
          el("span", { class: "muted" }, "Colour"),
          this.#colors.element,
        ),
        this.#flames.element,
      ),
      el(
        "section",
        { class: "card" },
        el(
          "header",
          {},
          el("h2", {}, "Call paths"),
          this.#found,
          spacer(),
          this.#zoomIn,
          this.#zoomOut,
          this.#layout.element,
        ),
        this.#table.element,
      ),
    );
  }

  /** @param {Profile} profile */
  showProfile(profile) {
    this.#profile = profile;
    this.#search = null;
    this.draw();
  }

  /** @param {Map<string, number> | null} imbalances by path id */
  showImbalances(imbalances) {
    this.#imbalances = imbalances;
    this.draw();
  }

  draw() {
    const profile = this.#profile;
    if (!profile) return;
    const { tree } = profile;
    if (this.#search?.text !== param("search"))
      this.#search = { text: param("search"), matches: tree.search(param("search").trim()) };
    const { matches } = this.#search;
    const form = param("form") || "inclusive";
    const imbalance = (/** @type {number} */ node) => this.#imbalances?.get(tree.ids[node]) ?? Number.NaN;
    const { color, key } = coloring(param("color"), profile, form, imbalance);
    const extra = this.#imbalances
      ? [
          {
            key: "imbalance",
            title: "Max/mean",
            value: imbalance,
            text: (/** @type {number} */ node) => ratio(imbalance(node)),
          },
        ]
      : [];
    const describe = (/** @type {number} */ node) => {
      const tip = profile.describe(node);
      for (const { title, text } of extra) tip.facts.push([title, text(node)]);
      return tip;
    };
    const state = {
      tree,
      zoom: tree.find(param("zoom")),
      selected: tree.find(param("node")),
      matches,
      color,
      describe,
    };
    const values = profile.column(form)?.values ?? [];
    const columns = [...profile.tableColumns(), ...extra];
    // Siblings in a tree are ordered by their whole subtrees, whatever the form.
    const sort = param("sort") || (param("flat") && columns.some(({ key }) => key === form) ? form : columns[0].key);
    // A frame is as wide as its inclusive value, so any other number in it must say what it is.
    const own = profile.inclusive && profile.column(form) !== profile.inclusive ? " own" : "";
    this.#flames.show({
      ...state,
      note: (node) => (values[node] === null ? "" : quantity(values[node], profile.unit) + own),
    });
    this.#table.show({ ...state, columns, sort, flat: Boolean(param("flat")) });

    this.#caption.textContent = this.#caption.title = profile.caption;
    this.#found.textContent = matches
      ? `${counted(matches.count, "path")} found, covering ${percent(matches.share)}`
      : counted(tree.count, "path");
    fill(this.#key, key);
    this.#colors.show(param("color"));
    this.#layout.show(param("flat"));
    this.#zoomIn.hidden = state.selected === ALL || state.selected === state.zoom;
    this.#zoomOut.hidden = state.zoom === ALL;
  }
}

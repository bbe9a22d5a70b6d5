import { el, fill, spacer } from "../core/dom.js";
import { counted, number, percent, quantity, ratio } from "../core/format.js";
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
  /** @type {{key: string, matches: import("../tree/call-tree.js").Matches | null} | null} */
  #search = null;

  #flames;
  #table;
  #title = el("h2");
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
  #zoomIn = el("button", { type: "button", onclick: () => setParams({ zoom: param(this.#selection) }) }, "Zoom in");
  #zoomOut = el("button", { type: "button", onclick: () => setParams({ zoom: null }) }, "Zoom out");

  /** @param {AbortSignal} signal */
  constructor(signal, colorings = COLORINGS) {
    this.#colors = segmented("Colour", colorings, (color) => setParams({ color }));
    const idOf = (/** @type {number} */ node) => this.#profile?.tree.ids[node];
    const actions = {
      signal,
      select: (/** @type {number} */ node) => setParams({ [this.#selection]: idOf(node) }, { replace: true }),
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
          el("span", { class: "muted colour-label" }, "Colour"),
          this.#colors.element,
        ),
        this.#flames.element,
      ),
      el(
        "section",
        { class: "card" },
        el("header", {}, this.#title, this.#found, spacer(), this.#zoomIn, this.#zoomOut, this.#layout.element),
        this.#table.element,
      ),
    );
  }

  /** The parameter with the selected node. A chain of callers is no path, so other views must not take it for one. */
  get #selection() {
    return this.#profile?.callers ? "caller" : "node";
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
    const { tree, callers } = profile;
    const zoom = tree.find(param("zoom"));
    const searched = `${zoom} ${param("search")}`;
    if (this.#search?.key !== searched)
      this.#search = { key: searched, matches: tree.search(param("search").trim(), zoom) };
    const { matches } = this.#search;
    const form = callers ? "exclusive" : param("form") || "inclusive";
    const flat = !callers && Boolean(param("flat"));
    const colors = callers && param("color") === "imbalance" ? "" : param("color");
    const imbalance = (/** @type {number} */ node) =>
      (profile.differsFromPath(tree.ids[node], form) ? undefined : this.#imbalances?.get(tree.ids[node])) ?? Number.NaN;
    const { color, key } = coloring(colors, profile, form, imbalance);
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
    const state = { tree, zoom, selected: tree.find(param(this.#selection)), matches, color, describe };
    const values = profile.column(form)?.values ?? [];
    const columns = [...profile.tableColumns(), ...extra];
    // Siblings in a tree are ordered by their whole subtrees, whatever the form.
    const sort = param("sort") || (flat && columns.some(({ key }) => key === form) ? form : columns[0].key);
    // A number in a frame that is not its width must say what it is.
    const own = profile.column(form) === profile.forms[0] ? "" : " own";
    this.#flames.show({
      ...state,
      note: (node) => (values[node] === null ? "" : quantity(values[node], profile.unit) + own),
    });
    this.#table.show({ ...state, columns, sort, flat, closed: callers });

    this.#caption.textContent = this.#caption.title = profile.caption;
    this.#title.textContent = callers ? "Functions and their callers" : "Call paths";
    this.#found.textContent = this.#found.title = countText(profile, matches);
    fill(this.#key, key);
    this.#colors.show(colors);
    this.#colors.element.querySelector('[value="imbalance"]')?.toggleAttribute("disabled", callers);
    this.#layout.element.hidden = callers;
    this.#layout.show(param("flat"));
    this.#zoomIn.hidden = state.selected === ALL || state.selected === state.zoom;
    this.#zoomOut.hidden = state.zoom === ALL;
  }
}

/**
 * @param {Profile} profile
 * @param {import("../tree/call-tree.js").Matches | null} matches
 */
function countText({ tree, callers, addsUp }, matches) {
  if (!matches) return callers ? counted(tree.children(ALL).length, "function") : counted(tree.count, "path");
  const covering = addsUp && matches.count > 0 ? `, covering ${percent(matches.share)}` : "";
  const outside = matches.outside > 0 ? `; ${number(matches.outside)} more outside the zoom` : "";
  return `${counted(matches.count, "path")} found${covering}${outside}`;
}

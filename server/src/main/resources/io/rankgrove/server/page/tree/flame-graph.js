import { cssColor, el, freshContext, onRedraw, reveal } from "../core/dom.js";
import { outerScope, shortened } from "../core/format.js";
import { inkOn } from "../core/scales.js";
import { addTooltip } from "../widgets/tooltip.js";
import { ALL } from "./call-tree.js";
import { layOut, NARROWEST, trunkLevels } from "./flame-layout.js";

/** @typedef {import("./call-tree.js").TreeState & {note: (node: number) => string}} FlameState the note follows a name */

const ROW = 22;
const PADDING = 5;

/** A flame graph with its roots on top. The canvas is only as tall as the window onto it. */
export class FlameGraph {
  #canvas = el("canvas");
  #levels = el("div", {}, this.#canvas);
  #spoken = el("span", { class: "unseen", "aria-live": "polite" });
  element = el(
    "div",
    { class: "flame-graph", tabindex: 0, role: "application", "aria-label": "Flame graph" },
    this.#levels,
    this.#spoken,
  );

  #actions;
  /** @type {FlameState | null} */
  #state = null;
  /** @type {import("./flame-layout.js").Frame[][]} */
  #rows = [];

  /** @param {import("./call-tree.js").TreeActions} actions */
  constructor(actions) {
    this.#actions = actions;
    this.#canvas.addEventListener("click", (event) => this.#act(actions.select, this.#nodeAt(event)));
    this.#canvas.addEventListener("dblclick", (event) => this.#act(actions.zoom, this.#nodeAt(event)));
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    this.element.addEventListener("scroll", () => this.#paint());
    addTooltip(this.#canvas, (event) => this.#describe(this.#nodeAt(event)), actions.signal);
    onRedraw(this.element, () => this.#draw(), actions.signal);
  }

  /** @param {FlameState} state */
  show(state) {
    const moved = this.#state?.tree.ids[this.#state.selected] !== state.tree.ids[state.selected];
    const zoomed = !this.#state || this.#state.tree.ids[this.#state.zoom] !== state.tree.ids[state.zoom];
    this.#state = state;
    this.#draw(moved, zoomed);
    if (moved) this.#spoken.textContent = shortened(state.tree.names[state.selected] ?? "");
  }

  #draw(revealSelected = false, passTrunk = false) {
    if (!this.#state) return;
    const { tree, selected } = this.#state;
    const view = this.element;
    this.#rows = layOut(this.#state, view.clientWidth);
    this.#levels.style.height = `${this.#rows.length * ROW}px`;
    if (passTrunk) view.scrollTop = (trunkLevels(this.#rows) - 2) * ROW;
    if (revealSelected && selected !== ALL) reveal(view, tree.path(selected).length * ROW, ROW);
    this.#paint();
  }

  #paint() {
    if (!this.#state) return;
    const { tree, zoom, selected, matches, color, note } = this.#state;
    const { clientWidth, clientHeight, scrollTop } = this.element;
    const pen = freshContext(this.#canvas, clientWidth, Math.min(clientHeight, this.#rows.length * ROW));
    const [text, muted, faded, sliver, found] = ["--text", "--muted", "--raised", "--border-strong", "--highlight"].map(
      cssColor,
    );
    const zoomLevel = tree.path(zoom).length;
    for (
      let level = Math.floor(scrollTop / ROW);
      level < this.#rows.length && level * ROW < scrollTop + clientHeight;
      level++
    ) {
      const y = level * ROW - scrollTop;
      for (const { node, x, width } of this.#rows[level]) {
        if (width < NARROWEST) {
          pen.fillStyle = matches?.leads[node] ? found : sliver;
          pen.fillRect(x, y, 1, ROW - 1);
          continue;
        }
        const plain = node === ALL || level < zoomLevel || (matches && !matches.hits[node]);
        const fill = plain ? faded : color(node);
        pen.fillStyle = fill;
        pen.beginPath();
        pen.roundRect(x, y, width - (width > 3 ? 1 : 0.4), ROW - 1, width > 8 ? 2 : 0);
        pen.fill();
        if (width > 28) {
          pen.fillStyle = plain ? muted : inkOn(fill);
          label(
            pen,
            node === ALL ? "all" : tree.names[node],
            node === ALL ? "" : note(node),
            x + PADDING,
            y + ROW / 2,
            width - 2 * PADDING,
          );
        }
      }
      const chosen = selected !== ALL && this.#rows[level].find(({ node }) => node === selected);
      if (chosen) {
        pen.strokeStyle = text;
        pen.lineWidth = 2;
        pen.strokeRect(chosen.x + 1, y + 1, Math.max(1, chosen.width - 3), ROW - 3);
      }
    }
  }

  /** @param {MouseEvent} event */
  #nodeAt({ offsetX, offsetY }) {
    const row = this.#rows[Math.floor((offsetY + this.element.scrollTop) / ROW)];
    return row?.findLast(({ x, width }) => x <= offsetX && offsetX <= x + Math.max(1, width))?.node;
  }

  /** @param {number | undefined} node */
  #describe(node) {
    this.#canvas.style.cursor = node === undefined ? "" : "pointer";
    return node === undefined || node === ALL ? null : this.#state?.describe(node);
  }

  /**
   * @param {(node: number) => void} action
   * @param {number | undefined} node
   */
  #act(action, node) {
    if (node !== undefined) action(node);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (!this.#state || event.altKey) return;
    const { tree, selected, zoom } = this.#state;
    const row = this.#rows[tree.path(selected).length] ?? [];
    const place = row.findIndex(({ node }) => node === selected);
    if (event.key === "Enter") this.#actions.zoom(selected);
    else if (event.key === "Escape") (zoom === ALL ? this.#actions.select : this.#actions.zoom)(ALL);
    else if (event.key === "ArrowUp") this.#act(this.#actions.select, tree.parents[selected]);
    else if (event.key === "ArrowDown") this.#act(this.#actions.select, widestChild(this.#state));
    else if (event.key === "ArrowLeft") this.#act(this.#actions.select, row[place - 1]?.node);
    else if (event.key === "ArrowRight") this.#act(this.#actions.select, row[place + 1]?.node);
    else return;
    event.preventDefault();
  }
}

/**
 * Of the selected node; above the zoomed one, the child that leads to it.
 *
 * @param {FlameState} state
 */
function widestChild({ tree, selected, zoom }) {
  const children = tree.children(selected);
  return (
    tree.path(zoom).find((node) => tree.parents[node] === selected) ??
    children.reduce((widest, node) => (tree.widths[node] > tree.widths[widest] ? node : widest), children[0])
  );
}

/**
 * Writes as much of a name as fits, and the note if there is room after all of it.
 *
 * @param {CanvasRenderingContext2D} pen
 * @param {string} name
 * @param {string} note
 * @param {number} x
 * @param {number} y
 * @param {number} room
 */
function label(pen, name, note, x, y, room) {
  const start = name.slice(0, Math.ceil(room / 2));
  const text = pen.measureText(start).width > room ? name.slice(outerScope(name).length).slice(0, start.length) : start;
  const width = pen.measureText(text).width;
  if (width > room) {
    pen.fillText(`${text.slice(0, Math.max(1, Math.floor((text.length * room) / width) - 2))}…`, x, y, room);
    return;
  }
  pen.fillText(text, x, y);
  if (width + 8 + pen.measureText(note).width <= room) {
    pen.globalAlpha = 0.7;
    pen.fillText(note, x + width + 8, y);
    pen.globalAlpha = 1;
  }
}

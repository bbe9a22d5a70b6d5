/** @typedef {(stretch: {sinceMs: number, untilMs: number | null} | null) => void} Choose no end, if it reaches the newest window */

/**
 * @typedef {object} Columns
 * @property {() => {startMs: number, endMs: number}[]} windows oldest first
 * @property {(event: PointerEvent) => number} columnAt which may be outside them
 * @property {() => void} onMove hears that `pending` has changed
 * @property {Choose} choose
 */

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowRight: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity };

/** Lets a mouse, a finger or the keyboard choose a run of windows. */
export class WindowChooser {
  #columns;
  /** @type {{anchorMs: number, cursorMs: number} | null} Times, since live updates add and join windows meanwhile. */
  #ends = null;

  /**
   * @param {HTMLElement} element
   * @param {Columns} columns
   */
  constructor(element, columns) {
    this.#columns = columns;
    element.tabIndex = 0;
    element.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || columns.columnAt(event) < 0) return;
      element.setPointerCapture(event.pointerId);
      this.#moveTo(columns.columnAt(event), false);
    });
    element.addEventListener("pointermove", (event) => {
      if (this.#ends && element.hasPointerCapture(event.pointerId)) this.#moveTo(columns.columnAt(event), true);
    });
    element.addEventListener("pointerup", () => this.#commit());
    for (const type of ["pointercancel", "blur"]) element.addEventListener(type, () => this.#cancel());
    element.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /** The stretch that is being chosen. */
  pending() {
    if (!this.#ends) return null;
    const [one, other] = [this.#ends.anchorMs, this.#ends.cursorMs].map((ms) => this.#columns.windows()[this.#at(ms)]);
    return one && { sinceMs: Math.min(one.startMs, other.startMs), untilMs: Math.max(one.endMs, other.endMs) };
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.key in STEPS) {
      const started = this.#ends !== null;
      if (!started) this.#moveTo(Infinity, false);
      // The first arrow only shows the cursor, at the newest window.
      const step = started || event.shiftKey || !event.key.startsWith("Arrow") ? STEPS[event.key] : 0;
      this.#moveTo(this.#at(this.#ends?.cursorMs ?? 0) + step, event.shiftKey);
    } else if (event.key === "Enter") {
      this.#commit();
    } else if (event.key === "Escape") {
      if (!this.#ends) this.#columns.choose(null);
      this.#cancel();
    } else {
      return;
    }
    event.preventDefault();
  }

  /**
   * @param {number} column
   * @param {boolean} widening
   */
  #moveTo(column, widening) {
    const windows = this.#columns.windows();
    const cursorMs = windows[Math.max(0, Math.min(column, windows.length - 1))]?.startMs;
    if (cursorMs === undefined) return;
    this.#ends = { anchorMs: widening && this.#ends ? this.#ends.anchorMs : cursorMs, cursorMs };
    this.#columns.onMove();
  }

  #commit() {
    const stretch = this.pending();
    if (!stretch) return;
    this.#cancel();
    const toNewest = stretch.untilMs === this.#columns.windows().at(-1)?.endMs;
    this.#columns.choose({ sinceMs: stretch.sinceMs, untilMs: toNewest ? null : stretch.untilMs });
  }

  #cancel() {
    this.#ends = null;
    this.#columns.onMove();
  }

  /** @param {number} ms */
  #at(ms) {
    return Math.max(
      0,
      this.#columns.windows().findLastIndex(({ startMs }) => startMs <= ms),
    );
  }
}

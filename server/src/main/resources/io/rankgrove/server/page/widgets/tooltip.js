import { el, fill } from "../core/dom.js";
import { shortened } from "../core/format.js";

/** @typedef {[name: string, value: string][]} Facts */
/** @typedef {{title: string, facts: Facts}} Tip */

const POINTER_GAP = 14;

/** @param {Facts} facts */
export function factList(facts) {
  return el(
    "dl",
    { class: "facts" },
    facts.flatMap(([name, value]) => [el("dt", {}, name), el("dd", {}, shortened(value))]),
  );
}

/**
 * Describes what lies under the pointer while it is over `target`.
 *
 * @param {HTMLElement | SVGElement} target
 * @param {(event: PointerEvent) => Tip | null | undefined} describe
 * @param {AbortSignal} [signal] takes the tooltip away with its view
 */
export function addTooltip(target, describe, signal) {
  const box = el("div", { class: "tooltip", role: "tooltip" });
  const hide = () => box.remove();
  target.addEventListener("pointerleave", hide);
  target.addEventListener("pointerdown", hide);
  signal?.addEventListener("abort", hide);
  target.addEventListener("pointermove", (event) => {
    const pointer = /** @type {PointerEvent} */ (event);
    const tip = describe(pointer);
    if (!tip) return hide();
    document.body.append(fill(box, el("strong", {}, shortened(tip.title)), factList(tip.facts)));
    box.style.left = `${beside(pointer.clientX, box.offsetWidth, innerWidth)}px`;
    box.style.top = `${beside(pointer.clientY, box.offsetHeight, innerHeight)}px`;
  });
}

/**
 * @param {number} pointer
 * @param {number} size
 * @param {number} room
 */
function beside(pointer, size, room) {
  return pointer + POINTER_GAP + size < room ? pointer + POINTER_GAP : Math.max(0, pointer - POINTER_GAP - size);
}

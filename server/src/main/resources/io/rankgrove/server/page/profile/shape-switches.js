import { el } from "../core/dom.js";
import { param, setParams } from "../core/router.js";
import { segmented } from "../widgets/controls.js";

/** @type {import("../widgets/controls.js").Options} */
const DIRECTIONS = [
  ["", "Top down"],
  ["true", "Callers"],
];

/** Turns the tree over, and folds its libraries. Each switch is there only for a tree that it changes. */
export function shapeSwitches() {
  const direction = segmented("Direction", DIRECTIONS, (callers) =>
    setParams({ callers, caller: null, zoom: null, sort: null }),
  );
  const folding = el("input", {
    type: "checkbox",
    onchange: () => setParams({ libraries: folding.checked ? null : "shown" }),
  });
  const fold = el(
    "label",
    { class: "field", hidden: true, title: "Show each call into a library as one frame, with all of its time" },
    folding,
    "Fold libraries",
  );
  return {
    elements: [direction.element, fold],
    /** @param {import("../tree/profile.js").Profile} profile */
    showProfile({ isTree, hasSamples }) {
      direction.element.hidden = !isTree;
      fold.hidden = !hasSamples;
    },
    show() {
      direction.show(param("callers") && "true");
      folding.checked = !param("libraries");
    },
  };
}

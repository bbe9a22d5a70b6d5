import { el, fill, spacer } from "../core/dom.js";
import { shortened } from "../core/format.js";
import { param, setParams } from "../core/router.js";
import { checkBox, moreControls, paramBox } from "../widgets/bound.js";
import { dropDown, segmented } from "../widgets/controls.js";
import { DEFAULT_BINS } from "./answer.js";

/** @typedef {import("../widgets/controls.js").Options} Options */

const RARE = ["thread", "stream", "define", "trim", "align"];
/** Past this many categories, their pairs are too many to list. */
const MOST_PAIRED = 8;

/** @param {HTMLElement} download */
export function timelineToolbar(download) {
  const chips = el("div", { class: "segmented chips", role: "group", "aria-label": "Categories" });
  const measure = segmented(
    "Measure",
    [
      ["", "Coverage"],
      ["true", "Load"],
    ],
    (load) => setParams({ load }),
  );
  const overlap = dropDown("Overlap", [], (pair) => setParams({ overlap: pair }));
  const bins = dropDown(
    "Bins",
    ["60", "120", DEFAULT_BINS, "480", "960"].map((count) => [count, count]),
    (count) => setParams({ bins: count }),
  );
  const rare = moreControls("Filters", RARE, [
    paramBox("Ranks", "rank", { placeholder: "0,4-7", size: 9 }),
    paramBox("Threads", "thread", { placeholder: "0,2-3", size: 6 }),
    paramBox("Streams", "stream", { placeholder: "expression", size: 10 }),
    paramBox("Define", "define", {
      placeholder: "gemm=^sgemm; wait=Wait|Barrier",
      size: 30,
      title: "Categories of the ranges whose names match",
    }),
    checkBox("Trim", "trim", "Cut each rank's observed time to what is shown"),
    checkBox("Align", "align", "Count each rank's time from its own start, for clocks that differ"),
  ]);
  const main = [chips, overlap.element, measure.element, bins.element, spacer(), rare.button, download];
  return {
    elements: [el("div", { class: "toolbar" }, main), rare.element],
    /** @param {string[]} occurring the categories that are shown unless some are chosen */
    show(occurring) {
      showChips(chips, occurring);
      overlap.show(param("overlap"), [["", "None"], ...pairsOf(occurring.slice(0, MOST_PAIRED))]);
      measure.show(param("load"));
      bins.show(param("bins") || DEFAULT_BINS);
      rare.show();
    },
  };
}

/**
 * @param {HTMLElement} chips
 * @param {string[]} occurring
 */
function showChips(chips, occurring) {
  const chosen = param("category") ? param("category").split(",") : occurring;
  const names = [...new Set([...occurring, ...(occurring.length > 0 ? ["busy"] : []), ...chosen])];
  const listed = JSON.stringify(names);
  if (chips.dataset.listed !== listed) {
    chips.dataset.listed = listed;
    fill(
      chips,
      names.map((name) => el("button", { type: "button", value: name }, shortened(name, 24))),
    );
  }
  chips.hidden = names.length === 0;
  for (const chip of chips.querySelectorAll("button")) {
    chip.ariaPressed = String(chosen.includes(chip.value));
    chip.onclick = () =>
      setParams({ category: names.filter((name) => chosen.includes(name) !== (name === chip.value)).join() });
  }
}

/**
 * @param {string[]} names
 * @returns {Options}
 */
function pairsOf(names) {
  return names.flatMap((first, i) =>
    names.slice(i + 1).map((second) => /** @type {Options[0]} */ ([`${first},${second}`, `${first} & ${second}`])),
  );
}

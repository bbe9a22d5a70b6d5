import { el } from "../core/dom.js";
import { percentage, quantity } from "../core/format.js";
import { diverging } from "../core/scales.js";
import { pathCell } from "../widgets/runs.js";
import { growth, growthText, signed } from "./comparison.js";

/** @typedef {{row: import("./comparison.js").PathChange, node: number}} Line */

/**
 * @param {import("./comparison.js").Diff} diff
 * @returns {import("../widgets/record-table.js").Column<Line>[]}
 */
export function changeColumns({ unit, rows }) {
  const amount = (/** @type {number | null} */ value) => quantity(value, unit);
  const largest = Math.abs(rows[0]?.change ?? 0);
  return [
    { id: "path", title: "Path", text: true, cell: ({ row }) => pathCell(row.path) },
    { id: "note", title: "Note", cell: ({ row }) => note(row) },
    { id: "base", title: "Base", cell: ({ row }) => amount(row.base), order: ({ row }) => row.base },
    { id: "new", title: "New", cell: ({ row }) => amount(row.new), order: ({ row }) => row.new },
    {
      id: "change",
      title: "Change",
      cell: ({ row }) => signed(row.change ?? 0, amount),
      order: ({ row }) => row.change,
    },
    {
      id: "size",
      title: "Size of change",
      cell: ({ row }) => bar((row.change ?? 0) / largest || 0),
      order: ({ row }) => Math.abs(row.change ?? 0),
    },
    { id: "percent", title: "Percent", cell: ({ row }) => growthText(row), order: ({ row }) => growth(row) },
    {
      id: "share",
      title: "Share",
      hint: "Of its run, on the side where that is larger",
      cell: ({ row }) => percentage(row.sharePercent),
      order: ({ row }) => row.sharePercent,
    },
  ];
}

/** @param {import("./comparison.js").PathChange} row */
function note({ fails, withinSpread }) {
  if (fails) return el("span", { class: "badge danger" }, "fails");
  return withinSpread && el("span", { class: "badge", title: "Within the spread of the runs" }, "noise");
}

/** @param {number} share from -1 to 1 */
function bar(share) {
  const length = el("span");
  length.style.width = `${50 * Math.abs(share)}%`;
  length.style.left = `${50 + 50 * Math.min(0, share)}%`;
  length.style.background = diverging(share < 0 ? 0.1 : 0.9);
  return el("span", { class: "change-bar" }, length);
}

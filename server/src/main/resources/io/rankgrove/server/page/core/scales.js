// Colours that people with any kind of colour blindness can tell apart. Order is always carried by
// lightness, and the two directions of a change are blue and orange.

/** @typedef {(position: number, dark?: boolean) => string} Scale for the page's theme, unless told */

const SYSTEM_DARK = matchMedia("(prefers-color-scheme: dark)");

/**
 * @param {Scale} light
 * @param {Scale} dark
 * @returns {Scale} in which what is unremarkable stays close to the background
 */
function themed(light, dark) {
  const root = document.documentElement.dataset;
  return (position, isDark = root.theme ? root.theme === "dark" : SYSTEM_DARK.matches) =>
    (isDark ? dark : light)(position);
}

/**
 * @param {string[]} stops evenly spaced, as `#rrggbb`
 * @returns {Scale} from 0 to 1, clamped
 */
function ramp(...stops) {
  const channels = stops.map((stop) => [1, 3, 5].map((at) => Number.parseInt(stop.slice(at, at + 2), 16)));
  const colors = Array.from({ length: 256 }, (_, i) => {
    const place = (i / 255) * (stops.length - 1);
    const low = Math.min(Math.floor(place), stops.length - 2);
    const mixed = channels[low].map((from, c) => from + (channels[low + 1][c] - from) * (place - low));
    return `#${mixed.map((value) => Math.round(value).toString(16).padStart(2, "0")).join("")}`;
  });
  return (position) => colors[Math.round(Math.min(1, Math.max(0, position || 0)) * 255)];
}

/** Viridis, for magnitudes. */
export const sequential = ramp(
  "#440154",
  "#472d7b",
  "#3b528b",
  "#2c728e",
  "#21918c",
  "#28ae80",
  "#5ec962",
  "#addc30",
  "#fde725",
);

/** From unremarkable to alarming. */
export const heat = themed(
  ramp("#dfe5e8", "#fbe3a6", "#f8b05a", "#e06c1f", "#9c2f0b"),
  ramp("#36414d", "#75603a", "#b9782a", "#f09a38", "#ffd98a"),
);

/** Less at 0, unchanged at 0.5, more at 1. */
export const diverging = themed(
  ramp("#1c5fa5", "#7fb5dc", "#e6e9eb", "#f6b26b", "#c44e0a"),
  ramp("#7cc3f5", "#35719f", "#323b46", "#a2632a", "#ffab52"),
);

/** Okabe and Ito's colours, for a few categories. */
export const CATEGORIES = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#8c96a0"];

const NAME_COLORS = [
  "#8fd3c1",
  "#a5d6e8",
  "#f3cf8b",
  "#b9c4ee",
  "#c3dfa0",
  "#f2b9a0",
  "#79c2d0",
  "#e4bfdc",
  "#e9dd94",
  "#9dbfe6",
];

/**
 * A soft colour that means nothing but stays with a name.
 *
 * @param {string} name
 */
export function colorOfName(name) {
  let hash = name.length;
  for (let i = 0; i < Math.min(name.length, 64); i++) {
    hash = (Math.imul(hash, 31) + name.charCodeAt(i)) >>> 0;
  }
  return NAME_COLORS[(hash >>> 3) % NAME_COLORS.length];
}

/**
 * The text colour that reads best on a fill.
 *
 * @param {string} fill as `#rrggbb`
 */
export function inkOn(fill) {
  const rgb = Number.parseInt(fill.slice(1), 16);
  return 0.3 * (rgb >> 16) + 0.59 * ((rgb >> 8) & 255) + 0.11 * (rgb & 255) > 125 ? "#14202a" : "#ffffff";
}

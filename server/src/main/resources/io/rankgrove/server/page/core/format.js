// Numbers with their units, as people read them.

/** @typedef {[name: string, size: number][]} Ladder */

/** @type {Ladder} It ends at seconds, since 950 s and 21 min do not compare at a glance. */
const TIMES = [
  ["ns", 1e-9],
  ["µs", 1e-6],
  ["ms", 1e-3],
  ["s", 1],
];
/** @type {Ladder} */
const SIZES = [
  ["B", 1],
  ["kB", 1e3],
  ["MB", 1e6],
  ["GB", 1e9],
  ["TB", 1e12],
];

/** @type {Map<string, {s?: number, B?: number}>} Each unit in seconds or bytes, as answers have given it. Timelines are always in ns, and loads in s. */
const scales = new Map([
  ["ns", { s: 1e-9 }],
  ["s", { s: 1 }],
]);

const DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const NO_VALUE = "–";

/** @param {object & {unitScales?: Record<string, {s?: number, B?: number}>}} answer */
export function learnUnits({ unitScales = {} }) {
  for (const [unit, scale] of Object.entries(unitScales)) scales.set(unit, scale);
}

/**
 * Three significant digits, or all that a whole number below a million has.
 *
 * @param {number | null | undefined} value
 */
export function number(value) {
  if (value === null || value === undefined || Number.isNaN(value)) return NO_VALUE;
  const size = Math.abs(value);
  if (size === Infinity) return DIGITS.format(value);
  if (size >= 1e15 || (size > 0 && size < 1e-4)) return value.toExponential(2);
  return (size >= 1e6 ? COMPACT : size >= 1000 ? WHOLE : DIGITS).format(value);
}

/**
 * Writes values in the one unit that suits `typical`, as the ticks of an axis need.
 *
 * @param {number} typical
 * @param {string} unit
 * @returns {{factor: number, unit: string}} what to multiply values by, and their unit then
 */
export function fittingUnit(typical, unit) {
  const size = scales.get(unit)?.s ?? scales.get(unit)?.B;
  if (size === undefined) return { factor: 1, unit };
  const ladder = isSize(unit) ? SIZES : TIMES;
  const base = Math.abs(typical) * size || 1;
  const fits = ladder.find(([, step]) => base / step < 999.5) ?? ladder[ladder.length - 1];
  return { factor: size / fits[1], unit: fits[0] };
}

/** @param {string} unit */
export function isSize(unit) {
  return scales.get(unit)?.B !== undefined;
}

/**
 * A value with its unit. Times and sizes move to the unit that suits them: `12.5 ms`.
 *
 * @param {number | null | undefined} value
 * @param {string} unit
 */
export function quantity(value, unit) {
  if (value === null || value === undefined || Number.isNaN(value)) return NO_VALUE;
  const fit = fittingUnit(value, unit);
  return `${number(value * fit.factor)} ${fit.unit}`.trim();
}

/** @param {number | null | undefined} share 1 is the whole */
export function percent(share) {
  return Number.isFinite(share) ? `${(Number(share) * 100).toFixed(1)}%` : NO_VALUE;
}

/** @param {number | null} value 100 is the whole */
export function percentage(value) {
  return percent(value === null ? null : value / 100);
}

/** @param {number | null | undefined} factor */
export function ratio(factor) {
  return Number.isFinite(factor) ? `${Number(factor).toFixed(2)}×` : NO_VALUE;
}

/**
 * @param {number} count
 * @param {string} noun in the singular
 */
export function counted(count, noun) {
  return `${WHOLE.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} ms */
export function duration(ms) {
  const seconds = Math.round(ms / 1000);
  if (seconds < 120) return `${seconds} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  return seconds < 172800 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86400)} d`;
}

/**
 * How long a job ran, as `1:05:30`.
 *
 * @param {number | null} ms
 */
export function elapsed(ms) {
  return ms === null ? NO_VALUE : `${Math.floor(ms / 3600000)}${new Date(ms).toISOString().slice(13, 19)}`;
}

/**
 * Local time as `2026-03-01 14:30:00`, which is how Swedish writes it.
 *
 * @param {number} ms
 */
export function dateTime(ms) {
  return new Date(ms).toLocaleString("sv");
}

/** @param {number} ageMs */
export function ago(ageMs) {
  return ageMs < 2000 ? "just now" : `${duration(ageMs)} ago`;
}

/**
 * Ascending ranks as `0–3, 7`, cut off after a few runs.
 *
 * @param {number[]} ranks
 */
export function rankList(ranks, mostRuns = 8) {
  const starts = ranks.filter((rank, i) => ranks[i - 1] !== rank - 1);
  const ends = ranks.filter((rank, i) => ranks[i + 1] !== rank + 1);
  const runs = starts.slice(0, mostRuns).map((start, i) => (start === ends[i] ? start : `${start}–${ends[i]}`));
  return runs.join(", ") + (starts.length > mostRuns ? ", …" : "");
}

/**
 * Cuts the middle out of a text that may be as long as a C++ template's name.
 *
 * @param {string} text
 */
export function shortened(text, most = 240) {
  if (text.length <= most) return text;
  const tail = Math.floor(most / 4);
  return `${text.slice(0, most - tail - 1)}…${text.slice(-tail)}`;
}

/**
 * The namespaces or packages before a class and its function, which can go where room is short.
 *
 * @param {string} name
 */
export function outerScope(name) {
  return name.match(/^(?:\w+::)+(?=\w+::)|^(?:[a-z]\w*\.)+(?=[A-Z][\w$]*\.)/)?.[0] ?? "";
}

/** @param {string[]} names from the root down */
export function pathText(names, most = 240) {
  return shortened(names.map((name) => shortened(name, most)).join(" › "), most);
}

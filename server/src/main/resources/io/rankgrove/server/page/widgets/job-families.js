// Sets of jobs that look like runs of one program, to be offered as choices.

import { d3 } from "../core/d3.js";

/** @typedef {{label: string, source: string, size: number}} Family `source` names just these jobs */

/** More names than this would not fit into a request. */
const MOST_NAMED = 50;

/**
 * The jobs whose names differ only in their numbers, and then the runs of each name; in the order of the jobs.
 *
 * @param {string[]} jobs
 * @returns {Family[]}
 */
export function familiesOf(jobs) {
  const runs = d3.group(jobs, (job) => job.split("@")[0]);
  const names = [...runs.keys()];
  const numbered = [...d3.group(names, (name) => name.replace(/\d+/g, "*"))]
    .filter(([, members]) => members.length > 1)
    .map(([pattern, members]) => numberedFamily(pattern, members, names));
  const repeated = [...runs]
    .filter(([, members]) => members.length > 1)
    .map(([name, { length }]) => ({ label: `${name}@*`, source: `${name}@*`, size: length }));
  return [...numbered, ...repeated];
}

/**
 * A `*` matches more than numbers. If it would take in other jobs, the members are named one by one.
 *
 * @param {string} pattern
 * @param {string[]} members
 * @param {string[]} names
 */
function numberedFamily(pattern, members, names) {
  const matched = names.filter((name) => matches(pattern, name));
  if (matched.length === members.length || members.length > MOST_NAMED)
    return { label: pattern, source: pattern, size: matched.length };
  const others = matched.filter((name) => !members.includes(name));
  return {
    label: `${pattern} without ${others.length === 1 ? others[0] : `${others.length} others`}`,
    source: members.toSorted(new Intl.Collator("en", { numeric: true }).compare).join("/"),
    size: members.length,
  };
}

/**
 * @param {string} pattern with at least one `*`
 * @param {string} name
 */
function matches(pattern, name) {
  const [start, ...rest] = pattern.split("*");
  const end = rest.pop() ?? "";
  let at = start.length;
  for (const part of rest) {
    at = name.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return name.startsWith(start) && name.endsWith(end) && at + end.length <= name.length;
}

// The stretch of time that a job's views show. The address holds it as `last`, or as `since` and `until`.

import { dateTime } from "./format.js";
import { param, setParams } from "./router.js";

/** @typedef {{last?: string, since?: string, until?: string}} Stretch as the API takes it */

export const STRETCH_PARAMS = ["last", "since", "until"];

const LOCAL_TIME = /^(\d{4}-\d\d-\d\d)?[T ]?(?:(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?))?$/i;
const INSTANT = /^\d{4}-\d\d-\d\dT[\d:.]+Z$/;

export function hasStretch() {
  return STRETCH_PARAMS.some(param);
}

/** @returns {Required<Stretch>} query parameters, which are empty for the whole run */
export function stretchQuery() {
  return { last: param("last"), since: zoned(param("since")), until: zoned(param("until")) };
}

/** @param {Stretch} stretch with nothing in it, the whole run */
export function setStretch({ last = "", since = "", until = "" }) {
  // The timeline's zoom may lie outside the new stretch.
  setParams({ last, since: zoned(since), until: zoned(until), start: null, end: null });
}

/**
 * @param {number} [sinceMs] since the epoch; without it, from the start
 * @param {number | null} [untilMs]
 */
export function setStretchMs(sinceMs, untilMs) {
  setStretch({ since: sinceMs ? instant(sinceMs) : "", until: untilMs ? instant(untilMs) : "" });
}

/** @param {number} ms since the epoch */
export function instant(ms) {
  return new Date(ms).toISOString().replace(".000", "");
}

/**
 * A moment as the user would type it.
 *
 * @param {string} moment
 */
export function localMoment(moment) {
  return INSTANT.test(moment) && Date.parse(moment) ? dateTime(Date.parse(moment)) : moment;
}

/** The stretch in words, such as "the last 5m". */
export function stretchText() {
  const { last, since, until } = stretchQuery();
  if (last) return `the last ${last}`;
  return since || until ? `${localMoment(since) || "the start"} to ${localMoment(until) || "the end"}` : "whole run";
}

/**
 * A clock time of the browser's zone as an instant, since the server would read it in its own. Without a date, it is
 * the latest time that the clock showed this. Any other moment, and any mistake, is left for the server.
 *
 * @param {string} moment
 */
export function zoned(moment, now = new Date()) {
  const [, day, hour, rest = ":00"] = moment.match(LOCAL_TIME) ?? [];
  if (!day && !hour) return moment;
  const date = day ?? dateTime(Number(now)).slice(0, 10);
  const time = new Date(`${date}T${(hour ?? "").padStart(2, "0")}${rest}`);
  // Date takes February 30 for a day of March.
  if (!dateTime(Number(time)).startsWith(date)) return moment;
  if (!day && time > now) time.setDate(time.getDate() - 1);
  return instant(Number(time));
}

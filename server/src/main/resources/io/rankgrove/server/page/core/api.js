// The client of the public HTTP API.

import { learnUnits } from "./format.js";

/** @typedef {string | number | boolean | null | undefined} Value null, false and "" are left out */
/** @typedef {Record<string, Value | Value[]> | [string, Value][]} Query pairs keep the order of steps */

/** @typedef {{rank: number, kind: string, detail: string, timeMs: number}} Failure */

/**
 * @typedef {object} Job
 * @property {string} job
 * @property {"running" | "complete" | "failed" | "stalled" | "hung"} state
 * @property {boolean} pinned
 * @property {number} rankCount
 * @property {boolean} rankCountKnown
 * @property {number} ranksSeen
 * @property {number} threadCount
 * @property {number} hostCount
 * @property {number[]} missingRanks
 * @property {number[]} ranksWithSeveralLives
 * @property {number} startedMs
 * @property {number | null} durationMs
 * @property {number} updatedMs
 * @property {number} mergerBehindMs
 * @property {Failure | null} failure
 * @property {number} ageMs
 * @property {{received: number, applied: number, repeated: number, rejected: number}} counters
 * @property {Record<string, string>} parameters
 * @property {Record<string, string>} metadata
 * @property {string[]} warnings
 */

/** @typedef {{jobs: Job[], total: number, next?: string}} Listing */

const TOKEN_KEY = "rankgrove.token";
const BUSY_PATIENCE_MS = 20000;
const VIEW_OF_JOB = /^(jobs\/[^/]+)\/(frame|ranks|history|loads|timeline)$/;

/** @type {Map<string, Promise<Blob | string | null>>} By a paused job's path: its copy, or that copy's source, or null. */
export const pausedCopies = new Map();

/** A refusal, with the server's `detail` as its message. The status is 0 if there was no answer. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {string} detail
   * @param {string} [option] the parameter at fault
   * @param {string} [cause] such as `no-match`
   */
  constructor(status, detail, option, cause) {
    super(detail, { cause });
    this.status = status;
    this.option = option;
  }
}

export function noAnswer() {
  return new ApiError(0, "the server does not answer; is 'rankgrove serve' still running?");
}

/** The token lasts as long as the browser's tab, and never enters an address. */
export const session = {
  token: () => sessionStorage.getItem(TOKEN_KEY),
  /** @param {string} token */
  signIn(token) {
    sessionStorage.setItem(TOKEN_KEY, token);
    session.signedInMs = performance.now();
  },
  /** By `performance.now()`. A request that is older has waited for the user. */
  signedInMs: 0,
  /** @type {string[]} Set by the shell. */
  permissions: [],
  /** @param {"send" | "manage"} action */
  allows: (action) => session.permissions.includes(action),
  signOut: () => sessionStorage.removeItem(TOKEN_KEY),
  /** @type {(wasWrong: boolean, reason: string) => Promise<void>} Set by the shell; resolves once there is a new token. */
  askForToken: () => Promise.reject(new ApiError(401, "the server needs its token")),
};

/**
 * @param {string} job
 * @param {string} [route] such as `frame`
 */
export function jobPath(job, route) {
  return `jobs/${encodeURIComponent(job)}${route ? `/${route}` : ""}`;
}

/**
 * What names this job and no other. A bare name stands for its latest run, if it has any.
 *
 * @param {string} job
 * @param {string[]} [all] the server's jobs, if they are known
 */
export function exactly(job, all) {
  const mayHaveRuns = all?.some((other) => other.startsWith(`${job}@`)) ?? true;
  return mayHaveRuns && !job.includes("@") ? `${job}@` : job;
}

/**
 * How many ranks a profiler has reduced to the job's one tree, or 0.
 *
 * @param {Job} job
 */
export function reducedRanks({ rankCount, metadata }) {
  const count = Number(metadata.reduced_ranks);
  return rankCount === 1 && count > 1 ? count : 0;
}

/**
 * @param {string} path below `/api/v1/`
 * @param {Query} query
 */
export function apiUrl(path, query = {}) {
  const url = new URL(`api/v1/${path}`, document.baseURI);
  for (const [name, values] of Array.isArray(query) ? query : Object.entries(query)) {
    for (const value of [values].flat()) {
      if ((value ?? "") !== "" && value !== false) url.searchParams.append(name, String(value));
    }
  }
  return url;
}

/**
 * @param {Query} query
 * @param {string} name
 * @param {string} value
 * @returns {Query}
 */
export function withOption(query, name, value) {
  return Array.isArray(query) ? [...query, [name, value]] : { ...query, [name]: value };
}

/**
 * The copy that answers in place of a paused job's view; null if it has none, and undefined if there is no pause.
 *
 * @param {string} path
 */
export function pausedCopy(path) {
  return pausedCopies.get(path.match(VIEW_OF_JOB)?.[1] ?? "");
}

/**
 * Asks until the answer is a success or a lasting refusal: it waits out Retry-After and sign-in.
 *
 * @param {string} path
 * @param {Query} query
 * @param {RequestInit} init
 * @returns {Promise<Response>}
 */
export async function request(path, query = {}, init = {}) {
  const copy = await pausedCopy(path);
  if (copy) {
    const view = path.replace(VIEW_OF_JOB, "$2");
    if (typeof copy === "string") return request(view, withOption(query, "source", copy), { ...init, method: "POST" });
    const body = new FormData();
    body.append("paused", copy, "paused.rankgrove");
    return request(view, withOption(query, "source", "upload:paused"), { ...init, method: "POST", body });
  }
  const giveUpMs = Date.now() + BUSY_PATIENCE_MS;
  for (;;) {
    const token = session.token();
    const headers = { "Rankgrove-Wording": "page", ...(token ? { Authorization: `Bearer ${token}` } : {}) };
    const reply = await fetch(apiUrl(path, query), { ...init, headers, cache: "no-store" }).catch(() => {
      init.signal?.throwIfAborted();
      throw noAnswer();
    });
    if (reply.ok) return reply;
    const problem = await reply.json().catch(() => ({}));
    const retryAfterMs = Number(reply.headers.get("Retry-After")) * 1000;
    if (reply.status === 401) {
      if (token === session.token()) await session.askForToken(token !== null, problem.detail ?? "");
    } else if (retryAfterMs > 0 && Date.now() + retryAfterMs < giveUpMs) {
      await pause(retryAfterMs);
    } else {
      throw new ApiError(
        reply.status,
        problem.detail ?? `the server answered with status ${reply.status}`,
        problem.option,
        problem.cause,
      );
    }
  }
}

/**
 * @param {string} path
 * @param {Query} [query]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function getJson(path, query, signal) {
  const answer = await (await request(path, query, { signal })).json();
  learnUnits(answer);
  return answer;
}

/** @param {number} ms */
export function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/**
 * Runs a task at once and then again a while after each end, but not while the tab is hidden.
 *
 * @param {() => Promise<unknown>} task
 * @param {number} pauseMs
 * @param {AbortSignal} signal
 */
export async function poll(task, pauseMs, signal) {
  await task();
  for (await pause(pauseMs); !signal.aborted; await pause(pauseMs)) {
    if (!document.hidden) await task();
  }
}

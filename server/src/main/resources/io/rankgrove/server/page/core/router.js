// The address holds the whole view: `#/diff?...`, or `#/jobs/NAME/TAB?...` for a tab of a job.

/** @typedef {Record<string, string | number | null | undefined>} Changes null and "" remove a parameter */
/** @typedef {{view: string, job: string | null, params: URLSearchParams}} Route */

/** @returns {Route} */
export function currentRoute() {
  const [, path, query] = /** @type {string[]} */ (location.hash.match(/^#?\/?([^?]*)\??(.*)$/s));
  const [first, job, tab] = path.split("/");
  const params = new URLSearchParams(query);
  if (first !== "jobs" || !job) return { view: first || "jobs", job: null, params };
  try {
    return { view: tab || "profile", job: decodeURIComponent(job), params };
  } catch {
    return { view: "", job: null, params };
  }
}

/**
 * The address of a view, for a link.
 *
 * @param {string} view
 * @param {Changes} params
 * @param {string | null} job for a tab of a job
 */
export function link(view, params = {}, job = null) {
  const path = job === null ? view : `jobs/${encodeURIComponent(job)}/${view}`;
  const given = Object.entries(params).filter(([, value]) => (value ?? "") !== "");
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return `#/${path}${query && `?${query}`}`;
}

/**
 * Changes parameters of the current view, which hears of it before this returns.
 *
 * @param {Changes} changes
 * @param {{replace?: boolean}} options `replace` for a step too small for the Back button
 */
export function setParams(changes, { replace = false } = {}) {
  const { view, job, params } = currentRoute();
  const address = link(view, { ...Object.fromEntries(params), ...changes }, job);
  if (address === location.hash) return;
  history[replace ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** @param {string} name */
export function param(name) {
  return currentRoute().params.get(name) ?? "";
}

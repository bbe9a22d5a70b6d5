// A running job has no past that could be asked for. So a pause saves the job, and its views and their downloads
// then ask about that copy.

import { jobPath, pausedCopies, request } from "./api.js";

/** A copy in the browser suits any instance, but every question sends it back. A larger one stays on the server. */
const MOST_BYTES = 16e6;

/**
 * @param {string} job
 * @param {AbortSignal} signal ends the pause
 * @returns {Promise<unknown>} fails with the reason why there is no copy
 */
export function pauseJob(job, signal) {
  const copy = saveHere(job, signal).catch(() => saveOnServer(job, signal));
  pausedCopies.set(
    jobPath(job),
    copy.catch(() => null),
  );
  signal.addEventListener("abort", () => pausedCopies.delete(jobPath(job)));
  return copy;
}

/**
 * @param {string} job
 * @param {AbortSignal} signal
 */
async function saveHere(job, signal) {
  let bytes = 0;
  const bounded = new TransformStream({
    transform(chunk, stream) {
      bytes += chunk.length;
      if (bytes > MOST_BYTES) stream.error(new RangeError("the job is too large to copy"));
      else stream.enqueue(chunk);
    },
  });
  const reply = await request(jobPath(job, "export"), {}, { signal });
  return new Response(reply.body?.pipeThrough(bounded)).blob();
}

/**
 * @param {string} job
 * @param {AbortSignal} signal
 */
async function saveOnServer(job, signal) {
  signal.throwIfAborted();
  // Not aborted, or the copy's id would be lost.
  const { id } = await (await request(jobPath(job, "copies"), {}, { method: "POST" })).json();
  // If this fails, the copy expires.
  const drop = () => request(`copies/${id}`, {}, { method: "DELETE", keepalive: true }).catch(() => {});
  if (signal.aborted) drop();
  else signal.addEventListener("abort", drop);
  // A page that the browser keeps for its Back button is still paused on its return.
  window.addEventListener("pagehide", (event) => event.persisted || drop(), { signal });
  return `copy:${id}`;
}

// A running job has no past that could be asked for. So a pause saves the job, and its views and their downloads
// then ask about that copy.

import { jobPath, pausedCopies, request } from "./api.js";

/** Every question sends the copy back to the server. */
const MOST_BYTES = 16e6;

/**
 * @param {string} job
 * @param {AbortSignal} signal ends the pause
 * @returns {Promise<boolean>} whether there is a copy
 */
export async function pauseJob(job, signal) {
  const copy = save(job, signal).catch(() => null);
  pausedCopies.set(jobPath(job), copy);
  signal.addEventListener("abort", () => pausedCopies.delete(jobPath(job)));
  return (await copy) !== null;
}

/**
 * @param {string} job
 * @param {AbortSignal} signal
 */
async function save(job, signal) {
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

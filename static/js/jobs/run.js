// Starts a job and follows it to its end.

import { api, ApiError } from "../core/api.js";

/**
 * @typedef {object} Job
 * @property {string} id
 * @property {"running" | "done" | "failed" | "cancelled"} status
 * @property {string | null} message
 * @property {{done: number, total: number}} progress
 * @property {any} partial The result so far, or null.
 * @property {any} result
 */
/** @typedef {{signal?: AbortSignal, onProgress?: (job: Job) => void}} Watcher */

const POLL_MS = 500;

/**
 * Resolves to the job's result. Aborting the signal, or leaving the page, cancels the job on the server.
 * @param {string} kind `simulate`, or an experiment's key.
 * @param {unknown} request What that kind's own route takes.
 * @param {Watcher} [watcher]
 * @returns {Promise<any>}
 */
export async function runJob(kind, request, { signal, onProgress } = {}) {
  signal?.throwIfAborted();
  // This request is never aborted: without its answer, there would be no id to cancel the job by.
  /** @type {Job} */
  let job = await api.post("/api/v1/jobs", { kind, request, attached: true }).catch((error) => {
    signal?.throwIfAborted();
    throw error;
  });
  if (job.status === "running") job = await follow(job, { signal, onProgress });
  signal?.throwIfAborted();
  if (job.status !== "done") throw new ApiError(0, `The run did not finish. ${job.message}`);
  return job.result;
}

/** @type {(job: Job, watcher: Watcher) => Promise<Job>} */
async function follow(job, { signal, onProgress }) {
  const url = `/api/v1/jobs/${job.id}`;
  // Closing the stream cancels the job too, but a proxy can be slow to pass that on.
  const cancel = () => void api.post(`${url}/cancel`, undefined, { keepalive: true }).catch(() => {});
  addEventListener("pagehide", cancel);
  try {
    signal?.throwIfAborted();
    onProgress?.(job);
    return (await stream(url, { signal, onProgress })) ?? (await poll(url, { signal, onProgress }));
  } catch (error) {
    cancel();
    throw error;
  } finally {
    removeEventListener("pagehide", cancel);
  }
}

/**
 * Resolves to the ended job, or to null if the stream breaks.
 * @type {(url: string, watcher: Watcher) => Promise<Job | null>}
 */
function stream(url, { signal, onProgress }) {
  signal?.throwIfAborted();
  const events = new EventSource(`${url}/events`);
  /** @type {unknown} */
  let partial = null;
  /** @type {Promise<Job | null>} */
  const ended = new Promise((resolve, reject) => {
    events.addEventListener("progress", (event) => {
      const job = JSON.parse(event.data);
      // The stream sends each partial result once.
      partial = job.partial ?? partial;
      onProgress?.({ ...job, partial });
    });
    events.addEventListener("end", (event) => resolve(JSON.parse(event.data)));
    events.addEventListener("error", () => resolve(null));
    signal?.addEventListener("abort", () => reject(signal.reason), { once: true });
  });
  return ended.finally(() => events.close());
}

/** @type {(url: string, watcher: Watcher) => Promise<Job>} */
async function poll(url, { signal, onProgress }) {
  for (;;) {
    const job = await api.get(url, { signal });
    if (job.status !== "running") return job;
    onProgress?.(job);
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

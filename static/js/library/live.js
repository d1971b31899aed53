// Asks the server about what is being typed, so that only the answer to the latest question counts.

import { ApiError, api, isAbort } from "../core/api.js";

/** @import { Sheet } from "../simulator/types.js" */
/** @typedef {{sheet: Sheet | null, sheet_before: Sheet | null, warnings: {message: string}[]}} Preview */

const PAUSE_MS = 200;

/**
 * Gives a function that runs `ask` after a pause in typing, and cancels the one before.
 * @type {(ask: (signal: AbortSignal) => Promise<void>, onError: (error: unknown) => void) => () => void}
 */
export function latestOnly(ask, onError) {
  let running = new AbortController();
  let timer = 0;
  return () => {
    running.abort();
    running = new AbortController();
    const { signal } = running;
    clearTimeout(timer);
    timer = setTimeout(() => ask(signal).catch((error) => isAbort(error) || onError(error)), PAUSE_MS);
  };
}

/**
 * A fighter's sheet under some changes. Their faults are thrown, as a save would throw them.
 * @type {(system: string, request: object, signal: AbortSignal) => Promise<Preview>}
 */
export async function previewRules(system, request, signal) {
  const preview = await api.post(`/api/v1/rules/${system}/preview`, request, { signal });
  if (preview.problems.length > 0) throw new ApiError(422, "Some values need mending.", preview.problems);
  return preview;
}

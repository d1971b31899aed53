// Asks the server about what is being typed, so that only the answer to the latest question counts.

import { isAbort } from "./api.js";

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

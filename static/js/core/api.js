// Calls to the JSON API. Every failure is an ApiError whose message can be shown as it is.

import { problemInWords } from "./paths.js";

/** @typedef {{path: string, message: string, position?: number}} Problem */
/** @typedef {{signal?: AbortSignal, headers?: Record<string, string>, keepalive?: boolean}} Options */

/** The window gets this event, with the workspace's revision as its `detail`, for each answer that tells it. */
export const REVISION_HEARD = "workspace-revision";

export class ApiError extends Error {
  /**
   * @param {number} status The HTTP status, or 0 if the server gave no answer.
   * @param {string} message
   * @param {Problem[]} [problems] The faulty fields of the input.
   */
  constructor(status, message, problems = []) {
    super(message);
    this.name = "ApiError";
    this.status = status;
    this.problems = problems;
  }
}

/** Each method takes a whole path, such as `/api/v1/snapshots`, and resolves to the answer's JSON. */
export const api = {
  /** @type {(url: string, options?: Options) => Promise<any>} */
  get: (url, options) => json("GET", url, undefined, options),
  /** @type {(url: string, body?: unknown, options?: Options) => Promise<any>} */
  post: (url, body, options) => json("POST", url, body, options),
  /** @type {(url: string, body?: unknown, options?: Options) => Promise<any>} */
  put: (url, body, options) => json("PUT", url, body, options),
  /** @type {(url: string, body?: unknown, options?: Options) => Promise<any>} */
  patch: (url, body, options) => json("PATCH", url, body, options),
  /** @type {(url: string, body?: unknown, options?: Options) => Promise<any>} */
  delete: (url, body, options) => json("DELETE", url, body, options),
};

/**
 * Sends a request and resolves to its successful response, for answers that are files or streams.
 * @param {string} method
 * @param {string} url
 * @param {unknown} [body] A Blob or File goes as it is, and anything else as JSON.
 * @param {Options} [options]
 */
export async function request(method, url, body, { signal, headers, keepalive } = {}) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const response = await fetch(url, {
    method,
    signal,
    keepalive,
    // No other site can send X-Requested-With, so the server takes it as proof that the request is ours.
    headers: { "X-Requested-With": "fetch", ...(isJson && { "Content-Type": "application/json" }), ...headers },
    body: isJson ? JSON.stringify(body) : body,
  }).catch(unreachable);
  const revision = response.headers.get("Workspace-Revision");
  if (revision) dispatchEvent(new CustomEvent(REVISION_HEARD, { detail: Number(revision) }));
  if (!response.ok) throw await failure(response);
  return response;
}

/**
 * Whether the error only says that the caller's own signal cancelled the request.
 * @param {unknown} error
 */
export function isAbort(error) {
  return error instanceof DOMException && error.name === "AbortError";
}

/**
 * Whether the same request may well succeed later.
 * @param {unknown} error
 */
export function isPassing(error) {
  return error instanceof ApiError && ([0, 401, 429].includes(error.status) || error.status > 500);
}

/**
 * Throws the error again with its problems in its message, where there is no form to put them on.
 * @param {unknown} error
 * @returns {never}
 */
export function spellOut(error) {
  if (!(error instanceof ApiError) || error.problems.length === 0) throw error;
  throw new Error(error.problems.map((problem) => problemInWords(problem)).join("\n"));
}

/** @type {(method: string, url: string, body: unknown, options?: Options) => Promise<any>} */
async function json(method, url, body, options) {
  const response = await request(method, url, body, options);
  const text = await response.text().catch(unreachable);
  return text === "" ? null : JSON.parse(text);
}

/**
 * @param {unknown} error
 * @returns {never}
 */
function unreachable(error) {
  throw isAbort(error) ? error : new ApiError(0, "The server cannot be reached. Check that it is running, and try again.");
}

/** @param {Response} response */
async function failure(response) {
  if (response.status === 401) {
    return new ApiError(401, "You are not logged in. Log in from another tab to keep what is here, then try again.");
  }
  // A proxy's own error page is not JSON.
  const problem = await response.json().catch(() => null);
  const message = problem?.detail ?? `The server is not answering properly (HTTP ${response.status}). Try again.`;
  return new ApiError(response.status, message, problem?.errors);
}

// The workspace's revision, as far as this page has heard. Every answer of the server tells it, other tabs pass it on,
// and a page that is in view asks now and then. A guest's page has none, since the built-in rules never change.

import { api, ApiError, REVISION_HEARD, isPassing } from "./api.js";
import { isLeavingSince } from "./leaving.js";
import { toastError } from "./toast.js";

/** @typedef {{refresh: () => Promise<unknown>, shows: number, isBusy: boolean}} Follower */

const ASK_EVERY_MS = 3000;
/** Long enough for a page that made the edit itself to start leaving. */
const SETTLE_MS = 250;

const drawnAt = Number(document.querySelector('meta[name="workspace-revision"]')?.getAttribute("content") ?? 0);
/** @type {Follower[]} */
const followers = [];
let revision = drawnAt;
let heardAt = 0;
let isLoggedOut = false;

export function workspaceRevision() {
  return revision;
}

/**
 * Calls `refresh` after the workspace is edited from anywhere: one call at a time, once the page is in view, and again
 * if the server was out of reach.
 * @param {() => Promise<unknown>} refresh
 */
export function followWorkspace(refresh) {
  followers.push({ refresh, shows: drawnAt, isBusy: false });
}

/** @param {Follower} follower */
async function catchUp(follower) {
  if (follower.isBusy || follower.shows === revision || document.hidden || isLeavingSince(heardAt)) return;
  const wanted = revision;
  follower.isBusy = true;
  try {
    await follower.refresh();
  } catch (error) {
    if (isPassing(error)) return;
    toastError(error);
  } finally {
    follower.isBusy = false;
  }
  follower.shows = wanted;
  await catchUp(follower);
}

function start() {
  const otherTabs = new BroadcastChannel("combat-analyzer.workspace");
  /** @param {number} heard */
  function hear(heard) {
    if (heard <= revision) return;
    [revision, heardAt] = [heard, performance.now()];
    otherTabs.postMessage(heard);
    setTimeout(() => followers.forEach(catchUp), SETTLE_MS);
  }
  async function ask() {
    if (document.hidden || isLoggedOut) return;
    try {
      await api.get("/api/v1/workspace/revision", { signal: AbortSignal.timeout(10 * ASK_EVERY_MS) });
      if (performance.now() > heardAt + SETTLE_MS) followers.forEach(catchUp);
    } catch (error) {
      isLoggedOut = error instanceof ApiError && error.status === 401;
    }
  }
  const askLater = () => setTimeout(() => ask().then(askLater), ASK_EVERY_MS);

  otherTabs.addEventListener("message", ({ data }) => hear(data));
  addEventListener(REVISION_HEARD, (event) => {
    isLoggedOut = false;
    if (event instanceof CustomEvent) hear(event.detail);
  });
  document.addEventListener("visibilitychange", () => {
    isLoggedOut = false;
    ask();
  });
  askLater();
}

if (drawnAt > 0) start();

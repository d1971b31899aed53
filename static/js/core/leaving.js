// Whether the page is on its way out. Over a slow link it stays on the screen, and alive, long after that.

/** @type {{timeStamp: number, defaultPrevented: boolean} | null} */
let attempt = null;

addEventListener("beforeunload", (event) => (attempt = event));
addEventListener("pageshow", () => (attempt = null));

/** Safari on a phone sends no `beforeunload`. */
export function noteLeaving() {
  attempt = { timeStamp: performance.now(), defaultPrevented: false };
}

/** @param {number} time From `performance.now()`. */
export function isLeavingSince(time) {
  return attempt !== null && attempt.timeStamp >= time && !attempt.defaultPrevented;
}

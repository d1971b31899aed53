import { findAll } from "./dom.js";

const FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/**
 * An RFC 3339 time as the reader's own clock had it.
 * @param {string} timestamp
 */
export function localTime(timestamp) {
  const date = new Date(timestamp);
  return Number.isNaN(date.getTime()) ? timestamp : FORMAT.format(date);
}

/**
 * Rewrites each `<time datetime>`, which the server can only give in UTC.
 * @param {ParentNode} [root]
 */
export function localizeTimes(root = document) {
  for (const time of findAll("time[datetime]", HTMLTimeElement, root)) time.textContent = localTime(time.dateTime);
}

// Condition boxes and Health.

import { h } from "../core/dom.js";

/** @import {Track} from "./types.js" */

/** A longer track is drawn as a bar. */
const MOST_BOXES = 8;

/**
 * @param {Track[]} now
 * @param {Track[]} [before] What is marked beyond these stands out as new.
 */
export function tracks(now, before = now) {
  const drawn = now.map((it, index) => it.size > 0 && track(it, before[index]?.marked ?? 0));
  return h("span", { class: "tracks" }, drawn);
}

/** @type {(track: Track, markedBefore: number) => HTMLElement} */
function track({ name, size, marked }, markedBefore) {
  const old = Math.min(marked, markedBefore);
  /** @param {number} index */
  const box = (index) => h("i", { class: index < old ? "marked" : index < marked && "marked new" });
  /** @type {(count: number, kind: string) => HTMLElement} */
  const part = (count, kind) => h("i", { class: kind, style: { width: `${(100 * count) / size}%` } });
  const drawing =
    size <= MOST_BOXES
      ? h("span", { class: "track-boxes" }, Array.from({ length: size }, (_, index) => box(index)))
      : [
          h("span", { class: "track-bar" }, part(old, "marked"), part(marked - old, "marked new")),
          `${size - marked} of ${size} left`,
        ];
  return h("span", { class: "track", role: "img", "aria-label": `${name}: ${marked} of ${size} marked` }, name, drawing);
}

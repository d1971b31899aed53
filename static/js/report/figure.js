// A figure as the server worded it, and the colours that say whose it is.

import { h } from "../core/dom.js";

/** @import {Cell, Ending} from "./types.js" */

/** The class, and the CSS property, of each side's colour. */
export const SIDE_TONES = ["side-a", "side-b"];

/** @type {Record<Ending, string>} */
export const ENDING_TONES = { first: "side-a", second: "side-b", draw: "draw", timeout: "timeout" };

/** @param {Cell} cell */
export function figure({ text, interval }) {
  if (!interval) return [text];
  return [text, " ", h("span", { class: interval.startsWith("(") ? "interval by-ends" : "interval" }, interval)];
}

/** @param {Cell} cell */
export function figureText({ text, interval }) {
  return interval ? `${text} ${interval}` : text;
}

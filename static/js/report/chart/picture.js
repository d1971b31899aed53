// A chart as a picture that can stand alone.

import { h } from "../../core/dom.js";
import { token } from "./theme.js";

const MARGIN = 20;
const LINE_HEIGHT = 20;

/**
 * The chart on the page's background, under its title and its note, which names what the axes do not.
 * @param {HTMLCanvasElement} chart
 * @param {{title: string, note: string}} table
 * @returns {Promise<Blob>}
 */
export async function pictureOf(chart, { title, note }) {
  const picture = h("canvas");
  const pen = picture.getContext("2d");
  if (!pen) throw new Error("The browser could not make the picture.");
  const [width, height, scale] = [chart.clientWidth, chart.clientHeight, chart.width / chart.clientWidth];
  const heading = [
    { text: title, font: `600 15px ${token("font")}`, fillStyle: token("text") },
    { text: note, font: `13px ${token("font")}`, fillStyle: token("text-muted") },
  ];
  const lines = heading.flatMap(({ text, ...style }) => wrapped(Object.assign(pen, style), text, width).map((line) => ({ line, style })));
  const top = MARGIN + (lines.length + 0.5) * LINE_HEIGHT;
  [picture.width, picture.height] = [(width + 2 * MARGIN) * scale, (top + height + MARGIN) * scale];
  Object.assign(pen, { fillStyle: token("surface"), textBaseline: "top" }).fillRect(0, 0, picture.width, picture.height);
  pen.scale(scale, scale);
  pen.drawImage(chart, MARGIN, top, width, height);
  lines.forEach(({ line, style }, place) => Object.assign(pen, style).fillText(line, MARGIN, MARGIN + place * LINE_HEIGHT, width));

  /** @type {Blob | null} */
  const file = await new Promise((resolve) => picture.toBlob(resolve, "image/png"));
  if (!file) throw new Error("The browser could not make the picture.");
  return file;
}

/** @type {(pen: CanvasRenderingContext2D, text: string, width: number) => string[]} */
function wrapped(pen, text, width) {
  /** @type {string[]} */
  const lines = [];
  for (const word of text.split(/\s+/).filter(Boolean)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && pen.measureText(longer).width <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

// A box for text in the rule language, with its faults marked in it and listed under it.
// It starts as a plain text box, and stays one in a build that has no CodeMirror.

import { fill, h } from "../core/dom.js";

/** @typedef {{path: string, message: string, position?: number, end?: number, line?: number}} Fault */
/** @typedef {{text: string, kind: string, help: string}} Completion */
/** @typedef {{from: number, to: number, message: string}} Mark */
/** @typedef {{text: () => string, setText: (text: string) => void, mark: (marks: Mark[]) => void, select: (from: number, to: number) => void}} Surface */

/**
 * @typedef {object} Options
 * @property {string} name The path that its faults have when it is saved.
 * @property {string} label
 * @property {string} text
 * @property {string} [hint] What an empty box shows.
 * @property {string[] | Promise<string[]>} keywords
 * @property {() => void} [onChange] Without it, the text can only be read.
 * @property {(line: number) => Promise<{here: Completion[], of_a_fighter: Completion[]}>} [complete]
 */

/** Its address, if this build has it. */
const CODEMIRROR = document.querySelector('meta[name="has-editor"]')?.getAttribute("content") ?? "";

/** @param {Options} options */
export function sourceBox({ name, label, text, hint = "", keywords, onChange, complete }) {
  const attributes = { "aria-label": label, placeholder: hint, spellcheck: false, autocapitalize: "none", readonly: !onChange };
  const plain = h("textarea", { ...attributes, value: text, oninput: onChange });
  const frame = h("div", { class: "source-frame" }, plain);
  const list = h("ul", { class: "source-faults", "aria-live": "polite" });
  const element = h("fieldset", { class: "field source-box", name, "aria-label": label, tabindex: -1 }, frame, list);
  /** @type {Mark[]} */
  let marks = [];
  /** @type {Surface} */
  let surface = {
    text: () => plain.value,
    setText(next) {
      plain.value = next;
      onChange?.();
    },
    mark() {},
    select(from, to) {
      plain.focus();
      plain.setSelectionRange(from, to);
    },
  };

  async function useCodeMirror() {
    const [{ createEditor }, words] = await Promise.all([import(CODEMIRROR), keywords]);
    const host = h("div");
    const [hadFocus, from, to] = [document.activeElement === plain, plain.selectionStart, plain.selectionEnd];
    plain.replaceWith(host);
    surface = createEditor({ host, text: plain.value, label, hint, keywords: words, complete, onChange });
    if (hadFocus) surface.select(from, to);
    surface.mark(marks.filter((mark) => mark.to <= plain.value.length));
    if (onChange) list.after(h("p", { class: "hint" }, "Ctrl+Space lists what can go here. Tab completes or indents; Esc and then Tab leaves."));
  }

  /** @param {Fault[]} faults Those of the text as it is now. */
  function showFaults(faults) {
    // The server counts characters, where a string counts some as two.
    const characters = [...surface.text()];
    const offset = (/** @type {number} */ count) => characters.slice(0, count).join("").length;
    const placed = faults.map(({ message, position = 0, end = position, line }) => ({ from: offset(position), to: offset(end), message, line }));
    marks = placed.filter((fault) => fault.line);
    surface.mark(marks);
    const jump = (/** @type {Mark} */ { from, to }) => surface.select(...(/** @type {[number, number]} */ ([from, to].map((it) => Math.min(it, surface.text().length)))));
    const item = (/** @type {(typeof placed)[number]} */ fault) =>
      h("li", null, fault.line && h("button", { type: "button", onclick: () => jump(fault) }, `Line ${fault.line}`), " ", fault.message);
    fill(list, placed.map(item));
  }

  if (CODEMIRROR) useCodeMirror();
  return { element, text: () => surface.text(), setText: (/** @type {string} */ next) => surface.setText(next), showFaults };
}

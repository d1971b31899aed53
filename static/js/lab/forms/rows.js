// A list of controls that the designer adds to and removes from.

import { h } from "../../core/dom.js";

/** @import { Control, Request } from "../types.js" */

/**
 * @param {string} name The request's member. A row's controls are named by their paths within the row.
 * @param {string} noun
 * @param {Request[]} given
 * @param {(given: Request) => Control<Request>} make
 * @returns {Control<Request[]>}
 */
export function rowsControl(name, noun, given, make) {
  const list = h("div", { class: "stack tight" });
  /** @type {Set<Control<Request>>} */
  const rows = new Set();
  /** @param {Request} values */
  const add = (values) => {
    const row = make(values);
    const onclick = () => {
      rows.delete(row);
      card.remove();
      list.hidden = rows.size === 0;
      adder.focus();
    };
    const remove = h("button", { type: "button", class: "button quiet small icon", "aria-label": `Remove this ${noun}`, onclick }, "×");
    const card = h("div", { class: "card lab-row" }, row.element, remove);
    rows.add(row);
    list.append(card);
    list.hidden = false;
    return card;
  };
  const adder = h("button", { type: "button", class: "button quiet small", onclick: () => add({}).querySelector("select")?.focus() }, `Add a ${noun}`);
  list.hidden = true;
  given.forEach(add);
  // A problem finds its control by name, and a row's place is only known when the request is made.
  const valueOf = (/** @type {Control<Request>} */ row, /** @type {number} */ place) => {
    for (const named of row.element.querySelectorAll("[name*='.']")) {
      named.setAttribute("name", `${name}[${place}].${named.getAttribute("name")?.split(".").at(-1)}`);
    }
    return row.value();
  };
  return { element: h("div", { class: "stack tight", name }, list, h("div", null, adder)), value: () => [...rows].map(valueOf) };
}

// Asks what is to become of the values that an edit of a game's file leaves without a place.

import { confirmDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";

/** @typedef {{of: string, text: string, new_keys: string[]}} Loss */
/** @typedef {Record<string, string>} Renamed */

/**
 * Resolves to the renamings under which the user accepts every loss that is left, or to null if they do not.
 * @type {(lossesWith: (renamed: Renamed) => Promise<Loss[]>) => Promise<Renamed | null>}
 */
export async function settleLosses(lossesWith) {
  /** @type {Renamed} */
  const renamed = {};
  const accepted = new Set();
  // A renamed stat may not hold all of its old values, which is a loss to ask about in turn.
  for (;;) {
    const losses = (await lossesWith(renamed)).filter((loss) => !accepted.has(loss.text));
    if (losses.length === 0) return renamed;
    const choices = losses.map(({ of, new_keys }) => {
      const options = new_keys.map((key) => h("option", { value: key }, `It is now ${key}: keep the values`));
      return h("select", { "aria-label": `What became of ${of}`, hidden: options.length === 0 }, h("option", { value: "" }, "Let the values go"), options);
    });
    const items = losses.map((loss, place) => h("li", { class: "stack tight" }, h("p", null, loss.text), choices[place]));
    const message = [h("ul", { class: "plain-list stack" }, items), h("p", { class: "hint" }, "The journal can revert this edit.")];
    if (!(await confirmDialog({ title: "This edit touches your library", message, confirm: "Save", danger: true }))) return null;
    for (const [place, loss] of losses.entries()) {
      const { value } = choices[place];
      if (value && renamed[loss.of] !== value) renamed[loss.of] = value;
      else accepted.add(loss.text);
    }
  }
}

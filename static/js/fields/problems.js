// Shows the server's problems on the editors, pointing at the faulty character of a formula.

import { ApiError } from "../core/api.js";
import { h } from "../core/dom.js";
import { showProblems } from "../core/problems.js";

/**
 * As `showProblems`, whose `clearProblems` also removes what this adds.
 * @param {HTMLElement} form
 * @param {unknown} error
 * @param {import("../core/problems.js").Options} [options]
 */
export function showFieldProblems(form, error, options) {
  showProblems(form, error, options);
  /** @type {{path: string, position?: number}[]} */
  const problems = error instanceof ApiError ? error.problems : [];
  for (const { path, position } of problems) {
    const input = form.querySelector(`input.formula[name="${CSS.escape(path)}"]`);
    if (input instanceof HTMLInputElement && position !== undefined) input.after(pointer(input.value, position));
  }
}

/** @type {(formula: string, position: number) => HTMLElement} */
function pointer(formula, position) {
  const characters = [...formula];
  const rest = characters.slice(position).join("");
  const [faulty] = /^\w+|^./u.exec(rest) ?? [" "];
  const parts = [characters.slice(0, position).join(""), h("mark", null, faulty), rest.slice(faulty.length)];
  // The message beside it gives the position in words.
  return h("code", { class: "formula-pointer", "data-problem": true, "aria-hidden": true }, parts);
}

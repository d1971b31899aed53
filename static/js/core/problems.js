// Shows a failed request in the form that caused it, leaving what was typed alone.

import { ApiError, isAbort } from "./api.js";
import { findAll, h, uniqueId } from "./dom.js";
import { enclosingPaths, messageInWords, pathInWords, problemInWords } from "./paths.js";

/**
 * @typedef {object} Options
 * @property {boolean} [focus] Leave the focus alone when checking as the user types.
 * @property {import("./paths.js").LabelOf} [labelOf] What to call a field that has no control of its own here.
 */

/**
 * Puts each problem beside the control whose `name` is its path or holds it, and the rest in a notice at the top of
 * `form`, or in its `[data-problems]` element if it has one.
 * @param {HTMLElement} form
 * @param {unknown} error
 * @param {Options} [options]
 */
export function showProblems(form, error, { focus = true, labelOf = pathInWords } = {}) {
  if (isAbort(error)) return;
  clearProblems(form);
  const problems = error instanceof ApiError ? error.problems : [];
  const unplaced = problems.length > 0 ? [] : [error instanceof Error ? error.message : String(error)];
  for (const problem of problems) {
    const controls = enclosingPaths(problem.path).map((path) => form.querySelector(`[name="${CSS.escape(path)}"]:not([type="hidden"])`));
    const [own, holder] = [controls[0], controls.find(Boolean)];
    if (own) mark(own, messageInWords(problem.message, labelOf));
    else if (holder) mark(holder, problemInWords(problem, labelOf));
    else unplaced.push(problemInWords(problem, labelOf));
  }
  if (unplaced.length > 0) {
    const lines = unplaced.map((line) => h("p", null, line));
    const notice = h("div", { class: "notice danger", role: "alert", "data-problem": true }, lines);
    (form.querySelector("[data-problems]") ?? form).prepend(notice);
    if (focus) notice.scrollIntoView({ block: "nearest" });
  }
  if (focus) findAll('[aria-invalid="true"]', HTMLElement, form)[0]?.focus();
}

/** @param {HTMLElement} form */
export function clearProblems(form) {
  for (const note of form.querySelectorAll("[data-problem]")) note.remove();
  for (const control of form.querySelectorAll("[aria-invalid]")) {
    control.removeAttribute("aria-invalid");
    const others = descriptions(control).filter((id) => document.getElementById(id));
    if (others.length > 0) control.setAttribute("aria-describedby", others.join(" "));
    else control.removeAttribute("aria-describedby");
  }
}

/** @type {(control: Element, message: string) => void} */
function mark(control, message) {
  const note = h("span", { class: "field-error", id: uniqueId("problem"), "data-problem": true }, message);
  control.setAttribute("aria-invalid", "true");
  control.setAttribute("aria-describedby", [...descriptions(control), note.id].join(" "));
  const field = control.closest(".field");
  // A form may hide what has no effect, but its fault must be seen.
  control.closest(".editor[hidden]")?.removeAttribute("hidden");
  if (field) field.append(note);
  else (control.closest("label") ?? control).after(note);
  for (let fold = control.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) {
    fold.open = true;
  }
}

/** @param {Element} control */
function descriptions(control) {
  return control.getAttribute("aria-describedby")?.split(" ") ?? [];
}

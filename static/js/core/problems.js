// Shows a failed request in the form that caused it, leaving what was typed alone.

import { ApiError, isAbort } from "./api.js";
import { findAll, h, uniqueId } from "./dom.js";

/**
 * Puts each problem beside the control whose `name` is its path, and the rest in a notice at the top of
 * `form`, or in its `[data-problems]` element if it has one.
 * @param {HTMLElement} form
 * @param {unknown} error
 * @param {{focus?: boolean}} [options] Leave the focus alone when checking as the user types.
 */
export function showProblems(form, error, { focus = true } = {}) {
  if (isAbort(error)) return;
  clearProblems(form);
  const problems = error instanceof ApiError ? error.problems : [];
  const unplaced = problems.length > 0 ? [] : [error instanceof Error ? error.message : String(error)];
  for (const { path, message } of problems) {
    const control = form.querySelector(`[name="${CSS.escape(path)}"]:not([type="hidden"])`);
    if (control) mark(control, message);
    else unplaced.push(path ? `${path}: ${message}` : message);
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

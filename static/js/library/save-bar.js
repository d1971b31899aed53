// The bar that holds a form's Save button. Nothing that goes wrong in a save touches what was typed.

import { ApiError } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { confirmDialog } from "../core/dialog.js";
import { fill, h } from "../core/dom.js";
import { clearProblems } from "../core/problems.js";
import { toastAfterLoad } from "../core/toast.js";
import { guardUnsaved } from "../core/unsaved.js";
import { showFieldProblems } from "../fields/index.js";

export class SaveBar {
  #unsaved = h("span", { class: "grow", role: "status" });
  #faults = h("button", { type: "button", class: "button quiet small danger", hidden: true });
  #conflict = h("div", { class: "notice warning row spread", role: "alert" });
  #discard = h("button", { type: "button", class: "button quiet" }, "Discard");
  #button = h("button", { class: "button primary" }, "Save");
  #element = h("div", { class: "save-bar stack tight" });
  #isDirty = false;
  #liftGuard = guardUnsaved(() => this.#isDirty);
  #form;
  #save;

  /**
   * @param {HTMLFormElement} form
   * @param {(overwrite: boolean) => Promise<void>} save `overwrite` is set once the user has seen a conflict.
   * @param {{onFaults?: () => void}} [options] `onFaults` brings any hidden parts of the form into view.
   */
  constructor(form, save, { onFaults } = {}) {
    this.#form = form;
    this.#save = save;
    const buttons = h("div", { class: "row" }, this.#unsaved, this.#faults, this.#discard, this.#button);
    fill(this.#element, h("div", { "data-problems": true }), this.#conflict, buttons);
    form.append(this.#element);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit(this.#button, false);
    });
    this.#discard.addEventListener("click", () => this.#confirmDiscard());
    this.#faults.addEventListener("click", () => {
      onFaults?.();
      const faulty = form.querySelector('[aria-invalid="true"]');
      faulty?.scrollIntoView({ block: "center" });
      if (faulty instanceof HTMLElement) faulty.focus();
    });
    this.showUnsaved([]);
  }

  /** @param {string[]} names What has been edited and not saved. */
  showUnsaved(names) {
    const wasDirty = this.#isDirty;
    this.#isDirty = names.length > 0;
    const more = names.length > 4 ? ` and ${names.length - 3} more` : "";
    const listed = (more ? names.slice(0, 3) : names).join(", ");
    this.#unsaved.textContent = this.#isDirty ? `Not saved yet: ${listed}${more}` : "No unsaved changes";
    this.#element.classList.toggle("dirty", this.#isDirty);
    this.#discard.hidden = !this.#isDirty;
    // The bar has just come up, perhaps over the field that is being typed in.
    if (this.#isDirty && !wasDirty) this.#form.querySelector("input:focus, select:focus")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {unknown} error Null for none. */
  showFaults(error) {
    if (error) showFieldProblems(this.#form, error, { focus: false });
    else clearProblems(this.#form);
    const count = this.#form.querySelectorAll('[aria-invalid="true"]').length;
    this.#faults.hidden = count === 0;
    this.#faults.textContent = count === 1 ? "Show the fault" : `Show the ${count} faults`;
  }

  /**
   * Goes to another address, or loads this one again, without asking.
   * @type {(message: string, address?: string) => void}
   */
  leave(message, address) {
    this.#liftGuard();
    toastAfterLoad(message);
    if (address) location.assign(address);
    else location.reload();
  }

  /** @type {(button: HTMLElement, overwrite: boolean) => Promise<void>} */
  #submit(button, overwrite) {
    return whileBusy(button, async () => {
      try {
        await this.#save(overwrite);
        fill(this.#conflict);
        this.showFaults(null);
      } catch (error) {
        if (error instanceof ApiError && error.status === 409) return this.#showConflict(error.message);
        this.showFaults(error);
        this.#faults.click();
      }
    });
  }

  /** @param {string} message */
  #showConflict(message) {
    const overwrite = h("button", { type: "button", class: "button small" }, "Save mine anyway");
    overwrite.addEventListener("click", () => this.#submit(overwrite, true));
    const theirs = h("a", { class: "button small", href: location.href, target: "_blank" }, "See theirs in a new tab");
    fill(this.#conflict, h("p", { class: "grow" }, `${message} What you typed is still here.`), theirs, overwrite);
  }

  async #confirmDiscard() {
    const question = { title: "Discard your changes?", message: this.#unsaved.textContent, confirm: "Discard" };
    if (await confirmDialog({ ...question, danger: true })) this.leave("Your changes were discarded.");
  }
}

// Choosing which of a snapshot's differences to restore.

import { ApiError, api } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { fill, find, findAll, h } from "../core/dom.js";
import { showProblems } from "../core/problems.js";
import { toastAfterLoad } from "../core/toast.js";

findAll("#restore", HTMLFormElement).forEach(setUp);

/** @param {HTMLFormElement} form */
function setUp(form) {
  const button = find("#confirm", HTMLButtonElement);
  const groups = findAll("fieldset", HTMLElement, form).map((fieldset) => ({
    all: find("[data-group]", HTMLInputElement, fieldset),
    boxes: findAll('[name="part"]', HTMLInputElement, fieldset),
  }));
  const boxes = groups.flatMap((group) => group.boxes);
  const chosen = () => boxes.filter((box) => box.checked).map((box) => box.value);

  const update = () => {
    for (const group of groups) {
      group.all.checked = group.boxes.every((box) => box.checked);
      group.all.indeterminate = !group.all.checked && group.boxes.some((box) => box.checked);
    }
    const count = chosen().length;
    button.disabled = count === 0;
    button.textContent = count === boxes.length ? "Restore everything" : `Restore ${count} of ${boxes.length} items`;
  };

  form.addEventListener("change", ({ target }) => {
    const group = groups.find(({ all }) => all === target);
    if (group) for (const box of group.boxes) box.checked = group.all.checked;
    update();
  });
  find("#untick", HTMLButtonElement).addEventListener("click", () => {
    for (const box of boxes) box.checked = false;
    update();
  });
  // Going back to the page brings back what was ticked.
  addEventListener("pageshow", update);

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const parts = chosen();
    void whileBusy(button, async () => {
      try {
        const body = { parts: parts.length === boxes.length ? null : parts, expected: form.dataset.fingerprint };
        const { summary } = await api.post(`/api/v1/snapshots/${form.dataset.id}/restore`, body);
        toastAfterLoad(`${summary}. To undo it, restore the automatic snapshot that was just taken.`);
        location.assign("/snapshots");
      } catch (error) {
        if (error instanceof ApiError && error.status === 409) showConflict(form, error.message);
        else showProblems(form, error);
      }
    });
  });
}

/** @type {(form: HTMLFormElement, message: string) => void} */
function showConflict(form, message) {
  const again = h("a", { class: "button small", href: location.pathname }, "Show the new list");
  const notice = h("div", { class: "notice warning row spread", role: "alert" }, h("p", { class: "grow" }, message), again);
  fill(find("[data-problems]", HTMLElement, form), notice);
  again.focus();
}

// Choosing which of a snapshot's differences to restore.

import { api } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { find, findAll } from "../core/dom.js";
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
        const body = parts.length === boxes.length ? {} : { parts };
        const { summary } = await api.post(`/api/v1/snapshots/${form.dataset.id}/restore`, body);
        toastAfterLoad(`${summary}. To undo it, restore the automatic snapshot that was just taken.`);
        location.assign("/snapshots");
      } catch (error) {
        showProblems(form, error);
      }
    });
  });
}

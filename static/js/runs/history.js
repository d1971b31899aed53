// The history's list.

import { find, findAll } from "../core/dom.js";
import { deleteWith, pinWith } from "./actions.js";

for (const item of findAll("[data-run]", HTMLElement)) {
  const run = { id: item.dataset.run ?? "", title: find("h2", HTMLElement, item).textContent };
  pinWith(find("[data-action=pin]", HTMLElement, item), run.id);
  deleteWith(find("[data-action=delete]", HTMLElement, item), run, () => location.reload());
}

for (const control of findAll("#history-filter [type=checkbox]", HTMLInputElement)) {
  control.addEventListener("change", () => control.form?.requestSubmit());
}

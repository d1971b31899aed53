// The list of snapshots: saving, uploading and deleting.

import { api } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { confirmDialog } from "../core/dialog.js";
import { find, findAll } from "../core/dom.js";
import { showProblems } from "../core/problems.js";
import { toastAfterLoad } from "../core/toast.js";

const form = find("#save", HTMLFormElement);
const upload = find("#upload", HTMLButtonElement);
const picker = find("#upload-file", HTMLInputElement);

form.addEventListener("submit", (event) => {
  event.preventDefault();
  void whileBusy(find("button", HTMLButtonElement, form), async () => {
    try {
      const saved = await api.post("/api/v1/snapshots", Object.fromEntries(new FormData(form)));
      form.reset();
      toastAfterLoad(`Saved "${saved.name}".`);
      location.assign("/snapshots");
    } catch (error) {
      showProblems(form, error);
    }
  });
});

upload.addEventListener("click", () => picker.click());
picker.addEventListener("change", () => {
  const file = picker.files?.[0];
  if (!file) return;
  void whileBusy(upload, async () => {
    // Choosing the same file again, once it is mended, has to count as a change.
    const added = await api.post("/api/v1/snapshots/upload", file).finally(() => (picker.value = ""));
    toastAfterLoad("Added to your snapshots. Nothing is restored until you say so.");
    location.assign(`/snapshots/${added.id}`);
  });
});

for (const row of findAll("li[data-id]", HTMLElement)) {
  const button = find("[data-delete]", HTMLButtonElement, row);
  const { id, name } = row.dataset;
  button.addEventListener("click", async () => {
    const message = "Its file is removed for good. Your workspace does not change.";
    if (!(await confirmDialog({ title: `Delete "${name}"?`, message, confirm: "Delete", danger: true }))) return;
    await whileBusy(button, async () => {
      await api.delete(`/api/v1/snapshots/${id}`);
      toastAfterLoad(`Deleted "${name}".`);
      location.reload();
    });
  });
}

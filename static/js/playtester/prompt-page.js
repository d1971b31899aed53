// The editor of one prompt.

import { api } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { confirmDialog } from "../core/dialog.js";
import { find, readData } from "../core/dom.js";
import { showProblems } from "../core/problems.js";
import { toastAfterLoad } from "../core/toast.js";
import { guardUnsaved } from "../core/unsaved.js";

/** Null for a new one. @type {{key: string, revision: string, has_default: boolean} | null} */
const prompt = readData("prompt");
const form = find("#prompt-form", HTMLFormElement);
const title = find("[name=title]", HTMLInputElement, form);
const template = find("[name=template]", HTMLTextAreaElement, form);
const liftGuard = guardUnsaved(() => [title, template].some((control) => control.value !== control.defaultValue));
const url = `/api/v1/prompts/${encodeURIComponent(prompt?.key ?? "")}`;

/** @type {(message: string, page: string) => void} */
function leave(message, page) {
  liftGuard();
  toastAfterLoad(message);
  location.assign(page);
}

async function save() {
  const draft = { title: title.value, template: template.value, revision: prompt?.revision };
  try {
    const { key } = await (prompt ? api.put(url, draft) : api.post("/api/v1/prompts", draft));
    leave("The prompt is saved.", `/prompts/${encodeURIComponent(key)}`);
  } catch (error) {
    showProblems(form, error);
  }
}

async function reset() {
  if (!prompt) return;
  const verb = prompt.has_default ? "Reset" : "Delete";
  const message = "The journal keeps your text, so this can be undone.";
  if (!(await confirmDialog({ title: `${verb} this prompt?`, message, confirm: verb, danger: true }))) return;
  await api.delete(`${url}?revision=${prompt.revision}`);
  if (prompt.has_default) leave("The prompt is back to its default.", location.pathname);
  else leave("The prompt is deleted.", "/playtester");
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  whileBusy(find(".primary", HTMLButtonElement, form), save);
});
const resetButton = document.getElementById("reset");
resetButton?.addEventListener("click", () => whileBusy(resetButton, reset));

// Shows exactly what a model is sent, to read or to copy, and takes back the reply of a chat model that it was given to.

import { whileBusy } from "../core/busy.js";
import { copyText } from "../core/clipboard.js";
import { h, uniqueId } from "../core/dom.js";
import { clearProblems, showProblems } from "../core/problems.js";
import { toast } from "../core/toast.js";

/** @param {string[]} parts */
export function leftOutNote(parts) {
  if (parts.length === 0) return null;
  const list = new Intl.ListFormat("en").format(parts);
  return h(
    "p",
    { class: "hint" },
    `Left out to fit the context: ${list}. If the model can hold more, raise PLAYTESTER_CONTEXT_TOKENS.`,
  );
}

/** @typedef {{text: string, estimated_tokens: number, left_out: string[]}} Prompt */

/**
 * @param {Prompt} prompt
 * @param {{chat: string, isOfARule?: boolean, onReply: (reply: string) => Promise<void>}} [pasting] Where to paste it, and what takes the reply.
 */
export function showPrompt({ text, estimated_tokens: tokens, left_out: leftOut }, pasting) {
  const titleId = uniqueId("dialog");
  const copy = h("button", { type: "button", class: "button primary", autofocus: true }, "Copy");
  copy.addEventListener("click", () => whileBusy(copy, () => copyText(text).then(() => toast("The prompt is copied."))));
  const close = h("button", { type: "button", class: "button", onclick: () => dialog.close() }, "Close");
  const advice = `About ${tokens.toLocaleString("en")} tokens. You can paste it into ${pasting?.chat ?? "any chat model"}.`;
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: pasting ? "wide stack pasting" : "wide stack", "aria-labelledby": titleId, onclose: () => dialog.remove() },
    h("h2", { id: titleId }, "The prompt"),
    h("div", { class: "row spread" }, h("p", { class: "muted" }, advice), pasting && copy),
    leftOutNote(leftOut),
    h("pre", { class: "sent-prompt", tabindex: 0 }, text),
    pasting
      ? replyForm((reply) => pasting.onReply(reply).then(() => dialog.close()), close, pasting.isOfARule)
      : h("div", { class: "row end" }, close, copy),
  );
  document.body.append(dialog);
  dialog.showModal();
}

/** @type {(onReply: (reply: string) => Promise<void>, close: HTMLElement, isOfARule?: boolean) => HTMLElement} */
function replyForm(onReply, close, isOfARule) {
  const reply = h("textarea", { name: "reply", rows: 5, placeholder: `Paste all of it, with ${isOfARule ? "the block of source" : "the json block at its end"}` });
  const submit = h("button", { class: "button primary" }, isOfARule ? "Check it and try it" : "Measure its suggestions");
  const form = h(
    "form",
    { class: "stack" },
    h("label", { class: "field" }, h("span", null, "The model's reply"), reply),
    h("div", { class: "row end" }, close, submit),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    clearProblems(form);
    whileBusy(submit, () => onReply(reply.value).catch((error) => showProblems(form, error)));
  });
  return form;
}

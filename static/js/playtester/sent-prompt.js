// Shows exactly what a model is sent, to read or to copy.

import { whileBusy } from "../core/busy.js";
import { copyText } from "../core/clipboard.js";
import { h, uniqueId } from "../core/dom.js";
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

/** @param {{text: string, estimated_tokens: number, left_out: string[]}} prompt */
export function showPrompt({ text, estimated_tokens: tokens, left_out: leftOut }) {
  const titleId = uniqueId("dialog");
  const copy = h("button", { type: "button", class: "button primary", autofocus: true }, "Copy");
  copy.addEventListener("click", () => whileBusy(copy, () => copyText(text).then(() => toast("The prompt is copied."))));
  const dialog = h(
    "dialog",
    { class: "wide stack", "aria-labelledby": titleId, onclose: () => dialog.remove() },
    h("h2", { id: titleId }, "The prompt"),
    h("p", { class: "muted" }, `About ${tokens.toLocaleString("en")} tokens. You can paste it into any chat model.`),
    leftOutNote(leftOut),
    h("pre", { class: "sent-prompt", tabindex: 0 }, text),
    h(
      "div",
      { class: "row end" },
      h("button", { type: "button", class: "button", onclick: () => dialog.close() }, "Close"),
      copy,
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
}

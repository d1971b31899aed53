// Modal questions.

import { h, uniqueId } from "./dom.js";

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {import("./dom.js").Child} [message]
 * @property {string} [confirm] The label of the button that agrees.
 * @property {boolean} [danger] Whether agreeing destroys something.
 * @property {boolean} [wide]
 */

/**
 * Resolves to whether the user agreed.
 * @param {Question} question
 * @returns {Promise<boolean>}
 */
export function confirmDialog({ title, message, confirm = "OK", danger = false, wide = false }) {
  const titleId = uniqueId("dialog");
  const cancel = h("button", { type: "button", class: "button", autofocus: danger, onclick: () => dialog.close() }, "Cancel");
  const agree = h("button", { class: danger ? "button primary danger" : "button primary", value: "yes" }, confirm);
  const form = h(
    "form",
    { method: "dialog", class: "stack" },
    h("h2", { id: titleId }, title),
    typeof message === "string" ? h("p", null, message) : message,
    h("div", { class: "row end" }, cancel, agree),
  );
  const dialog = h("dialog", { class: wide && "wide", "aria-labelledby": titleId }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}

/**
 * Resolves to the text that the user entered, or to null if they cancelled.
 * @param {Question & {label: string, value?: string}} question
 */
export async function promptDialog({ label, value = "", message, ...question }) {
  const input = h("input", { value, required: true, autofocus: true, autocomplete: "off" });
  const field = h("label", { class: "field" }, h("span", null, label), input);
  const answer = confirmDialog({ ...question, message: [message ? h("div", null, message) : null, field] });
  input.select();
  return (await answer) ? input.value.trim() : null;
}

// Describe a rule: a model writes the source from plain words, for the designer to take into the editor or leave.

import { api } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { fill, h, uniqueId } from "../core/dom.js";
import { clearProblems, showProblems } from "../core/problems.js";
import { Conversation } from "./conversation.js";
import { ModelPicker } from "./model-picker.js";
import { showPrompt } from "./sent-prompt.js";

/** @import { Analysis, RuleDraft } from "./types.js" */

/**
 * @typedef {object} Options
 * @property {"ability" | "house_rule" | "game"} kind
 * @property {string} [key]
 * @property {() => Promise<unknown>} [fight] The scenario to try a rule in.
 * @property {(draft: RuleDraft) => void} onUse
 */

const OF_A_RULE = { title: "Describe a rule", hint: "A parry by 3 or more gives a free attack, once a round." };
const OF_A_GAME = { title: "Describe a game", hint: "Paste its chapter on combat, or say how a fight goes." };

/**
 * A button that opens the dialog, which keeps what it holds while the page is open. Only the owner has one.
 * @param {Options} options
 */
export function describeButton(options) {
  if (!document.querySelector('meta[name="workspace-revision"]')) return null;
  const wording = options.kind === "game" ? OF_A_GAME : OF_A_RULE;
  /** @type {HTMLDialogElement | undefined} */
  let dialog;
  function open() {
    document.body.append((dialog ??= describeDialog(options, wording)));
    dialog.showModal();
  }
  return h("button", { type: "button", class: "button small", onclick: open }, wording.title);
}

/** @type {(options: Options, wording: typeof OF_A_RULE) => HTMLDialogElement} */
function describeDialog({ kind, key = "", fight, onUse }, { title, hint }) {
  const titleId = uniqueId("dialog");
  const description = h("textarea", { name: "description", rows: kind === "game" ? 8 : 3, placeholder: hint, autofocus: true });
  const write = h("button", { class: "button primary" }, "Write it");
  const preview = h("button", { type: "button", class: "button" }, "Show the prompt");
  const models = new ModelPicker(write, preview);
  const loaded = models.load();
  const shown = h("div");
  const form = h(
    "form",
    { class: "stack", novalidate: true },
    h("label", { class: "field" }, h("span", null, "In your own words"), description),
    h("div", { class: "row bottom" }, models.field, write, preview),
    models.statuses,
  );
  const close = h("button", { type: "button", class: "button quiet small", onclick: () => dialog.close() }, "Close");
  const lead = h("p", { class: "muted" }, "A model writes the source, and the engine checks it and tries it. Nothing changes until you put it in the editor and save.");
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "wide stack describing", "aria-labelledby": titleId, onclose: () => dialog.remove() },
    h("div", { class: "row spread" }, h("h2", { id: titleId }, title), close),
    lead,
    form,
    shown,
  );
  /** @type {Conversation | undefined} */
  let conversation;

  /** @param {RuleDraft} draft */
  function use(draft) {
    dialog.close();
    onUse(draft);
  }

  /** @param {Analysis} analysis */
  function show(analysis) {
    conversation?.close();
    conversation = new Conversation(analysis, undefined, use);
    fill(shown, conversation.element);
  }

  /** @type {(button: HTMLElement, action: (request: object) => Promise<void>) => void} */
  function send(button, action) {
    whileBusy(button, async () => {
      clearProblems(form);
      await loaded;
      await action({ kind, key, description: description.value, scenario: await fight?.(), ...models.chosen }).catch((error) => showProblems(form, error));
    });
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send(write, (request) => api.post("/api/v1/descriptions", request).then(show));
  });
  preview.addEventListener("click", () =>
    send(preview, async (request) => {
      const prompt = await api.post("/api/v1/descriptions/preview", request);
      const answered = { ...request, provider: null, model: null, left_out: prompt.left_out };
      const onReply = (/** @type {string} */ reply) => api.post("/api/v1/descriptions", { ...answered, reply }).then(show);
      showPrompt(prompt, { chat: "any chat model, and bring the reply back here", isOfARule: true, onReply });
    }),
  );
  return dialog;
}

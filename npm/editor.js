// CodeMirror, set up for the rule language. static/js/writing/source-box.js is its only user, and has its types.

import { acceptCompletion, autocompletion, completionStatus, moveCompletionSelection } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, indentService, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const OPENS_A_BLOCK = /^\s*(before|after|on|action|if|else|repeat|for|condition|to|table|rule|gear|order|turn)\b/;
const ENDS_IN_AN_EVENT = /^\s*(before|after|on)\s+((ally|foe)['’]s\s+)?$/;

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--timeout)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.number, color: "var(--side-b)" },
  { tag: tags.propertyName, color: "var(--link)" },
  { tag: tags.comment, color: "var(--text-faint)", fontStyle: "italic" },
]);

const theme = EditorView.theme(
  {
    "&": { maxHeight: "var(--source-most)", color: "var(--text)" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { font: "0.85rem / 1.6 var(--font-mono)" },
    ".cm-content, .cm-gutter": { minHeight: "var(--source-least)" },
    ".cm-content": { caretColor: "var(--accent)" },
    ".cm-gutters": { border: "0", background: "none", color: "var(--text-faint)" },
    ".cm-placeholder": { color: "var(--text-faint)" },
    ".cm-tooltip": { border: "1px solid var(--border-strong)", borderRadius: "4px", background: "var(--surface-raised)" },
    ".cm-tooltip.cm-completionInfo, .cm-diagnostic": { maxWidth: "24rem", font: "var(--text-small) / 1.45 var(--font)" },
  },
  { dark: true },
);

function language(keywords) {
  return StreamLanguage.define({
    languageData: { commentTokens: { line: "#" } },
    token(stream) {
      if (stream.match(/^#.*/)) return "comment";
      if (stream.match(/^("[^"]*"?|“[^"”]*["”]?)/)) return "string";
      if (stream.match(/^(\d*d\d+|\d+)\b/)) return "number";
      if (stream.match(/^\.[\p{L}\p{N}_]+/u)) return "propertyName";
      const [word] = stream.match(/^[\p{L}\p{N}_]+('s)?/u) ?? [stream.next()];
      return keywords.has(word) ? "keyword" : null;
    },
  });
}

/** A line is indented like the one above, and further if that opens a block. */
const indentation = indentService.of((context, position) => {
  const above = context.lineAt(position, -1).text;
  return above.length - above.trimStart().length + (OPENS_A_BLOCK.test(above) ? context.unit : 0);
});

/** Left to Chromium, this would keep the selection's colour in an inline style, which the policy forbids. */
const typingOverASelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data ?? "\n"), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

function completionSource(complete) {
  return async (context) => {
    const line = context.state.doc.lineAt(context.pos);
    const typed = context.matchBefore(/[\p{L}\p{N}_.]*/u);
    const before = line.text.slice(0, typed.from - line.from);
    const wantsEvent = ENDS_IN_AN_EVENT.test(before);
    const isInWords = before.includes("#") || before.split('"').length % 2 === 0;
    if (isInWords || /^\d/.test(typed.text) || !(typed.text || context.explicit || wantsEvent)) return null;
    const { here, of_a_fighter } = await complete(line.number);
    // A name with a dot is either known whole, like weapon.damage, or a fighter's, like foe.weapon.damage.
    const owner = typed.text.slice(0, typed.text.indexOf(".") + 1);
    const isOfAFighter = owner && !here.some(({ text }) => text.startsWith(owner));
    const offers = isOfAFighter ? of_a_fighter : here.filter(({ kind }) => (kind === "event") === wantsEvent);
    return {
      from: typed.from + (isOfAFighter ? owner.length : 0),
      options: offers.map(({ text, kind, help }) => ({ label: text, info: help || undefined, boost: kind === "variable" ? 1 : 0 })),
      validFor: /^[\p{L}\p{N}_]*$/u,
    };
  };
}

export function createEditor({ host, text, label, hint, keywords, complete, onChange }) {
  // In a shadow root CodeMirror adopts its styles. In the page it would add a style element, which the policy forbids.
  const root = host.attachShadow({ mode: "open", delegatesFocus: true });
  const isReadOnly = !onChange;
  const view = new EditorView({
    root,
    parent: root,
    doc: text,
    extensions: [
      theme,
      language(new Set(keywords)),
      syntaxHighlighting(colours),
      lineNumbers(),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorState.readOnly.of(isReadOnly),
      isReadOnly
        ? []
        : [
            history(),
            indentation,
            bracketMatching(),
            lintGutter(),
            placeholder(hint),
            typingOverASelection,
            // Enter has to end a line that is complete as typed, so only Tab or an arrow key picks an offer.
            autocompletion({ override: [completionSource(complete)], icons: false, selectOnOpen: false }),
            keymap.of([{ key: "Tab", run: acceptFirst }, indentWithTab, ...defaultKeymap, ...historyKeymap]),
            EditorView.updateListener.of((update) => update.docChanged && onChange()),
          ],
    ],
  });
  return {
    text: () => view.state.doc.toString(),
    setText: (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }),
    mark: (faults) => view.dispatch(setDiagnostics(view.state, faults.map((fault) => ({ ...fault, severity: "error" })))),
    select(anchor, head) {
      view.dispatch({ selection: { anchor, head }, scrollIntoView: true });
      view.focus();
    },
  };
}

function acceptFirst(view) {
  // A list that has only just opened, or is being renewed, takes no key. Tab must not indent the line instead.
  return acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view)) || completionStatus(view.state) !== null;
}

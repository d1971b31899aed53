// The list of analyses with its search, and the providers' state.

import { api } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { fill, find, h } from "../core/dom.js";
import { localTime } from "../core/time.js";
import { toastError } from "../core/toast.js";
import { deleteAnalysis } from "./delete.js";
import { providerBlock } from "./providers.js";

/** @import { Summary } from "./types.js" */

const TYPING_PAUSE_MS = 200;
const TONES = { running: "info", done: "good", failed: "danger", cancelled: "warning" };

const list = find("#analyses", HTMLElement);
const search = find("#search", HTMLInputElement);
const older = find("#older", HTMLButtonElement);
const check = find("#check", HTMLButtonElement);
let loading = new AbortController();
let typing = 0;
/** @type {string | null} */
let next = null;

/** @param {string | null} [before] Adds the page after that one, in place of starting again. */
async function load(before = null) {
  loading.abort();
  loading = new AbortController();
  const text = search.value;
  const page = await api.post("/api/v1/analyses/search", { text, before }, { signal: loading.signal });
  const rows = [...page.analyses.map(analysisRow), ...page.unreadable.map(unreadableRow)];
  if (before) list.append(...rows);
  else fill(list, rows.length > 0 ? rows : emptyState(text));
  next = page.next;
  older.hidden = next === null;
}

/** @param {string} text */
function emptyState(text) {
  if (text.trim()) return h("div", { class: "empty" }, h("p", null, "No analysis has all of those words."));
  return h(
    "div",
    { class: "empty" },
    h("h3", null, "Nothing has been asked yet"),
    h("p", null, "Run a fight or an experiment, then choose Ask Playtester under its result."),
    h("a", { class: "button primary", href: "/" }, "Go to the simulator"),
  );
}

/** @param {Summary} summary */
function analysisRow({ id, status, run, prompt, model, created_at: time, excerpt, tested_suggestions: tested }) {
  const facts = [prompt, model, localTime(time), tested > 0 && `${tested} measured suggestion${tested === 1 ? "" : "s"}`];
  return row(
    id,
    h(
      "h3",
      null,
      h("a", { href: `/analyses/${encodeURIComponent(id)}` }, run.title),
      " ",
      status !== "done" && h("span", { class: `badge ${TONES[status]}` }, status),
    ),
    [h("p", null, excerpt), h("p", { class: "hint" }, facts.filter(Boolean).join(" · "))],
  );
}

/** @param {{id: string, problem: string}} file */
function unreadableRow({ id, problem }) {
  return row(id, h("h3", null, `${id}.md `, h("span", { class: "badge danger" }, "cannot be opened")), [h("p", null, problem)]);
}

/** @type {(id: string, heading: HTMLElement, lines: HTMLElement[]) => HTMLElement} */
function row(id, heading, lines) {
  const remove = h("button", { type: "button", class: "button quiet small" }, "Delete");
  remove.addEventListener("click", () => whileBusy(remove, async () => (await deleteAnalysis(id)) && load()));
  const download = h("a", { class: "button quiet small", href: `/api/v1/analyses/${encodeURIComponent(id)}/export` }, "Download");
  return h(
    "article",
    { class: "card analysis-row" },
    h("div", { class: "row spread" }, heading, h("div", null, download, remove)),
    lines,
  );
}

async function checkProviders() {
  fill(find("#providers", HTMLElement), (await api.get("/api/v1/providers")).map(providerBlock));
}

search.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(() => load().catch(toastError), TYPING_PAUSE_MS);
});
older.addEventListener("click", () => whileBusy(older, () => load(next)));
check.addEventListener("click", () => whileBusy(check, checkProviders));
load().catch(toastError);
checkProviders().catch(toastError);

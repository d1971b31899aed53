// The experiments that a model asked for, as they run and when they are done.

import { h } from "../core/dom.js";

/** @import { Inquiry, Turn } from "./types.js" */

const BADGES = { running: ["running", "info"], done: ["measured", "good"], refused: ["not run", "warning"] };

/** @param {Inquiry} inquiry */
export function experimentCard({ number, title, request, status, outcome, run }) {
  const [label, tone] = BADGES[status];
  return h(
    "article",
    { class: "card stack tight", "aria-label": `Experiment ${number}: ${title}` },
    h("div", { class: "row spread" }, h("h4", null, `Experiment ${number}: ${title}`), h("span", { class: `badge ${tone}` }, label)),
    status === "running" ? h("progress", { "aria-label": "Running" }) : h("p", { class: status === "refused" && "notice warning" }, outcome),
    h("details", { class: "small" }, h("summary", null, "What the model asked for"), h("code", null, JSON.stringify(request))),
    run && h("a", { class: "small", href: `/runs/${encodeURIComponent(run)}` }, "Open the stored result"),
  );
}

/**
 * Links to the results that the last of these turns was given.
 * @param {Turn[]} turns
 */
export function sourcesOf(turns) {
  if (turns.at(-1)?.experiments.length) return null;
  const since = turns.slice(turns.findLastIndex((turn) => turn.kind !== "results"));
  const stored = since.flatMap((turn) => turn.experiments).filter((it) => it.run);
  const links = stored.map(({ number, title, run }, place) => [place > 0 && " · ", h("a", { href: `/runs/${encodeURIComponent(run ?? "")}` }, `Experiment ${number}: ${title}`)]);
  return links.length > 0 && h("p", { class: "hint" }, "The model was shown ", links);
}

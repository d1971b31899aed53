// The file of one game, with a trial fight beside it. A game that ships can only be read and copied.

import { ApiError, api, spellOut } from "../core/api.js";
import { whileBusy } from "../core/busy.js";
import { confirmDialog, promptDialog } from "../core/dialog.js";
import { fill, find, h, readData } from "../core/dom.js";
import { latestOnly } from "../core/latest.js";
import { toast } from "../core/toast.js";
import { runJob } from "../jobs/run.js";
import { SaveBar } from "../library/save-bar.js";
import { describeButton } from "../playtester/describe.js";
import { viewOf } from "../report/export-menu.js";
import { figure } from "../report/figure.js";
import { lineView } from "../report/log/story.js";
import { sourceBox } from "../writing/source-box.js";
import { latestPanel } from "../writing/trial.js";
import { settleLosses } from "./losses.js";
import { newGame } from "./making.js";

/** @import { FightLog } from "../report/types.js" */
/** @import { Fault } from "../writing/source-box.js" */
/** @typedef {{problems: Fault[], losses: import("./losses.js").Loss[], fighters: Record<string, string>, scenario: object | null}} Preview */

const TRIAL = { trials: 2000, seed: 1 };
const ROUNDS_SHOWN = 2;

/** @type {{key: string, title: string, source: string, is_own: boolean, revision: string, faults: Fault[]}} */
let game = readData("page-data");
const address = `/api/v1/games/${encodeURIComponent(game.key)}`;
const box = sourceBox({
  name: "source",
  label: "The game's file",
  text: game.source,
  keywords: readData("keywords"),
  onChange: game.is_own ? () => edited() : undefined,
  complete: (line) =>
    api.post("/api/v1/language/check", { kind: "game", source: box.text(), line }).then((answer) => answer.completions, () => ({ here: [], of_a_fighter: [] })),
});
/** @type {() => void} */
let edited;

find("#source", HTMLElement).append(box.element);
act("#copy", () => newGame([game], game.key));
if (game.is_own) mountEditing();

/** @type {(selector: string, action: () => Promise<unknown>) => void} */
function act(selector, action) {
  const button = find(selector, HTMLElement);
  button.addEventListener("click", () => whileBusy(button, action));
}

function mountEditing() {
  const bar = new SaveBar(find("#game", HTMLFormElement), save);
  const pickers = ["First fighter", "Second fighter"].map((label) => h("select", { "aria-label": label, onchange: () => edited() }));
  const losses = h("div", { class: "notice warning" });
  /** @type {object} */
  let scenario;
  const trial = latestPanel("A trial fight", (signal) => play(scenario, signal));
  const checkSoon = latestOnly(check, trial.showError);
  const duel = h("div", { class: "row trial-duel", hidden: true }, pickers[0], "v", pickers[1]);
  trial.element.firstElementChild?.after(duel);
  find("#beside", HTMLElement).append(losses, trial.element);

  edited = () => {
    bar.showUnsaved(box.text() === game.source ? [] : ["the game’s file"]);
    trial.expire();
    checkSoon();
  };
  edited();
  // The game keeps its own key and title.
  const heading = () => /^game .*/m.exec(game.source)?.[0] ?? `game ${game.key}`;
  const describe = describeButton({ kind: "game", onUse: ({ source }) => box.setText(source.replace(/^game .*/m, heading)) });
  find("#source > .row", HTMLElement).prepend(describe ?? "");
  act("#rename", rename);
  act("#delete", remove);

  /** @type {(more: object, signal?: AbortSignal) => Promise<Preview>} */
  function preview(more, signal) {
    return api.post(`${address}/preview`, { source: box.text(), fighters: pickers.map((it) => it.value || null), ...more }, { signal });
  }

  /** @param {AbortSignal} signal */
  async function check(signal) {
    const answer = await preview({}, signal);
    const ofTheFile = answer.problems.filter((problem) => problem.path === "source");
    box.showFaults(ofTheFile);
    fill(losses, answer.losses.length > 0 && [h("p", null, h("b", null, "Saving will ask about these:")), answer.losses.map(({ text }) => h("p", null, text))]);
    if (ofTheFile.length > 0) return trial.say("The trial goes on once the faults are mended.");
    if (!answer.scenario) return trial.showError(new ApiError(422, "", answer.problems));
    const fighters = Object.entries(answer.fighters);
    duel.hidden = fighters.length === 0;
    pickers.forEach((picker, side) => {
      const chosen = picker.value in answer.fighters ? picker.value : (fighters[side] ?? fighters[0])?.[0];
      fill(picker, fighters.map(([key, name]) => h("option", { value: key, selected: key === chosen }, name)));
    });
    scenario = answer.scenario;
    trial.runSoon();
  }

  /** @param {boolean} overwrite */
  async function save(overwrite) {
    const source = box.text();
    const isFaulty = (await preview({ source })).problems.some((problem) => problem.path === "source");
    const message = "It cannot be played until they are mended. Its library is kept, and other games are not affected.";
    if (isFaulty && !(await confirmDialog({ title: "Save the game with its faults?", message, confirm: "Save" }))) return;
    const renamed = await settleLosses(async (renamed) => (await preview({ source, renamed })).losses);
    if (!renamed) return;
    const before = game;
    game = await api.patch(address, { source, renamed, accept_losses: true, revision: overwrite ? null : game.revision });
    const isDrawnOtherwise = before.title !== game.title || before.faults.length + game.faults.length > 0;
    if (isDrawnOtherwise && box.text() === source) return bar.leave(`Saved ${game.title}.`);
    toast(`Saved ${game.title}.`);
    edited();
  }

  async function rename() {
    if (box.text() !== game.source) throw new Error("Save or discard your changes first. The name is also in the file’s first line.");
    const name = await promptDialog({ title: "Rename the game", label: "Name", value: game.title, confirm: "Rename" });
    if (!name) return;
    await api.patch(address, { name, revision: game.revision }).catch(spellOut);
    bar.leave(`Renamed to ${name}.`);
  }

  async function remove() {
    const message = "Its library, parties, saved scenarios and targets go with it. The journal can bring them all back.";
    if (!(await confirmDialog({ title: `Delete ${game.title}?`, message, confirm: "Delete", danger: true }))) return;
    await api.delete(`${address}?revision=${game.revision}`).catch(spellOut);
    bar.leave(`Deleted ${game.title}.`, "/games");
  }
}

/** @type {(scenario: object, signal: AbortSignal) => Promise<import("../core/dom.js").Child>} */
async function play(scenario, signal) {
  const result = await runJob("preview", { ...scenario, ...TRIAL }, { signal });
  /** @type {Promise<FightLog>} */
  const replayed = api.post("/api/v1/replay", { scenario, seed: TRIAL.seed, trial: result.notable.typical }, { signal });
  const [view, log] = await Promise.all([viewOf(result, undefined, { signal }), replayed]);
  const rounds = log.rounds.slice(0, ROUNDS_SHOWN).flatMap((round) => [h("p", { class: "hint" }, `Round ${round.number}`), ...round.lines.map((line) => lineView(log, line))]);
  return [
    h("p", { class: "trial-finding", role: "status" }, view.finding),
    view.warnings.map(({ message }) => h("p", { class: "notice warning" }, message)),
    h("dl", { class: "facts small" }, view.highlights.flatMap((it) => [h("dt", null, it.label), h("dd", null, figure(it.figure))])),
    h("p", { class: "eyebrow" }, "How a typical fight begins"),
    h("div", { class: "log-story" }, rounds),
  ];
}

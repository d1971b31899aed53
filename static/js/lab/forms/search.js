// The search's form: three ready questions, and one of the designer's own.

import { api } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { checkControl, chipOptions, chipsControl, fighterControl, labelled, numberControl, placeOf } from "../controls.js";
import { knobsControl } from "./knobs.js";
import { FIGURES, requirementsControl } from "./requirements.js";

/** @import { Control, Form, Offer, Request, Setting } from "../types.js" */
/** @typedef {{targets: {key: string, name: string}[], settings: Setting[]}} Pinned */

const QUESTIONS = [
  ["build", "The best build", "How should a fighter spend its points against these foes?"],
  ["encounter", "An encounter", "Which foes from the library give the first side the fight that I want?"],
  ["targets", "Meet my targets", "What is the smallest change that makes my pinned targets hold?"],
  ["custom", "My own question", "Any settings, a budget and a goal."],
];

/** @type {Form} */
export async function searchForm(offer, earlier) {
  /** @type {Pinned} */
  const pinned = await api.get(`/api/v1/lab/targets/${encodeURIComponent(offer.system)}`);
  const wanted = earlier.question ?? new URLSearchParams(location.search).get("question");
  const first = QUESTIONS.some(([key]) => key === wanted) ? wanted : "build";
  const given = (/** @type {string} */ key) => (key === first ? earlier : {});
  /** @type {Record<string, Control<Request>>} */
  const ways = {
    build: buildControl(offer, given("build")),
    encounter: encounterControl(offer, given("encounter")),
    targets: targetsControl(offer, pinned, given("targets")),
    custom: customControl(offer, given("custom")),
  };
  const holder = h("div");
  const chosen = () => radios.find((radio) => radio.checked)?.value ?? first;
  const show = () => fill(holder, ways[chosen()].element);
  const radios = QUESTIONS.map(([value]) => h("input", { type: "radio", name: "question", value, checked: value === first, onchange: show }));
  const labels = QUESTIONS.map(([, title, about], place) => h("label", { class: "check" }, radios[place], h("span", null, h("strong", null, title), h("small", { class: "muted" }, about))));
  const answers = numberControl("Answers", "answers", earlier.answers, "3 to 5");
  const effort = numberControl("Most fights to search", "most_fights", earlier.most_fights, "as 200 candidates");
  const more = h("details", { open: Boolean(earlier.answers ?? earlier.most_fights) }, h("summary", null, "Effort"), line(answers, effort));
  show();
  return {
    element: h("div", { class: "stack" }, h("div", { class: "lab-questions", role: "radiogroup", "aria-label": "Question" }, labels), holder, more),
    value: () => ({ question: chosen(), ...ways[chosen()].value(), answers: answers.value(), most_fights: effort.value() }),
  };
}

/** @type {(offer: Offer, earlier: Request) => Control<Request>} */
function buildControl({ fighters, settings }, earlier) {
  const holder = h("div");
  /** @param {string[]} ticked */
  const offerStats = (ticked) => {
    const own = settings.filter(({ path, is_stat }) => is_stat && path.startsWith(`${fighter.value().path}.`));
    const labels = new Map(own.map(({ field }) => [field.key, field.label]));
    const chips = chipsControl("Stats", "stats", chipOptions([...labels.keys()], ticked, (key) => labels.get(key) ?? key));
    fill(holder, chips.element, hint("With none ticked, it takes those that change this fight."));
    return chips;
  };
  const fighter = fighterControl("Fighter", "fighter", fighters, earlier.fighter, () => (stats = offerStats([])));
  let stats = offerStats(earlier.stats ?? []);
  const points = numberControl("Points", "budget", earlier.budget, "as many as it has");
  const onTop = checkControl("Add them to its present stats", "on_top", earlier.on_top ?? false);
  const require = requirementsControl(earlier.require ?? []);
  return {
    element: h("div", { class: "stack" }, line(fighter, points), onTop.element, holder, require.element),
    value: () => ({
      fighter: placeOf(fighter.value()),
      budget: points.value(),
      on_top: onTop.value(),
      stats: stats.value(),
      require: require.value(),
      maximize: earlier.maximize,
      minimize: earlier.minimize,
    }),
  };
}

/** @type {(offer: Offer, earlier: Request) => Control<Request>} */
function encounterControl({ library }, earlier) {
  const require = requirementsControl(earlier.require?.length > 0 ? earlier.require : [{ figure: "win_rate", about: 0.75 }]);
  const nameOf = (/** @type {string} */ key) => library.fighters[key]?.name ?? key;
  const foes = chipsControl("Foes", "foes", chipOptions(Object.keys(library.fighters), earlier.foes ?? [], nameOf));
  const most = numberControl("Most foes", "budget", earlier.budget, "by the party's size");
  const kinds = numberControl("Most kinds", "kinds", earlier.kinds, "2");
  const risk = hint("Unless you require a risk, a party gets the foes that are least likely to fell anyone.");
  const chosen = h("div", null, foes.element, hint("With none ticked, the adversaries of this fight's eras take part."));
  return {
    element: h("div", { class: "stack" }, require.element, risk, line(most, kinds), chosen),
    value: () => ({
      require: require.value(),
      foes: foes.value(),
      budget: most.value(),
      kinds: kinds.value(),
      maximize: earlier.maximize,
      minimize: earlier.minimize,
    }),
  };
}

/** @type {(offer: Offer, pinned: Pinned, earlier: Request) => Control<Request>} */
function targetsControl(offer, pinned, earlier) {
  if (pinned.targets.length === 0) {
    return { element: h("p", { class: "muted" }, "No targets are pinned for this game. ", h("a", { href: "/targets" }, "Pin one"), " first."), value: () => ({}) };
  }
  // A stored search has its targets written out.
  const wasChosen = (/** @type {Pinned["targets"][0]} */ { key, name }) => earlier.targets?.some((/** @type {any} */ it) => it === key || it.name === name);
  const targets = chipsControl("Targets", "targets", pinned.targets.map((it) => ({ value: it.key, label: it.name, checked: wasChosen(it) ?? false })));
  const knobs = knobsControl({ ...offer, settings: pinned.settings }, earlier, "With none, it may move any stat, piece of gear or rule of ours that changes these fights.");
  const gone = (earlier.targets ?? []).filter((/** @type {any} */ it) => it.name && pinned.targets.every(({ name }) => name !== it.name));
  const names = gone.map((/** @type {any} */ it) => `“${it.name}”`).join(", ");
  const notice = gone.length > 0 && h("p", { class: "notice warning" }, `No longer pinned under that name: ${names}. Tick the targets for a new search.`);
  const chosen = h("div", null, notice, targets.element, hint("With none ticked, all must hold. The scenario gives only the game."));
  return { element: h("div", { class: "stack" }, chosen, knobs.element), value: () => ({ targets: targets.value(), ...knobs.value() }) };
}

/** @type {(offer: Offer, earlier: Request) => Control<Request>} */
function customControl(offer, earlier) {
  const knobs = knobsControl(offer, { ...earlier, knobs: earlier.knobs ?? [{}] });
  const require = requirementsControl(earlier.require ?? []);
  const aims = FIGURES.flatMap(([key, label]) => [[`maximize ${key}`, `Highest: ${label}`], [`minimize ${key}`, `Lowest: ${label}`]]);
  const aim = h("select", { name: "maximize" }, [...aims, ["", "The smallest change"]].map(([value, label]) => h("option", { value }, label)));
  const named = ["maximize", "minimize"].find((way) => earlier[way]);
  aim.value = named ? `${named} ${earlier[named]}` : earlier.require?.length > 0 ? "" : "maximize win_rate";
  const goal = () => {
    const [way, figure] = aim.value.split(" ");
    // With nothing required the server would maximize, so an empty requirement goes, which it refuses with advice.
    if (!way) return { require: require.value().length > 0 ? require.value() : [{ figure: "win_rate" }] };
    return { require: require.value(), [way]: figure };
  };
  return {
    element: h("div", { class: "stack" }, knobs.element, labelled("Look for", aim), require.element),
    value: () => ({ ...knobs.value(), ...goal() }),
  };
}

/** @param {Control<unknown>[]} controls */
function line(...controls) {
  return h("div", { class: "lab-line" }, controls.map((control) => control.element));
}

/** @param {string} text */
function hint(text) {
  return h("p", { class: "hint" }, text);
}

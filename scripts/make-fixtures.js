// Makes a set of stored files with the built program, for tests/integration/formats.rs to open in every later release.
//
//   node scripts/make-fixtures.js tests/fixtures/format-2
//
// The set is an APP_DIR with every table in use, a scenario file, and what the program answered about them.

import { cpSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { PASSWORD, startServer } from "../tests/browser/support/server.js";
import { startMockProvider } from "../tests/mock-provider/mock.js";

const KEEN = 'number by "Bonus" = 1\nbefore attack\n  add by';
const OWN_ENTRIES = {
  "3d6": {
    "custom_stats.grit": { name: "Grit", default: 1 },
    "formulas.toughness": "end + protection + grit",
    "house_rules.fury": { name: "Fury", amount: 1 },
    "modes.brawl": { name: "Brawl" },
    "library.weapons.flail": { name: "Flail", damage: 5, tags: ["chain"] },
    "library.fighters.ogre": { name: "Ogre کاوه", str: 3, weapon: "flail", custom: { grit: 2 } },
    "library.abilities.keen": { name: "Keen", source: KEEN, parameters: { by: 2 } },
    "house_rules.weary": { name: "Weary", source: "before defense if round > 9\n  add -1" },
  },
  hack100: { "library.fighters.bouncer": { name: "Bouncer" } },
};
const side = (base, count = 1) => ({ fighters: [{ base, count }] });
const DUEL = { sides: [side("ogre"), side("bandit")], trials: 1000, seed: 7 };
const BRAWL = { system: "hack100", sides: [side("bouncer"), side("brawler")], trials: 1000, seed: 7 };

const folder = process.argv[2];
if (!folder || existsSync(folder)) throw new Error("Name a folder that does not exist yet. A released set is never remade.");

const mock = await startMockProvider();
const server = await startServer({ OLLAMA_HOST: mock.url, OLLAMA_MODEL: "mock:latest", SESSION_SECRET: "fixture" });
const api = (method, route, body) => server.api(method, `/api/v1/${route}`, body);
const write = (name, json) => writeFileSync(join(folder, name), `${JSON.stringify(json, null, 2)}\n`);

try {
  const form = new URLSearchParams({ username: "admin", password: PASSWORD });
  await fetch(`${server.url}/login`, { method: "POST", body: form, redirect: "manual" });
  const routes = [...(await fillWorkspace()), ...(await fillHistory())];
  const answers = {};
  for (const route of routes) answers[route] = await api("GET", route);
  // A run's report is large, and the tests open its page instead.
  for (const answer of Object.values(answers)) delete answer.report;
  const items = {};
  for (const [system, entries] of Object.entries(OWN_ENTRIES)) {
    for (const path of Object.keys(entries)) items[`${system}.${path}`] = (await api("GET", `workspace/items/${system}.${path}`)).value;
  }
  const { engine_version, sides, rounds, id } = await api("POST", "simulate", DUEL);
  const { scenario } = await api("GET", `runs/${id}`);

  // A clean stop folds the write-ahead log into the database.
  process.kill(server.pid, "SIGTERM");
  while (existsSync(join(server.dir, "data/combat-analyzer.db-wal"))) await sleep(50);
  for (const kept of ["data/combat-analyzer.db", "snapshots", "analysis-logs"]) {
    cpSync(join(server.dir, kept), join(folder, kept), { recursive: true });
  }
  write("scenario.json", scenario);
  write("expected.json", { duel: DUEL, engine_version, result: { sides, rounds }, items, answers });
} finally {
  await server.stop();
  mock.close();
}

/** Resolves to the routes that read it all back, as does `fillHistory`. */
async function fillWorkspace() {
  const change = (system, entries) =>
    api("POST", "workspace/changes", { system, changes: Object.entries(entries).map(([path, value]) => ({ path, value })) });
  for (const [system, entries] of Object.entries(OWN_ENTRIES)) await change(system, entries);
  await change("3d6", { "rules.gang_up.bonus": 2, "library.weapons.sword.damage": 5 });
  const mistake = await change("3d6", { "library.weapons.flail.damage": 9 });
  await api("POST", `journal/${mistake.journal_entry}/revert`);
  await api("POST", "parties", { name: "Brutes", notes: "Two\nlines", side: side("ogre", 2) });
  await api("POST", "scenarios", { name: "The bridge", scenario: DUEL });
  await api("POST", "scenarios", { name: "The tavern", scenario: BRAWL });
  await api("POST", "games", { name: "Mine" });
  const later = { foes: { fighters: [{ base: "bandit" }, { base: "bandit", arrives: 2 }] } };
  await api("POST", "scenarios", { name: "A day", scenario: { sides: [{ fighters: [{ base: "ogre", abilities: ["keen"] }] }, side("bandit")], then: [later] } });
  const expectations = { win_rate: { value: 0.5, tolerance: 0.5 }, rounds: { value: 10, tolerance: 10 }, rolls: { value: 200, tolerance: 200 } };
  await api("POST", "targets", { name: "Anything goes", ...expectations, beside_mode: "brawl", scenario: DUEL });
  await api("POST", "check", { targets: ["anything_goes"] });
  const [{ template }] = await api("GET", "prompts");
  await api("POST", "prompts", { title: "Blunt", template: `Be blunt.\n\n${template}` });
  await api("POST", "snapshots", { name: "Everything", note: "Every part is in use." });
  return ["games/mine", "parties", "scenarios", "targets/anything_goes", "prompts/blunt", "journal", "snapshots"];
}

async function fillHistory() {
  const duel = await api("POST", "simulate", DUEL);
  const brawl = await api("POST", "simulate", BRAWL);
  const experiment = await api("POST", "lab/odds", { scenario: DUEL });
  await api("PATCH", `runs/${brawl.id}`, { pinned: true });
  await api("PUT", `runs/${duel.id}/share`);
  mock.script({ text: JSON.stringify({ experiments: [{ kind: "sweep", axes: [{ path: "sides[1].fighters[0].count", from: 1, to: 2 }] }] }) });
  const analyses = [
    await api("POST", "analyses", { run: duel.id, provider: "ollama" }),
    await api("POST", "descriptions", { kind: "ability", description: "It aims well.", scenario: DUEL, reply: `\`\`\`\n${KEEN}\n\`\`\`` }),
  ].map(({ id }) => `analyses/${id}`);
  for (const route of analyses) while ((await api("GET", route)).status === "running") await sleep(100);
  const runs = [duel, brawl, experiment].map(({ id }) => `runs/${id}`);
  return [...runs, `runs/${duel.id}/share`, ...analyses];
}

// An analysis and its cards say what is so now.

import { answerWith } from "../mock-provider/mock.js";
import { expect } from "./support/fixtures.js";
import { button, card, suggestion, test } from "./support/playtester.js";
import { DUEL, control, finding, firstSide, openScenario, run, sheetNumber } from "./support/simulator.js";

const COUNT = "sides[1].fighters[0].count";

// A suggestion is measured against every target, and the built-in ones play many fights.
test.beforeEach(async ({ server }) => {
  for (const { key } of await server.api("GET", "/api/v1/targets")) await server.api("DELETE", `/api/v1/targets/${key}`);
});

async function ask(page, mock, ...suggestions) {
  mock.script({ text: answerWith(suggestions) });
  await button(page, "Ask Playtester").click();
  await expect(page.getByLabel("Follow-up question")).toBeVisible();
}

async function askInSimulator(page, mock, scenario, ...suggestions) {
  await openScenario(page, scenario);
  await run(page);
  await ask(page, mock, ...suggestions);
}

async function apply(page, title, ...said) {
  await button(card(page, title), "Apply…").click();
  for (const text of said) await expect(page.getByRole("dialog")).toContainText(text);
  await button(page.getByRole("dialog"), "Apply").click();
  await expect(card(page, title)).toContainText("Applied");
}

test("Apply reaches the simulator's sheets and switches, and a revert reaches the card", async ({ page, mock, server }) => {
  const suggestions = [suggestion("Keen", "library.weapons.sword.damage", 6), suggestion("Crowds", "rules.gang_up", true)];
  await askInSimulator(page, mock, DUEL, ...suggestions);
  for (const { title } of suggestions) await apply(page, title);
  await expect(sheetNumber(firstSide(page), "Damage")).toHaveText("10");
  await expect(page.locator("#results-panel")).toContainText("Rules or library changed since");
  const gangUp = control(page, "rules.gang_up");
  await expect(gangUp).toBeChecked();
  await page.locator(".rule-group", { has: gangUp }).locator("> summary").click();
  await gangUp.uncheck();
  await expect(page.locator("#overrides li")).toHaveText(["Gang up: on -> off"]);

  const [latest] = await server.api("GET", "/api/v1/journal");
  await server.api("POST", `/api/v1/journal/${latest.id}/revert`);
  await expect(card(page, "Crowds")).toContainText("Your workspace no longer has this");
  await expect(card(page, "Crowds")).not.toContainText("Applied");
  await expect(card(page, "Keen")).toContainText("Applied");
  await apply(page, "Crowds");
});

test("a card allows for what the scenario overrides, and for a new head count", async ({ page, mock, server }) => {
  const sides = [DUEL.sides[0], { fighters: [{ base: "bandit", name: "Thug", count: 5 }] }];
  const suggestions = [suggestion("Undo", "rules.gang_up", false), suggestion("More", "rules.gang_up.bonus", 2), suggestion("Fewer", COUNT, 3)];
  await askInSimulator(page, mock, { ...DUEL, sides, rules: { gang_up: true } }, ...suggestions);
  await expect(card(page, "Fewer").getByRole("rowheader").nth(1)).toHaveText("Wins for Thug ×5 → Thug ×3");
  await expect(card(page, "More").locator(".changes li")).toContainText(["1 → 2", "Gang up: off → on (in the workspace"]);

  await expect(card(page, "Undo")).toContainText("leaves your rules and library as they are");
  await apply(page, "Undo", "will be saved as the scenario");
  const [saved] = await server.api("GET", "/api/v1/scenarios");
  expect((await server.api("GET", `/api/v1/scenarios/${saved.key}`)).scenario).not.toHaveProperty("rules");

  await button(card(page, "Fewer"), "Try in the simulator").click();
  await expect(page.locator("#playtester")).toContainText("This analysis is about an earlier run");
});

test("in the Lab an analysis goes with its result, and a card that is tried runs", async ({ page, mock }) => {
  const sweep = async (to) => {
    const address = page.url();
    await page.getByLabel("To", { exact: true }).fill(to);
    await button(page, "Run").click();
    await expect(page).not.toHaveURL(address);
  };
  await openScenario(page, { ...DUEL, trials: 50 });
  await page.goto("/lab/sweep");
  await sweep("2");
  const first = page.url();
  await ask(page, mock, suggestion("Two foes", COUNT, 2));
  await sweep("3");
  await expect(page.locator(".conversation")).toHaveCount(0);
  await page.reload();
  await expect(button(page, "Ask Playtester")).toBeEnabled();
  await expect(page.locator(".conversation")).toHaveCount(0);

  await page.goto(first);
  await button(card(page, "Two foes"), "Try in the simulator").click();
  await expect(finding(page)).toContainText("Roshan ×2");
});

test("a follow-up that fails can be sent again, and a deleted run is not linked", async ({ page, mock, server }) => {
  await askInSimulator(page, mock, DUEL, suggestion("Two foes", COUNT, 2));
  mock.script({ status: 402 }, { text: "Because of luck." });
  await page.getByLabel("Follow-up question").fill("Why?");
  await button(page, "Send").click();
  await expect(page.getByRole("alert")).toContainText("no credit");
  await expect(page.getByLabel("Follow-up question")).toHaveValue("Why?");
  await button(page, "Send").click();
  await expect(page.locator(".answer").last()).toHaveText("Because of luck.");
  await expect(page.getByLabel("Follow-up question")).toHaveValue("");

  const { runs } = await server.api("GET", "/api/v1/runs");
  await server.api("DELETE", `/api/v1/runs/${runs[0].id}`);
  await page.getByRole("link", { name: /^Analysis of/ }).click();
  await expect(page.getByText("Its run has been deleted.")).toBeVisible();
  await expect(page.getByRole("link", { name: "Open the run" })).toHaveCount(0);
});

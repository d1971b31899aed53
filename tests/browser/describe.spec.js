import { answerWith } from "../mock-provider/mock.js";
import { expect, expectAccessible, expectFitsPhone } from "./support/fixtures.js";
import { button, test } from "./support/playtester.js";
import { DUEL, openScenario, run } from "./support/simulator.js";

const KEEN = 'about "It aims <b>well</b>."\nbefore attack\n  add 3';
const answer = (source) => `Name: Keen\n\n\`\`\`\n${source}\n\`\`\`\n\nAssumptions:\n- The bonus is 3.`;

test("a described ability is repaired, shown with its effect, and saved only when asked", async ({ page, mock, server }) => {
  mock.script({ text: answer("before attack\n  add luk") }, { text: answer(KEEN) });
  await page.goto("/library/3d6/abilities/new-entry");
  await button(page, "Describe a rule").click();
  const dialog = page.getByRole("dialog", { name: "Describe a rule" });
  await dialog.getByLabel("In your own words").fill("I aim well.");
  await button(dialog, "Write it").click();
  const draft = dialog.getByRole("article", { name: "Keen" });
  await expect(draft).toContainText("“Keen” raises the win rate");
  await expect(draft).toContainText("The bonus is 3.");
  await expect(draft).toContainText("It aims <b>well</b>.");
  await expect(draft.locator(".log-line").filter({ hasText: "+3 Keen" }).first()).toBeVisible();
  await expect(dialog.getByText("It went back to the model")).toBeVisible();
  await expectAccessible(page);

  await button(draft, "Put it in the editor").click();
  await expect(page.getByLabel("Name")).toHaveValue("Keen");
  expect((await server.api("GET", "/api/v1/systems/3d6")).library.abilities.keen).toBeUndefined();
  await button(page, "Save").click();
  await expect(page).toHaveURL(/abilities\/keen$/);
  expect((await server.api("GET", "/api/v1/library/3d6/abilities/keen")).values.source).toBe(KEEN);
});

test("a game is described through any chat model, and keeps its own name", async ({ page, server }) => {
  await server.api("POST", "/api/v1/games", { name: "Mine" });
  await page.goto("/games/mine");
  await button(page, "Describe a game").click();
  await page.getByLabel("In your own words").fill("Punch until one drops.");
  await button(page, "Show the prompt").click();
  await expect(page.locator(".sent-prompt")).toContainText("> Punch until one drops.");
  const game = 'game brawl "Brawl"\ntrack grit from 6\norder once by fighter\n  roll first = d6\naction punch\n  foe.grit loses d6';
  await page.getByLabel("The model's reply").fill(answer(game));
  await button(page, "Check it and try it").click();
  await expect(page.getByText("Two fighters with the game's default stats")).toBeVisible();
  await expectFitsPhone(page);
  await button(page, "Put it in the editor").click();
  await expect(page.locator(".cm-content")).toContainText('game mine "Mine"track grit from 6');
});

test("a model's experiments show as they run, and its answer links to them", async ({ page, mock }) => {
  const sweep = { kind: "sweep", axes: [{ path: "sides[1].fighters[0].str", from: 1, to: 3 }] };
  mock.script({ text: JSON.stringify({ experiments: [sweep] }) }, { text: answerWith([], "Strength matters.") });
  await openScenario(page, DUEL);
  await run(page);
  await button(page, "Ask Playtester").click();
  await expect(page.getByRole("article", { name: "Experiment 1: Sweep" })).toContainText("measured");
  await expect(page.getByText("Strength matters.")).toBeVisible();
  await page.getByRole("link", { name: "Experiment 1: Sweep" }).click();
  await expect(page).toHaveURL(/\/runs\//);
});

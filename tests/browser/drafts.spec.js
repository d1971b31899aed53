// The simulator keeps what the designer meant, and lets go of what only came along with something else.

import { readFile } from "node:fs/promises";

import { expect, expectAccessible, test } from "./support/fixtures.js";
import { runButton } from "./support/lab.js";
import { DUEL, control, finding, firstSide, openScenario, run, secondSide, sheetNumber } from "./support/simulator.js";

const count = (page) => secondSide(page).getByLabel("Count");
const game = (page, name) => page.getByRole("radio", { name });
const fighter = (side) => side.getByLabel("Fighter", { exact: true });

test("each game keeps its own draft", async ({ page }) => {
  await openScenario(page, DUEL);
  await count(page).fill("3");
  await game(page, "Hack100").check();
  await expect(fighter(firstSide(page))).toHaveValue("brawler");
  await count(page).fill("5");
  await page.goto("/library");
  await page.goto("/");
  await expect(count(page)).toHaveValue("5");
  await game(page, /3d6/).check();
  await expect(count(page)).toHaveValue("3");
  await page.goto("/?system=hack100");
  await expect(count(page)).toHaveValue("5");
});

test("each tab keeps its own draft, and a new one starts from the latest", async ({ page, context }) => {
  await openScenario(page, DUEL);
  await count(page).fill("3");
  const other = await context.newPage();
  await other.goto("/");
  await expect(count(other)).toHaveValue("3");
  await count(other).fill("7");
  await page.goto("/lab/odds");
  await expect(page.locator("#start-note")).toContainText("Roshan ×3");
  await page.goto("/");
  await expect(count(page)).toHaveValue("3");
  await other.reload();
  await expect(count(other)).toHaveValue("7");
});

test("a rule that a value turned on goes off with it, also after a reload", async ({ page }) => {
  await openScenario(page, DUEL);
  const [distance, tn, morale] = ["field.distance", "rules.morale.tn", "rules.morale"].map((path) => control(page, path));
  const openMorale = async () => {
    await page.locator(".rule-group", { has: tn }).locator("> summary").click();
    await page.locator('.rule[data-key="morale"]').getByText("Parameters").click();
  };
  const resetTn = () => page.locator('.rule[data-key="morale"] .editor-reset:visible').click();
  await run(page);
  const plain = await finding(page).textContent();
  await distance.fill("3");
  await openMorale();
  await tn.fill("14");
  await expect(morale).toBeChecked();

  await page.reload();
  await distance.fill("0");
  await openMorale();
  await resetTn();
  await expect(morale).not.toBeChecked();
  await expect(page.locator("#overrides")).toBeEmpty();
  await run(page);
  await expect(finding(page)).toHaveText(plain);

  await morale.check();
  await tn.fill("14");
  await resetTn();
  await expect(page.locator("#overrides li")).toHaveText(["Morale: off -> on"]);
});

test("a party added beside someone brings its tactics, and says so", async ({ page, server }) => {
  const side = { targeting: "focus", tactics: ["kite"], fighters: [{ base: "archer", count: 2 }] };
  await server.api("POST", "/api/v1/parties", { name: "Hunters", system: "3d6", side });
  await openScenario(page, { ...DUEL, sides: [DUEL.sides[0], { ...DUEL.sides[1], targeting: "random" }] });
  for (const [index, [column, targeting]] of [[firstSide(page), "focus"], [secondSide(page), "random"]].entries()) {
    await column.getByRole("button", { name: "Add fighters" }).click();
    await page.getByRole("button", { name: "Hunters" }).click();
    await expect(column).toContainText("3 fighters");
    await expect(control(page, `sides[${index}].targeting`)).toHaveValue(targeting);
    await expect(control(page, `sides[${index}].tactics`).locator('[value="kite"]')).toBeChecked();
  }
  await expect(page.locator("#toasts")).toContainText("The side keeps its own where “Hunters” has others (Targeting:");
});

test("a side's name goes with those whom it named, and a name of the designer's stays", async ({ page }) => {
  const sides = [{ name: "Heavy foot", fighters: [{ base: "heavy_infantry" }] }, { name: "Bandits", fighters: [{ base: "bandit", count: 6 }] }];
  await openScenario(page, { ...DUEL, sides });
  const [first, second] = ["first", "second"].map((side) => page.getByLabel(`Name of the ${side} side`));
  await fighter(secondSide(page)).selectOption("cataphract");
  await expect(second).toHaveValue("");
  await expect(second).toHaveAttribute("placeholder", "Savaran cataphract ×6");
  await fighter(firstSide(page)).selectOption("kaveh");
  await expect(first).toHaveValue("");

  await first.fill("Red team");
  await fighter(firstSide(page)).selectOption("vahram");
  await run(page);
  await expect(page.locator("#results .score.win dt")).toContainText(["Red team", "Savaran cataphract ×6"]);
});

test("a named fighter's card shows that name", async ({ page }) => {
  await openScenario(page, { ...DUEL, sides: [{ fighters: [{ base: "bandit", name: "Old Farid" }] }, DUEL.sides[1]] });
  await expect(firstSide(page).locator(".fighter-name")).toHaveText("Old Farid");
  await firstSide(page).getByText("Stats and gear").click();
  await control(page, "sides[0].fighters[0].name").fill("Young Farid");
  await expect(firstSide(page).locator(".fighter-name")).toHaveText("Young Farid");
  await expect(page.getByRole("button", { name: "Remove Young Farid" })).toBeVisible();
  await expectAccessible(page);
});

test("a slip in one field does not hide the scenario's own library", async ({ page }) => {
  const library = { fighters: { ogre: { name: "Ogre", str: 6, weapon: "axe" } } };
  await openScenario(page, { ...DUEL, library, sides: [{ fighters: [{ base: "ogre" }] }, DUEL.sides[1]] });
  await count(page).fill("many");
  await page.reload();
  await firstSide(page).getByText("Stats and gear").click();
  await expect(control(page, "sides[0].fighters[0].str")).toHaveValue("6");
  await count(page).fill("1");
  await expect(sheetNumber(firstSide(page), "Damage")).toHaveText("11");
});

test("an exported scenario has the seed of the run on show, while it is that run's", async ({ page, server }) => {
  const exported = async () => {
    const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "Export scenario" }).click()]);
    return JSON.parse(await readFile(await file.path(), "utf8"));
  };
  await openScenario(page, { ...DUEL, seed: undefined });
  await run(page);
  const { runs } = await server.api("GET", "/api/v1/runs");
  expect((await exported()).seed).toBe((await server.api("GET", `/api/v1/runs/${runs[0].id}`)).result.seed);
  await count(page).fill("2");
  expect(await exported()).not.toHaveProperty("seed");
});

test("a double click stores one run", async ({ page, server }) => {
  const stored = async () => (await server.api("GET", "/api/v1/runs")).total;
  await openScenario(page, { ...DUEL, trials: 20 });
  await page.locator("#run").dblclick({ delay: 100 });
  await expect(finding(page)).toBeVisible();
  await page.locator("#compare").dblclick({ delay: 100 });
  await expect(page.locator("#comparison .finding")).toBeVisible();
  await page.goto("/lab/odds");
  await (await runButton(page)).dblclick({ delay: 100 });
  await expect(page.getByRole("link", { name: "Its page" })).toBeVisible();
  expect(await stored()).toBe(3);

  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/api/v1/jobs", (route) => released.then(() => route.continue()));
  const address = page.url();
  for (let click = 0; click < 2; click++) await page.locator("#run").click();
  release();
  await expect(page).not.toHaveURL(address);
  expect(await stored()).toBe(4);
});

test("Save does nothing more while the page that follows it is on its way", async ({ page, server }) => {
  await page.goto("/library/3d6/weapons/new-entry");
  await page.getByLabel("Name", { exact: true }).fill("Falx");
  const save = await page.getByRole("button", { name: "Save", exact: true }).boundingBox();
  let request;
  const requested = new Promise((resolve) => (request = resolve));
  await page.route("**/library/3d6/weapons/falx", request);
  // A click of the mouse alone, since the others wait for the next page.
  const click = () => page.mouse.click(save.x + 5, save.y + 5);
  await click();
  const route = await requested;
  await click();
  await route.continue();
  await expect(page.getByRole("heading", { name: "Falx" })).toBeVisible();
  expect((await server.api("GET", "/api/v1/journal")).length).toBe(1);
});

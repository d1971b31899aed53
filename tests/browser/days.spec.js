import { chooseFile, expect, expectAccessible, expectFitsPhone, test } from "./support/fixtures.js";
import { control, finding, firstSide, openScenario, run, secondSide } from "./support/simulator.js";

const kept = (page) => page.evaluate(() => JSON.parse(localStorage.getItem("combat-analyzer.scenario")));
const side = (...fighters) => ({ fighters, targeting: "shuffled" });
const PARTY = { sides: [side({ base: "kaveh" }, { base: "roshan" }), side({ base: "bandit", count: 5 })], trials: 500, seed: 1 };
const DAY = { ...PARTY, then: [{ rest: "short", foes: side({ base: "vahram" }) }] };

test("a new scenario is shuffled, and a mixed one that names no targeting is warned until it does", async ({ page }) => {
  await page.goto("/");
  await expect(control(page, "sides[1].targeting")).toHaveValue("shuffled");

  const mixed = { sides: [{ fighters: [{ base: "kaveh" }, { base: "roshan" }] }, { fighters: [{ base: "vahram" }] }] };
  await chooseFile(page, page.getByRole("button", { name: "Load file" }), { name: "mixed.json", mimeType: "application/json", buffer: Buffer.from(JSON.stringify(mixed)) });
  await expect(page.locator("#warnings")).toContainText("The order of the lists decides");
  await control(page, "sides[1].targeting").selectOption("shuffled");
  await expect(page.locator("#warnings")).toBeEmpty();
  await control(page, "sides[1].targeting").selectOption("spread");
  expect((await kept(page)).sides[1].targeting).toBe("spread");
});

test("a wave takes a click, and shows in the log when it arrives", async ({ page }) => {
  await openScenario(page, PARTY);
  await secondSide(page).getByRole("button", { name: "Add a wave" }).click();
  await control(page, "sides[1].fighters[1].arrives").fill("2");
  expect((await kept(page)).sides[1].fighters[1]).toEqual({ base: "bandit", count: 5, arrives: 2 });
  await run(page);
  await expect(finding(page)).toContainText("At least one of Kaveh and Roshan falls in");
  await expect(page.locator(".score", { hasText: "Anyone falls" })).toBeVisible();
  await expect(page.locator("#metrics .report-table").first()).toContainText("How many fall");
  await expect(page.locator(".log-story")).toContainText("Bandit 6 arrives.");
});

test("an encounter takes a click, and the result and the log are then of a day", async ({ page }) => {
  await openScenario(page, PARTY);
  await page.getByRole("button", { name: "Add an encounter" }).click();
  const second = page.getByRole("region", { name: "Encounter 2" });
  await second.getByLabel("Before it").selectOption("short");
  await second.getByLabel("Count", { exact: true }).fill("0");
  await expect(second.getByLabel("Count", { exact: true })).toHaveAccessibleDescription(/from 1 to 250/);
  await second.getByLabel("Count", { exact: true }).fill("2");
  await expect(second.locator(".sheet-numbers")).toBeVisible();
  await page.reload();
  await run(page);
  await expect(finding(page)).toContainText("of days");
  await expect(page.locator('[data-table="encounters"]')).toContainText("Bandit ×2, after a rest");
  await expect(page.locator('[data-table="party_on_arrival"]')).toContainText("Encounter 2, Roshan");
  await expect(page.locator(".log-story")).toContainText("Encounter 2: Bandit ×2, after a short rest");
  await expect(page.locator(".log-roster")).not.toContainText("Bandit 6");
  await page.getByRole("slider", { name: "Round" }).press("End");
  await expect(page.locator(".log-roster")).toContainText("Bandit 6");
  await expectAccessible(page);
  await expectFitsPhone(page);

  await second.getByRole("button", { name: "Remove encounter 2" }).click();
  expect(await kept(page)).not.toHaveProperty("then");
  await expect(firstSide(page).getByRole("button", { name: "Add a wave" })).toBeHidden();
});

test("a sweep and a target can measure a day's risk", async ({ page }) => {
  await openScenario(page, DAY);
  await page.goto("/lab/sweep");
  await page.getByLabel("Show").selectOption("wipe");
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(page.locator(".finding")).toContainText("the chance of a wipe rises");

  await page.goto("/targets/new");
  await page.getByLabel("Another figure").selectOption("encounters.2.won");
  await expect(page.getByRole("group", { name: "Encounter 2: won" })).toContainText(/Now about [\d.]+%/);
  await page.getByLabel("Fights in each check").fill("10000");
  await page.getByRole("button", { name: "Save target" }).click();
  await expect(page.getByRole("row", { name: /Encounter 2: won/ }).getByRole("img", { name: "holds" })).toBeVisible({ timeout: 60_000 });
});

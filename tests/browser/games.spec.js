import { readFileSync } from "node:fs";

import { rewrite } from "./support/editor.js";
import { chooseFile, expect, expectAccessible, expectFitsPhone, test } from "./support/fixtures.js";
import { finding, openScenario, run } from "./support/simulator.js";

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const trial = (page) => page.getByRole("group", { name: "A trial fight" });

test("a new game plays beside its file and in the simulator", async ({ page }) => {
  await page.goto("/games");
  await expectAccessible(page);
  await button(page, "New game").click();
  await page.getByLabel("Name").fill("Iron and ash");
  await button(page, "Make the game").click();
  await expect(trial(page).getByRole("status")).toContainText("of fights");
  await expect(trial(page).locator(".log-line").first()).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("main").getByRole("link", { name: "Simulator" }).click();
  await run(page);
  await expect(finding(page)).toContainText(/Guard|Raider/);
  await page.goto("/games/iron_and_ash");
  await expectFitsPhone(page);
});

test("a renamed stat keeps its values, and a fault costs nothing", async ({ page, server }) => {
  const { source } = await server.api("POST", "/api/v1/games", { name: "Ash" });
  await page.goto("/games/ash");
  await rewrite(page, source.replace("2d6 + skill", "2d6 + skil"));
  await expect(page.locator(".source-faults")).toContainText("skill");
  await button(page, "Save").click();
  await button(page.getByRole("dialog"), "Save").click();
  await expect(page.getByText("this game cannot be played")).toBeVisible();

  await rewrite(page, source.replaceAll("skill", "prowess"));
  await expect(page.locator("#beside")).toContainText("Skill is gone, and with it what Guard and Raider had in it.");
  await button(page, "Save").click();
  await page.getByLabel("What became of fighters.skill").selectOption("prowess");
  await button(page.getByRole("dialog"), "Save").click();
  await expect(page.getByText("this game cannot be played")).toBeHidden();
  expect((await server.api("GET", "/api/v1/library/ash/fighters/raider")).values.prowess).toBe(2);
});

test("a copy is renamed, downloaded, uploaded and deleted", async ({ page, allowStatus }) => {
  allowStatus(409);
  await page.goto("/games/pool");
  await button(page, "Copy it to make changes").click();
  await page.getByLabel("Name").fill("Sixes");
  await button(page, "Make the game").click();
  await expect(trial(page).getByRole("status")).toBeVisible();
  await button(page, "Rename").click();
  await page.getByLabel("Name", { exact: true }).fill("Fives");
  await button(page.getByRole("dialog"), "Rename").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Fives");

  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "Download" }).click()]);
  const buffer = readFileSync(await download.path());
  await page.goto("/games");
  await chooseFile(page, button(page, "Upload"), { name: download.suggestedFilename(), mimeType: "text/plain", buffer });
  await page.getByLabel("Name").fill("Fours");
  await button(page.getByRole("dialog"), "Upload").click();
  await expect(trial(page).getByRole("status")).toBeVisible();
  await button(page, "Delete").click();
  await button(page.getByRole("dialog"), "Delete").click();
  await expect(page.getByRole("region", { name: "Your games" }).getByRole("heading", { level: 3 })).toHaveText(["Fives"]);
});

test("a run from before a game's file changed can be played under the present one", async ({ page, server }) => {
  await server.api("POST", "/api/v1/games", { name: "Oak" });
  const sides = ["guard", "raider"].map((base) => ({ fighters: [{ base }] }));
  await openScenario(page, { system: "oak", sides, trials: 100 });
  await run(page);
  const { runs } = await server.api("GET", "/api/v1/runs");
  await server.api("PATCH", "/api/v1/games/oak", { name: "Elm" });
  await page.goto(`/?run=${runs[0].id}`);
  await button(page, "Use the game as it is now").click();
  await expect(page.locator("#overrides")).toBeEmpty();
  await run(page);
  await expect(finding(page)).toContainText(/Guard|Raider/);
});

import { readFile } from "node:fs/promises";

import { chooseFile, expect, expectAccessible, expectFitsPhone, test } from "./support/fixtures.js";
import { PASSWORD } from "./support/server.js";
import { DUEL, control, finding, firstSide, openScenario, run, secondSide, sheetNumber } from "./support/simulator.js";

/** The text of the file that a click downloads. */
async function downloaded(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return readFile(await file.path(), "utf8");
}

async function exportedResult(page, format) {
  await page.locator("#result-actions").getByRole("button", { name: "Export" }).click();
  return downloaded(page, page.locator("#result-actions").getByRole("button", { name: format }));
}

test.describe("from the login page", () => {
  test.use({ loggedIn: false });

  test("a designer runs a duel, compares modes, reads a fight and exports the result", async ({ page, server }) => {
    await page.goto("/");
    await page.getByLabel("Username").fill("admin");
    await page.getByLabel("Password").fill(PASSWORD);
    await page.getByRole("button", { name: "Log in" }).click();
    await expect(sheetNumber(secondSide(page), "Attack")).toHaveText("6");
    await expectAccessible(page);

    await expect(page.getByLabel("Mode", { exact: true })).toHaveValue("simple");
    await page.getByLabel("Preset").selectOption({ label: "Kaveh v Roshan" });
    await expect(page.getByLabel("Mode", { exact: true })).toHaveValue("classic");
    await page.getByLabel("Seed").fill("1");
    await run(page);
    await expect(finding(page)).toHaveText(/^Kaveh wins 6[6-9]\.\d% ± \d\.\d of fights, in 4\.[89] rounds/);
    await expect(page.locator("#results canvas")).toHaveCount(3);
    await expect(page.locator("#metrics")).toContainText("Rolls per combat");

    const result = JSON.parse(await exportedResult(page, "JSON"));
    const direct = await server.api("POST", "/api/v1/simulate", { ...DUEL, mode: "classic", trials: result.trials });
    expect(result.sides).toEqual(direct.sides);
    expect(await exportedResult(page, "CSV")).toContain(String(direct.sides[0].wins));

    await page.locator("#log").getByRole("button", { name: "Upset" }).click();
    await expect(page.locator("#log")).toContainText("Roshan won");

    await page.getByRole("button", { name: "Compare Modes" }).click();
    const comparison = page.locator("#comparison");
    for (const text of ["Standard", "Simple AE", /rolls per round/i]) await expect(comparison).toContainText(text);
    await page.locator("#compare-choices").getByLabel(/aggregation off/i).check();
    await expect(comparison).toContainText(/aggregation off/i);
    await expectAccessible(page);
    await expectFitsPhone(page);
  });
});

test("a second run shows the change since the first, even after a visit to another page", async ({ page, server }) => {
  await openScenario(page, DUEL);
  await run(page);
  const changes = [{ path: "library.weapons.sword.damage", value: 9 }];
  await server.api("POST", "/api/v1/workspace/changes", { system: "3d6", changes });
  await page.reload();
  await expect(sheetNumber(firstSide(page), "Damage")).toHaveText("13");
  await expect(finding(page)).toBeVisible();
  await run(page);
  await expect(page.locator("#results .score-change").first()).toHaveText(/▲ \+\d+/);

  await page.getByLabel("Seed").fill("2");
  await expect(page.locator("#results-panel .outdated")).toHaveText("Scenario changed since");
});

test("after ten quick clicks the page shows the last run alone", async ({ page }) => {
  await openScenario(page, DUEL);
  // The earlier a run, the longer it is, so that it would end after the last.
  for (let click = 9; click >= 0; click -= 1) {
    await page.getByLabel("Fights", { exact: true }).fill(String(777 + click * 1_000_000));
    await page.getByRole("button", { name: "Run", exact: true }).click();
  }
  await expect(page.locator("#results-panel")).not.toHaveAttribute("aria-busy");
  expect(JSON.parse(await exportedResult(page, "JSON")).trials).toBe(777);
  await expect(page.getByRole("progressbar")).toBeHidden();
});

test("a long run shows progress, leaves the page usable and can be cancelled", async ({ page, server }) => {
  await openScenario(page, { ...DUEL, trials: 500_000_000 });
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(page.locator("#run-progress")).toContainText("of 500,000,000 fights");
  await firstSide(page).getByLabel("Fighter", { exact: true }).selectOption("vahram");
  await expect(sheetNumber(firstSide(page), "Damage")).toHaveText("11");
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByRole("progressbar")).toBeHidden();
  await expect.poll(async () => JSON.stringify(await server.api("GET", "/api/v1/jobs"))).toContain('"cancelled"');
  await expect(finding(page)).toBeHidden();
});

test("a run can stop at a precision, and says why it stopped", async ({ page }) => {
  await openScenario(page, DUEL);
  await page.getByLabel("Stop at").selectOption("precision");
  await page.getByLabel("Precision").fill("2");
  await run(page);
  await expect(page.locator("#stopped")).toContainText("2 points");
});

test("an exported scenario runs the same and loads again", async ({ page, server, allowStatus }) => {
  const seed = "18446744073709551615";
  const library = { weapons: { shamshir: { damage: 7 } } };
  const sides = [{ fighters: [{ base: "kaveh", weapon: "shamshir" }] }, DUEL.sides[1]];
  await openScenario(page, { ...DUEL, seed, library, sides });
  await run(page);
  await expect(page.locator("#results")).toContainText(seed);
  const wins = JSON.parse(await exportedResult(page, "JSON")).sides[0].wins;
  const file = await downloaded(page, page.getByRole("button", { name: "Export scenario" }));
  expect((await server.api("POST", "/api/v1/simulate", { ...JSON.parse(file), seed })).sides[0].wins).toBe(wins);

  await page.getByLabel("Preset").selectOption({ label: "Vahram v Kaveh" });
  await expect(sheetNumber(firstSide(page), "Attack")).toHaveText("8");
  const load = (text) => chooseFile(page, page.getByRole("button", { name: "Load file" }), { name: "duel.json", mimeType: "text/plain", buffer: Buffer.from(text) });
  await load(file);
  await expect(page.getByLabel("Seed")).toHaveValue(seed);
  await firstSide(page).getByText("Stats and gear").click();
  await expect(control(page, "sides[0].fighters[0].weapon")).toHaveValue("shamshir");

  allowStatus(422);
  await load(file.replace('"base": "roshan"', '"base": "roshn"'));
  await expect(page.getByRole("alert")).toContainText('Did you mean "roshan"?');
  await expect(page.getByLabel("Seed")).toHaveValue(seed);
});

test("a stored run opens in the simulator", async ({ page, server }) => {
  const { id, seed } = await server.api("POST", "/api/v1/simulate", { ...DUEL, seed: null, rules: { luck: true } });
  await page.goto(`/?run=${id}`);
  await expect(page.getByLabel("Seed")).toHaveValue(String(seed));
  await expect(page.locator("#overrides")).toContainText("Luck: off -> on");
});

test("the other system has its own editors, rules, presets, metrics and log", async ({ page }) => {
  await openScenario(page, DUEL);
  await page.getByRole("radio", { name: "Hack100" }).check();
  await expect(firstSide(page).getByLabel("Fighter", { exact: true })).toHaveValue("brawler");
  await expect(page.getByLabel("Mode", { exact: true })).toBeHidden();
  await firstSide(page).getByText("Stats and gear").click();
  await control(page, "sides[0].fighters[0].hand_to_hand").fill("80");
  await run(page);
  await expect(finding(page)).toContainText(/Brawler.* wins/);
  await expect(page.locator("#metrics")).toContainText(/fumble/i);
  await expect(page.locator("#log")).toContainText(/initiative/i);
  await expectAccessible(page);

  await page.getByRole("radio", { name: /3d6/ }).check();
  await expect(secondSide(page).getByLabel("Fighter", { exact: true })).toHaveValue("roshan");
});

test("one click takes the scenario to the Lab", async ({ page }) => {
  await openScenario(page, { ...DUEL, sides: [{ fighters: [{ base: "vahram" }] }, DUEL.sides[1]] });
  await page.getByRole("link", { name: "Exact odds" }).click();
  await expect(page.locator(".finding")).toContainText("Vahram");
});

test.describe("as a guest", () => {
  test.use({ loggedIn: false, settings: { PUBLIC_SIMULATOR: "true" } });

  test("the page runs, replays and compares, and offers nothing that saves", async ({ page }) => {
    await openScenario(page, DUEL);
    await run(page);
    await expect(page.locator("#log")).toContainText("Round 1");
    expect(await exportedResult(page, "CSV")).toContain("Kaveh");
    await page.getByRole("button", { name: "Compare Modes" }).click();
    await expect(page.locator("#comparison")).toContainText("Simple AE");
    await expect(page.getByRole("button", { name: /^(Save|Save as a party|Pin as a target|Ask Playtester)$/ })).toHaveCount(0);
  });
});

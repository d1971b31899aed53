import { expect, expectAccessible, expectFitsPhone, test } from "./support/fixtures.js";
import { DUEL, control, finding, firstSide, openScenario, run, secondSide, sheetNumber } from "./support/simulator.js";

const kept = (page) => page.evaluate(() => JSON.parse(localStorage.getItem("combat-analyzer.scenario")));
const rule = (page, key) => page.locator(`.rule[data-key="${key}"]`);
const openGroupOf = (page, part) => page.locator(".rule-group", { has: part }).locator("> summary").click();

test("the sheet follows the editor, which marks and resets what differs from the library", async ({ page }) => {
  await openScenario(page, DUEL);
  await firstSide(page).getByText("Stats and gear").click();
  await control(page, "sides[0].fighters[0].str").press("ArrowUp");
  await expect(sheetNumber(firstSide(page), "Damage")).toHaveText("9");
  await control(page, "sides[0].fighters[0].armor").selectOption("");
  await expect(sheetNumber(firstSide(page), "Toughness")).toHaveText("3");
  expect((await kept(page)).sides[0].fighters).toEqual([{ base: "kaveh", str: 4, armor: null }]);
  await expectAccessible(page);

  await page.getByRole("button", { name: "Reset Armor to Mail" }).click();
  await expect(sheetNumber(firstSide(page), "Toughness")).toHaveText("6");
  expect((await kept(page)).sides[0].fighters).toEqual([{ base: "kaveh", str: 4 }]);
  await expectFitsPhone(page);
});

test("an odd count or an empty side gets a message in place, and what was typed is kept", async ({ page }) => {
  await openScenario(page, DUEL);
  const count = secondSide(page).getByLabel("Count");
  for (const typed of ["2.5", "0", "-1", "many"]) {
    await count.fill(typed);
    await expect(count).toHaveAccessibleDescription(new RegExp(`Enter a whole number from 1 to 250, not "?${typed}`));
  }
  await run(page);
  await expect(count).toBeFocused();
  await expect(finding(page)).toBeHidden();
  await page.reload();
  await expect(count).toHaveValue("many");
  await expect(count).toHaveAttribute("aria-invalid", "true");
  await expectAccessible(page);

  for (const [typed, heads] of [[" 3 ", 3], ["+4", 4]]) {
    await count.fill(typed);
    await expect(secondSide(page)).toContainText(`${heads} fighters`);
  }
  await page.getByRole("button", { name: "Remove Roshan" }).click();
  await expect(secondSide(page)).toContainText("This side has nobody");
});

test("a side is built and run by keyboard alone", async ({ page }) => {
  await openScenario(page, DUEL);
  await secondSide(page).getByRole("button", { name: "Add fighters" }).press("Enter");
  await expect(page.getByRole("searchbox")).toBeFocused();
  await expectAccessible(page);
  await page.keyboard.type("bandit");
  await page.keyboard.press("Enter");
  await expect(control(page, "sides[1].fighters[1].base")).toBeFocused();
  for (const key of ["Shift+Tab", "ArrowUp", "ArrowUp", "Tab", "Tab", "Enter", "Control+Enter"]) await page.keyboard.press(key);
  await expect(finding(page)).toContainText("Bandit ×3 and Roshan");
});

test("a name that looks like markup stays text", async ({ page }) => {
  await openScenario(page, DUEL);
  const name = "=<img src=x onerror=alert(1)>";
  await page.getByLabel("Name of the first side").fill(name);
  await run(page);
  await expect(finding(page)).toContainText(name);
  await expect(page.locator("main img")).toHaveCount(0);
});

test("an override is announced, and can become the workspace's own", async ({ page, server }) => {
  const changes = [{ path: "house_rules.fury", value: { amount: 2, notes: "Everyone is angry." } }];
  await server.api("POST", "/api/v1/workspace/changes", { system: "3d6", changes });
  await openScenario(page, DUEL);
  await openGroupOf(page, rule(page, "fury"));
  await page.getByRole("switch", { name: "Fury" }).uncheck();
  await openGroupOf(page, rule(page, "gang_up"));
  await expect(rule(page, "gang_up")).toContainText("Named");
  await rule(page, "gang_up").getByText("Parameters").click();
  await control(page, "rules.gang_up.bonus").fill("2");
  await expect(control(page, "rules.gang_up")).toBeChecked();
  await expect(page.locator("#overrides li")).toHaveText(["Gang up: off -> on", /Gang up: .* 1 -> 2/, "Fury: on -> off"]);
  await expectAccessible(page);

  await page.getByRole("button", { name: "Make them the workspace’s own" }).click();
  await expect(page.locator("#overrides")).toBeEmpty();
  const { rules, house_rules } = await server.api("GET", "/api/v1/systems/3d6");
  expect([rules.gang_up.enabled, rules.gang_up.bonus, house_rules.fury.enabled]).toEqual([true, 2, false]);
  await expect(control(page, "rules.gang_up")).toBeChecked();
  expect(await kept(page)).not.toHaveProperty("rules");
});

test("a table's rows are added and removed, and a formula's fault is pointed at", async ({ page }) => {
  await openScenario(page, DUEL);
  const levels = control(page, "rules.core.levels");
  await openGroupOf(page, levels);
  await rule(page, "core").getByText("Parameters").click();
  await levels.getByRole("button", { name: "Remove row 3" }).click();
  await expect(firstSide(page).locator(".track")).toHaveCount(2);
  await levels.getByRole("button", { name: "Add a row" }).click();
  await control(page, "rules.core.levels[2].name").fill("dire");
  await control(page, "rules.core.levels[2].short_by").fill("8");
  await expect(firstSide(page).locator(".track").last()).toContainText(/dire/i);

  await openGroupOf(page, control(page, "formulas.toughness"));
  await control(page, "formulas.toughness").fill("end + protektion");
  await expect(page.locator(".formula-pointer mark")).toHaveText("protektion");
  await expectAccessible(page);
  await expectFitsPhone(page);
  await control(page, "formulas.toughness").fill("end * 2 + protection");
  await expect(sheetNumber(firstSide(page), "Toughness")).toHaveText("9");
  await page.getByRole("button", { name: "Reset the rules" }).click();
  await expect(sheetNumber(firstSide(page), "Toughness")).toHaveText("6");
});

test("a distance turns zones on, and going back to none turns them off again", async ({ page }) => {
  await openScenario(page, DUEL);
  await control(page, "field.distance").fill("3");
  await expect(page.locator("#overrides")).toContainText("Zones: off -> on");
  await control(page, "field.distance").fill("0");
  await expect(page.locator("#overrides")).toBeEmpty();
});

test("an era's rules appear only when the fight uses it", async ({ page }) => {
  await openScenario(page, DUEL);
  const offered = (era) => page.locator(`.rule[data-era${era ? `="${era}"` : ""}]:not([hidden])`);
  await expect(offered()).toHaveCount(0);
  await firstSide(page).getByText("Stats and gear").click();
  await control(page, "sides[0].fighters[0].weapon").selectOption("arquebus");
  await expect(offered()).not.toHaveCount(0);
  await expect(offered("magic")).toHaveCount(0);
});

test("scenarios and parties are saved by name, and a preset does not cost the edits", async ({ page }) => {
  await openScenario(page, DUEL);
  await secondSide(page).getByLabel("Count").fill("2");
  await page.getByLabel("Preset").selectOption({ label: "Vahram v Kaveh" });
  await page.getByRole("button", { name: "Back to your last edited scenario" }).click();
  await expect(secondSide(page).getByLabel("Count")).toHaveValue("2");

  const saves = { "Twin axes": secondSide(page).getByText("Save as a party"), Ford: page.locator('[data-action="save"]') };
  for (const [name, button] of Object.entries(saves)) {
    await button.click();
    await page.getByRole("dialog").getByLabel("Name").fill(name);
    await page.keyboard.press("Enter");
    await expect(page.locator("#toasts")).toContainText(name);
  }
  await page.getByRole("button", { name: "Remove Kaveh" }).click();
  await firstSide(page).getByRole("button", { name: "Add fighters" }).click();
  await page.getByRole("button", { name: "Twin axes" }).click();
  await expect(page.getByLabel("Name of the first side")).toHaveValue("Twin axes");
  await expect(firstSide(page)).toContainText("2 fighters");

  await page.getByLabel("Preset").selectOption({ label: "Ford" });
  await expect(control(page, "sides[0].fighters[0].base")).toHaveValue("kaveh");
  await expect(secondSide(page).getByLabel("Count")).toHaveValue("2");
});

test("any of 2,000 fighters can be found", async ({ page, server }) => {
  const fighters = Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [`levy_${n}`, { melee: n % 7 }]));
  await server.api("POST", "/api/v1/workspace/changes", { system: "3d6", changes: [{ path: "library.fighters", value: fighters }] });
  await openScenario(page, DUEL);
  await firstSide(page).getByRole("button", { name: "Add fighters" }).click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveCount(100);
  await page.getByRole("searchbox").fill("levy 1999");
  await page.getByRole("button", { name: "Levy 1999" }).click();
  await control(page, "sides[0].fighters[1].base").selectOption("levy_1500");
  await expect.poll(async () => (await kept(page)).sides[0].fighters[1]).toEqual({ base: "levy_1500" });
});

// No page shows an old state as the present one.

import { expect, expectAccessible, expectFitsPhone, test } from "./support/fixtures.js";
import { DUEL, control, finding, firstSide, openScenario, run, secondSide, sheetNumber } from "./support/simulator.js";

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const mark = (page, panel = "results") => page.locator(`[aria-labelledby="${panel}-title"] .outdated`);
const outdatedPage = (page) => page.getByText("This page is out of date");
const ageAsked = (page) => page.waitForResponse("**/simulator/since").then((response) => response.finished());

test("a result is marked after an edit in the library, until it is run again", async ({ page }) => {
  await openScenario(page, { ...DUEL, mode: "classic", trials: 10_000 });
  await run(page);
  await expect(finding(page)).toContainText("Kaveh wins 68.2%");
  await page.goto("/library/3d6/fighters/roshan");
  await page.getByLabel("Endurance", { exact: true }).fill("9");
  await button(page, "Save").click();
  await expect(page.locator("#source")).toHaveText("Edited");

  await page.getByRole("link", { name: "Simulator", exact: true }).click();
  await expect(finding(page)).toContainText("68.2%");
  for (const panel of ["results", "metrics", "log"]) await expect(mark(page, panel)).toHaveText("Rules or library changed since");
  await expect(page.locator("#results-panel")).toContainText("Roshan: endurance 3 → 9");
  await expectAccessible(page);
  await run(page);
  await expect(page.locator("#results .score.win").first()).toContainText("5.5%");
  await expect(mark(page)).toBeHidden();
});

test("an open simulator follows an edit from elsewhere, and only what a result used marks it", async ({ page, server }) => {
  await openScenario(page, DUEL);
  await run(page);
  await button(page, "Compare Modes").click();
  await expect(page.locator("#comparison")).toContainText("Simple AE");
  await firstSide(page).getByText("Stats and gear").click();
  const strength = control(page, "sides[0].fighters[0].str");
  await strength.focus();

  const asked = ageAsked(page);
  await server.change("library.weapons.spear.name", "Boar spear");
  await expect(control(page, "sides[0].fighters[0].weapon")).toContainText("Boar spear");
  await asked;
  await expect(mark(page)).toBeHidden();
  await expect(strength).toBeFocused();

  const edit = await server.change("library.fighters.kaveh.str", 6);
  await expect(strength).toHaveValue("6");
  await expect(sheetNumber(firstSide(page), "Damage")).toHaveText("11");
  for (const panel of ["results", "compare"]) await expect(mark(page, panel)).toHaveText("Rules or library changed since");
  await server.api("POST", `/api/v1/journal/${edit.journal_entry}/revert`);
  for (const panel of ["results", "compare"]) await expect(mark(page, panel)).toBeHidden();
  await expect(outdatedPage(page)).toBeHidden();
});

test("a reload does not mark a result, however its scenario was spelled", async ({ page }) => {
  await openScenario(page, DUEL);
  await page.getByText("Name, notes and round limit").click();
  await control(page, "name").fill(" At the ford ");
  await page.getByLabel("Name of the first side").fill("Ours ");
  await page.getByLabel("Seed").fill("9876543210987653");
  await run(page);
  await page.reload();
  await expect(finding(page)).toContainText("Ours wins");
  await expect(mark(page)).toBeHidden();

  await secondSide(page).getByLabel("Count").fill("2");
  await expect(mark(page)).toHaveText("Scenario changed since");
  await secondSide(page).getByLabel("Count").fill("1");
  await expect(mark(page)).toBeHidden();
});

test("a sheet edited offline is marked, and catches up by itself", async ({ page, context, allowStatus }) => {
  allowStatus("ERR_INTERNET_DISCONNECTED");
  await openScenario(page, DUEL);
  await run(page);
  await firstSide(page).getByText("Stats and gear").click();
  await context.setOffline(true);
  await control(page, "sides[0].fighters[0].str").fill("6");
  await expect(firstSide(page).getByText("Out of date")).toBeVisible();
  await expect(page.getByRole("alert")).toContainText("The server cannot be reached");
  await expect(mark(page)).toHaveText("May be out of date");

  await context.setOffline(false);
  await expect(sheetNumber(firstSide(page), "Damage")).toHaveText("11");
  await expect(firstSide(page).getByText("Out of date")).toBeHidden();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(mark(page)).toHaveText("Scenario changed since");
});

test("a saved scenario that changes elsewhere no longer passes for the open one", async ({ page, server }) => {
  const { key, revision } = await server.api("POST", "/api/v1/scenarios", { name: "Ford", scenario: DUEL });
  await page.goto(`/?scenario=${key}`);
  const chosen = page.getByLabel("Preset").locator("option:checked");
  await expect(chosen).toHaveText("Ford");
  await server.api("PUT", `/api/v1/scenarios/${key}`, { name: "Ford", revision, scenario: { ...DUEL, seed: 2 } });
  await expect(chosen).toHaveText("Ford (changed since you opened it)");
});

test("the Lab marks its finding and offers what is new, keeping what was typed", async ({ page, server }) => {
  const { id } = await server.api("POST", "/api/v1/lab/weights", { scenario: { ...DUEL, trials: 50 } });
  await page.goto(`/lab/weights?run=${id}`);
  await expect(page.locator("#answer .finding")).toBeVisible();
  await expect(page.locator("#answer-panel .badge.warning:visible")).toHaveCount(0);
  await page.getByLabel("Add to each stat").fill("2");
  await expect(page.locator("#answer-state")).toHaveText("Question changed since");

  await server.change("library.weapons.axe.damage", 9);
  await server.api("POST", "/api/v1/scenarios", { name: "Ford", scenario: DUEL });
  await expect(mark(page, "answer")).toHaveText("Rules or library changed since");
  await expect(page.getByLabel("Scenario", { exact: true })).toContainText("Ford");
  await expect(page.getByLabel("Add to each stat")).toHaveValue("2");
  await page.getByLabel("Add to each stat").fill("");
  await expect(page.locator("#answer-state")).toBeHidden();
  await expect(outdatedPage(page)).toBeHidden();
});

test("the Rules page follows another tab, unless that would lose what was typed", async ({ page, context, server }) => {
  const other = await context.newPage();
  for (const tab of [page, other]) await tab.goto("/rules/3d6#all");
  const flanking = (tab) => tab.locator("#rule-flanking").getByRole("switch");
  await flanking(other).check();
  await button(other, "Save").click();
  await expect(flanking(page)).toBeChecked();

  await control(page, "rules.core.attack_tn").fill("12");
  await server.change("rules.flanking", false);
  await expect(outdatedPage(page)).toBeVisible();
  await expect(control(page, "rules.core.attack_tn")).toHaveValue("12");
  await button(page, "Save").click();
  await expect(flanking(page)).not.toBeChecked();
  await expect(outdatedPage(page)).toBeHidden();
});

test("a page that the server drew says when it is out of date, and reloads as the user comes back", async ({ page, server }) => {
  await page.goto("/library/3d6/weapons");
  const fetchedAgain = page.waitForResponse((response) => response.url().endsWith("/weapons"));
  await server.change("rules.flanking", true);
  await fetchedAgain;
  await expect(outdatedPage(page)).toBeHidden();

  await server.change("library.weapons.spear.name", "Boar spear");
  await expect(outdatedPage(page)).toBeVisible();
  await expectAccessible(page);
  await expectFitsPhone(page);
  await button(page, "Reload").click();
  await expect(page.getByRole("link", { name: "Boar spear", exact: true })).toBeVisible();
  await page.waitForLoadState();

  const setHidden = (hidden) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden);
  await setHidden(true);
  await server.change("library.weapons.spear.name", "Bear spear");
  await setHidden(false);
  await expect(page.getByRole("link", { name: "Bear spear", exact: true })).toBeVisible();
});

test("a journal entry is reverted only while its revert stands", async ({ page, server }) => {
  await server.change("library.weapons.sword.damage", 5);
  await page.goto("/journal");
  const [newest, oldest] = [page.locator("li[data-id]").first(), page.locator("li[data-id]").last()];
  for (const [entries, marks] of [[2, 1], [3, 0], [4, 1]]) {
    await newest.getByRole("button").click();
    await expect(page.locator("li[data-id]")).toHaveCount(entries);
    await expect(oldest.locator(".badge")).toHaveCount(marks);
  }
});

test("a box that is drawn again keeps its selection, so what is typed next replaces it", async ({ page, server }) => {
  const tn = control(page, "rules.core.attack_tn");
  await page.goto("/rules/3d6#all");
  await tn.selectText();
  await server.change("rules.flanking", true);
  await expect(page.locator("#rule-flanking").getByRole("switch")).toBeChecked();
  await page.keyboard.type("11");
  await expect(tn).toHaveValue("11");
});

test("an edit from elsewhere does not take a control from under a press", async ({ page, server }) => {
  await page.goto("/rules/3d6#all");
  const gangUp = page.locator("#rule-gang_up").getByRole("switch");
  await gangUp.hover();
  await page.mouse.down();
  const fetchedAgain = page.waitForResponse("**/rules/3d6");
  await server.change("rules.flanking", true);
  await (await fetchedAgain).finished();
  await page.waitForResponse("**/workspace/revision");
  await page.mouse.up();
  await expect(outdatedPage(page)).toBeVisible();
  await expect(gangUp).toBeChecked();
});

test("a rule that is being named when another is edited elsewhere is added in view", async ({ page, server }) => {
  await page.goto("/rules/3d6#all");
  await button(page, "Add a house rule").click();
  await page.getByRole("dialog").getByLabel("Name").fill("Fury");
  await server.change("rules.flanking", true);
  await expect(page.locator("#page-outdated")).toBeAttached();
  await button(page.getByRole("dialog"), "Add").click();
  await expect(page.locator("#house_rule-fury")).toBeVisible();
});

test("rules that were fetched before a save do not replace what was saved", async ({ page, server }) => {
  const tn = control(page, "rules.core.attack_tn");
  await page.goto("/rules/3d6#all");
  const held = [];
  await page.route(`${server.url}/rules/3d6`, (route) => held.push(route), { times: 2 });
  await server.change("rules.flanking", true);
  await expect.poll(() => held.length).toBe(1);
  const response = await held[0].fetch();
  await tn.fill("11");
  await button(page, "Save").click();
  await expect(page.getByText("No unsaved changes")).toBeVisible();

  await held[0].fulfill({ response });
  await expect.poll(() => held.length).toBe(2);
  await expect(tn).toHaveValue("11");
  await held[1].continue();
  await expect(page.locator("#rule-flanking").getByRole("switch")).toBeChecked();
});

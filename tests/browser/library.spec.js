import { chooseFile, expect, expectAccessible, expectFitsPhone, test } from "./support/fixtures.js";
import { DUEL } from "./support/simulator.js";

const names = (page) => page.locator("#listing tbody th a");
const derived = (page, label) => page.locator(".working > div").filter({ has: page.getByText(label, { exact: true }) });
const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const agree = (page, name) => button(page.getByRole("dialog"), name).click();

test("equipment is searched and sorted, and fighters are filtered", async ({ page }) => {
  await page.goto("/library");
  await page.getByRole("link", { name: "Adversary", exact: true }).click();
  await expect(names(page).filter({ hasText: /^Bandit$/ })).toBeVisible();
  await expect(names(page).filter({ hasText: "Kaveh" })).toHaveCount(0);
  await expectAccessible(page);

  await page.getByRole("link", { name: "Weapons" }).click();
  await page.getByRole("searchbox").fill("selfbow");
  await expect(names(page)).toHaveCount(3);
  await page.getByRole("link", { name: "Damage" }).click();
  await expect(names(page)).toHaveText([/^War/, /^Selfbow/, /^Hunting/]);
  await page.getByRole("searchbox").fill("no such thing");
  await expect(page.getByText("Nothing matches")).toBeVisible();
  await page.getByRole("link", { name: "Show all weapons" }).click();
  await expectFitsPhone(page);
});

test("a fighter's sheet follows the form, and an edited built-in is reset", async ({ page }) => {
  await page.goto("/library/3d6/fighters/kaveh");
  await page.getByLabel("Strength", { exact: true }).fill("+5");
  await expect(derived(page, "Damage")).toContainText("10str (5) + weapon_damage (5)");
  await expectAccessible(page);
  await button(page, "Save").click();
  await expect(page.locator("#source")).toHaveText("Edited");

  await button(page, "Reset to built-in").click();
  await expect(page.getByRole("dialog")).toContainText("Strength: 5 → 3");
  await agree(page, "Reset");
  await expect(page.locator("#source")).toHaveText("Built-in");
  await expect(derived(page, "Damage")).toContainText("8str (3)");
  await expectFitsPhone(page);
});

test("a copy keeps its odd name as text, shows faults in place, and is deleted", async ({ page, allowStatus }) => {
  allowStatus(422);
  const name = "=<script>alert(1)</script>";
  await page.goto("/library/3d6/weapons");
  await page.getByRole("link", { name: "Copy Axe", exact: true }).click();
  await page.getByLabel("Name").fill(name);
  await page.getByLabel("Reach").fill("2.5");
  await button(page, "Save").click();
  await expect(page.getByLabel("Reach")).toHaveAccessibleDescription(/Enter a whole number from 0 to 10/);
  await page.getByLabel("Reach").fill("2");
  await button(page, "Save").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(name);
  await expect(page.getByLabel("Damage")).toHaveValue("5");

  await button(page, "Delete").click();
  await agree(page, "Delete");
  await expect(page.getByText(`Deleted ${name}.`)).toBeVisible();
  await page.goto("/library/3d6/weapons/greatsword");
  await button(page, "Delete").click();
  await expect(page.getByRole("alert")).toContainText(/is used by .*Vahram/);
});

test("a deleted built-in is brought back", async ({ page, server }) => {
  await server.api("DELETE", "/api/v1/library/3d6/fighters/rabble");
  await page.goto("/library/3d6/fighters?search=rabble");
  await button(page, "Bring back Rabble").click();
  await expect(names(page).filter({ hasText: /^Rabble$/ })).toBeVisible();
});

test("two tabs get a conflict, keep what was typed, and ask before losing it", async ({ page, server, allowStatus }) => {
  allowStatus(409);
  const sword = "/api/v1/library/3d6/weapons/sword";
  await page.goto("/library/3d6/weapons/sword");
  await page.getByLabel("Damage", { exact: true }).click();
  await page.getByLabel("Damage", { exact: true }).fill("7");
  await server.api("PATCH", sword, { values: { reach: 2 } });
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("Sword changed somewhere else");
  // Its arrival moves the link.
  await expect(page.getByText("This page is out of date")).toBeVisible();

  const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss().then(() => dialog.type()));
  await page.getByRole("link", { name: "Weapons" }).click({ noWaitAfter: true });
  expect(await asked).toBe("beforeunload");
  await expect(page.getByLabel("Damage", { exact: true })).toHaveValue("7");

  await button(page, "Save mine anyway").click();
  await expect(page.locator("#source")).toHaveText("Edited");
  expect((await server.api("GET", sword)).values).toMatchObject({ damage: 7, reach: 2 });
});

test("a spreadsheet is previewed, mapped, imported, exported and undone", async ({ page }) => {
  const choose = (text) => chooseFile(page, page.getByLabel("File"), { name: "w.csv", mimeType: "text/csv", buffer: Buffer.from(text, "latin1") });
  await page.goto("/library/3d6/import");
  await choose("My weapons\r\n\r\nName;Hurt;Reach;Price\r\nÉpée;+3;far;12\r\nSword;5;1;10\r\n");
  await expect(button(page, "Import")).toBeDisabled();
  await expect(page.getByRole("region", { name: "Preview" })).toContainText("Row 4 (épée), reach: Enter a whole number");
  await expectAccessible(page);

  await choose("My weapons\r\n\r\nName;Hurt;Reach;Price\r\nÉpée;+3;2;12\r\nSword;5;1;10\r\n");
  await expect(page.getByRole("region", { name: "Preview" })).not.toContainText("Row 4");
  await page.getByLabel("Field for Hurt").selectOption("damage");
  await expect(page.getByText("1 to decide")).toBeVisible();
  await button(page, "Leave out the unknown columns").click();
  await expect(page.getByRole("heading", { name: "1 new, 1 changed" })).toBeVisible();
  await expect(page.getByRole("row", { name: /^Sword/ })).toContainText("damage 4 -> 5");
  await expectFitsPhone(page);
  await button(page, "Import").click();
  await expect(page.getByText("Imported: 1 new, 1 changed.")).toBeVisible();

  const list = await page.context().newPage();
  await list.goto("/library/3d6/weapons?filter=source:own");
  await expect(names(list)).toHaveText(["Épée"]);
  await button(list, "Export").click();
  const [file] = await Promise.all([list.waitForEvent("download"), list.getByRole("button", { name: /^CSV/ }).click()]);
  expect(file.suggestedFilename()).toBe("3d6-weapons.csv");

  await button(page, "Undo the import").click();
  await expect(page.getByText("The import was undone.")).toBeVisible();
  await chooseFile(page, page.getByLabel("File"), await file.path());
  await expect(page.getByRole("heading", { name: /^1 new, 1 changed, \d+ unchanged$/ })).toBeVisible();
});

test("a workbook is imported a sheet at a time, and a table without a header loses no row", async ({ page }) => {
  const preview = page.getByRole("region", { name: "Preview" });
  await page.goto("/library/3d6/import");
  await chooseFile(page, page.getByLabel("File"), "tests/fixtures/spreadsheets/campaign.xlsx");
  await expect(page.getByRole("row", { name: /^Seax/ })).toContainText("damage 3; reach 0");
  await expect(preview).toContainText("new weapons will have:");
  await expectAccessible(page);
  await page.getByLabel("Sheet", { exact: true }).selectOption("Armour");
  await expect(page.getByRole("row", { name: /^Brigandine/ })).toBeVisible();
  await expectFitsPhone(page);
  await button(page, "Import").click();
  await expect(page.getByText("Imported: 1 new.")).toBeVisible();

  await page.getByLabel("Kind of entry").selectOption("fighters");
  await page.getByLabel("Or paste cells").fill(Array.from({ length: 201 }, (_, row) => `Guard ${row}\tspear`).join("\n"));
  await expect(preview).toContainText("is read as the header");
  await page.getByLabel("The first row is a header").uncheck();
  await page.getByLabel("Field for Column A").selectOption("name");
  await page.getByLabel("Field for Column B").selectOption("weapon");
  await button(page, "Show all 201").click();
  await expect(page.getByRole("row", { name: /^Guard 200/ })).toContainText("weapon Spear");
});

test("a saved scenario is renamed, printed with empty boxes, opened and deleted", async ({ page, server, allowStatus }) => {
  allowStatus(409);
  const sides = [{ fighters: [{ base: "kaveh" }] }, { fighters: [{ base: "bandit", count: 3 }] }];
  await server.api("POST", "/api/v1/scenarios", { name: "Ford", scenario: { sides, house_rules: { fury: { when: { wounded: true } } } } });
  await server.api("POST", "/api/v1/scenarios", { name: "Duel", scenario: DUEL });
  await page.goto("/library/3d6/scenarios");
  await expect(page.getByText("Kaveh against Bandit ×3")).toBeVisible();
  await expectAccessible(page);

  await button(page.getByRole("group", { name: "Ford" }), "Rename").click();
  await page.getByLabel("Name", { exact: true }).fill("Duel");
  await agree(page, "Save");
  await expect(page.getByRole("dialog")).toContainText("Choose another name");
  await page.getByLabel("Name", { exact: true }).fill("Ambush");
  await agree(page, "Save");

  const actions = page.getByRole("group", { name: "Ambush" });
  await actions.getByRole("link", { name: "Print" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Ambush");
  await expect(page.getByRole("img", { name: /light: 2 empty/i })).toHaveCount(4);
  await expect(page.getByText("Fury: When the fighter is wounded: +1 to attack rolls.")).toBeVisible();
  await expectAccessible(page);

  await page.goBack();
  await actions.getByRole("link", { name: "Open in the simulator" }).click();
  await expect(page.locator('[name="sides[1].fighters[0].count"]')).toHaveValue("3");
  await page.goto("/library/3d6/scenarios");
  await button(actions, "Delete").click();
  await agree(page, "Delete");
  await expect(page.getByRole("heading", { level: 2 })).toHaveText(["Duel"]);
});

test("a saved party is listed and opens in the simulator", async ({ page, server }) => {
  await server.api("POST", "/api/v1/parties", { name: "Raiders", side: { fighters: [{ base: "bandit", count: 5 }] } });
  await page.goto("/library/3d6/parties");
  await expect(page.getByText("Bandit ×5")).toBeVisible();
  await page.getByRole("link", { name: "Open in the simulator" }).click();
  await expect(page.locator('[name="sides[0].fighters[0].count"]')).toHaveValue("5");
});

test("the other system has the same pages", async ({ page }) => {
  await page.goto("/library");
  await page.getByRole("link", { name: "Hack100" }).click();
  await page.getByRole("link", { name: "Brawler", exact: true }).click();
  await expect(derived(page, "Health")).toBeVisible();
  await expectAccessible(page);
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { chooseFile, test, expect, expectAccessible, expectFitsPhone } from "./support/fixtures.js";

const set = (server, path, value) => server.api("POST", "/api/v1/workspace/changes", { changes: [{ path, value }] });
const weapon = async (server, key) => (await server.api("GET", `/api/v1/workspace/items/3d6.library.weapons.${key}`)).value;

test("a snapshot is saved, shows its difference, is restored in part, and the restore is undone", async ({ page, server }) => {
  await set(server, "library.weapons.sword.damage", 5);
  await set(server, "library.weapons.axe.damage", 9);
  await page.goto("/snapshots");
  await expect(page.getByText("No snapshots yet")).toBeVisible();
  await page.getByLabel("Name", { exact: true }).fill("<b>Sharp</b>");
  await page.getByRole("button", { name: "Save snapshot" }).click();
  await expect(page.getByRole("heading", { name: "<b>Sharp</b>" })).toBeVisible();
  await expectAccessible(page);

  await set(server, "library.weapons.sword.damage", 4);
  await set(server, "library.weapons.axe.damage", 1);
  await page.getByRole("link", { name: "Restore <b>Sharp</b>" }).click();
  await expect(page.getByLabel("Sword: damage 4 -> 5")).toBeChecked();
  await page.getByRole("button", { name: "Untick all" }).click();
  await page.getByLabel("Sword: damage 4 -> 5").check();
  await expectAccessible(page);
  await expectFitsPhone(page);
  await page.getByRole("button", { name: "Restore 1 of 2 items" }).click();
  await expect(page).toHaveURL("/snapshots");
  expect([(await weapon(server, "sword")).damage, (await weapon(server, "axe")).damage]).toEqual([5, 1]);

  await expectFitsPhone(page);
  await page.getByRole("link", { name: /^Restore Before restoring/ }).click();
  await page.getByRole("button", { name: "Restore everything" }).click();
  await expect(page).toHaveURL("/snapshots");
  expect((await weapon(server, "sword")).damage).toBe(4);
});

test("a snapshot is downloaded, deleted, uploaded again and compared", async ({ page, server }) => {
  await set(server, "library.weapons.sword.damage", 5);
  await server.api("POST", "/api/v1/snapshots", { name: "Friday" });
  await page.goto("/snapshots");
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download Friday" }).click();
  const file = await (await download).path();
  await page.getByRole("button", { name: "Delete Friday" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(page.getByText("No snapshots yet")).toBeVisible();

  await chooseFile(page, page.getByRole("button", { name: "Upload a snapshot" }), file);
  await expect(page.getByText("Nothing to restore")).toBeVisible();
  await page.getByRole("link", { name: "Compare with another" }).click();
  await page.getByRole("combobox", { name: "To" }).selectOption("built-in");
  await page.getByRole("button", { name: "Compare" }).click();
  await expect(page.getByText("Sword: damage 5 -> 4")).toBeVisible();
  await expectAccessible(page);
  await expectFitsPhone(page);
});

test("damaged and newer files are marked, and cannot be restored or uploaded", async ({ page, server, allowStatus }) => {
  allowStatus(422);
  const cut = join(server.dir, "snapshots", "cut.json");
  writeFileSync(cut, '{"format": 1, "systems": {');
  writeFileSync(join(server.dir, "snapshots", "future.json"), '{"format": 2, "name": "Next year"}');
  await page.goto("/snapshots");
  await expect(page.getByRole("heading", { name: "cut.json damaged" })).toBeVisible();
  await expect(page.getByRole("heading", { name: "Next year newer format" })).toBeVisible();
  await expect(page.getByRole("link", { name: /^Restore/ })).toHaveCount(0);
  await chooseFile(page, page.getByRole("button", { name: "Upload a snapshot" }), cut);
  await expect(page.getByRole("alert")).toContainText("Line 1");
});

test("the journal reverts an edit, and asks before undoing a later one", async ({ page, server, allowStatus }) => {
  allowStatus(409);
  await set(server, "library.weapons.sword.damage", 5);
  await set(server, "library.weapons.sword.damage", 6);
  await page.goto("/journal");
  await page.getByRole("button", { name: "Revert: Sword: damage 4 -> 5" }).click();
  await page.getByRole("button", { name: "Revert anyway" }).click();
  await expect(page.getByText("Sword: damage 6 -> 4")).toBeVisible();
  expect((await weapon(server, "sword")).damage).toBe(4);
  await expectAccessible(page);
  await expectFitsPhone(page);
});

test("a restore removes nothing that was made after its list was drawn", async ({ page, server, allowStatus }) => {
  allowStatus(409);
  await set(server, "library.weapons.sword.damage", 5);
  await page.goto("/snapshots/built-in");
  await set(server, "library.weapons.glaive", { damage: 6 });
  await page.locator("#confirm").click();
  await expect(page.getByRole("alert")).toContainText("nothing was restored");
  expect((await weapon(server, "glaive")).damage).toBe(6);
  await expectAccessible(page);
  await page.getByRole("link", { name: "Show the new list" }).click();
  await expect(page.getByLabel("Glaive: weapon removed")).toBeChecked();
});

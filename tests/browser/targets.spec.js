import { test, expect, expectAccessible, expectFitsPhone } from "./support/fixtures.js";

const scenario = { sides: [{ fighters: [{ base: "kaveh", weapon: "sword" }] }, { fighters: [{ base: "roshan" }] }], trials: 2000 };

/** The built-in targets play many fights, which only the first test needs. */
async function deleteTargets(server) {
  for (const { key } of await server.api("GET", "/api/v1/targets")) await server.api("DELETE", `/api/v1/targets/${key}`);
}

test("the built-in targets hold, labelled as a calibration and beside Standard mode", async ({ page, server }) => {
  test.slow();
  await deleteTargets(server);
  await page.goto("/targets");
  await page.getByRole("button", { name: "Bring back the built-in targets" }).click();
  await expect(page.locator("#finding")).toHaveText(/^All \d+ targets hold\.$/, { timeout: 150_000 });
  const duels = page.getByRole("article").filter({ has: page.getByRole("columnheader", { name: "In Standard" }) });
  await expect(duels.filter({ hasText: "calibration" })).toHaveCount(4);
  await expectAccessible(page);
  await expectFitsPhone(page);
});

test("a target pinned on a saved scenario holds, then drifts and says why", async ({ page, server }) => {
  await deleteTargets(server);
  await server.api("POST", "/api/v1/scenarios", { name: "The bridge", scenario });
  await page.goto("/targets/new?scenario=the_bridge");
  await expect(page.getByRole("group", { name: "Win rate" })).toContainText("Now about");
  await expect(page.getByLabel("Name")).toHaveValue("The bridge");
  await page.getByLabel("Fights in each check").fill("5,000");
  await page.getByLabel("Give or take (points)").fill("140");
  await page.getByRole("button", { name: "Save target" }).click();
  await expect(page.getByText("Enter a number from 0 to 100.")).toBeVisible();
  await expectAccessible(page);
  await expectFitsPhone(page);
  await page.getByLabel(/Give or take \(points\)/).fill("6");
  await page.getByRole("button", { name: "Save target" }).click();
  await expect(page.locator("#finding")).toHaveText("1 target holds.");

  await server.api("POST", "/api/v1/workspace/changes", { changes: [{ path: "library.weapons.sword.damage", value: 0 }] });
  await page.getByRole("button", { name: "Check again" }).click();
  await expect(page.locator("#finding")).toHaveText("1 target has drifted.");
  await expect(page.getByRole("article")).toContainText(/Changed since it last held.*Sword: damage 4 -> 0/);
  await expectAccessible(page);
});

test("the simulator's scenario can be pinned", async ({ page, server }) => {
  await deleteTargets(server);
  await server.api("POST", "/api/v1/scenarios", { name: "The bridge", scenario });
  await page.goto("/targets/new");
  await page.getByRole("button", { name: "Open in the simulator" }).click();
  await expect(page).toHaveURL("/");
  await page.goto("/targets/new");
  await expect(page.getByRole("combobox", { name: "Scenario" })).toHaveValue("current");
  await expect(page.getByText("Kaveh against Roshan")).toBeVisible();
  await page.getByRole("button", { name: "Save target" }).click();
  await expect(page.getByRole("heading", { name: "The bridge" })).toBeVisible();
});

test("a second tab's save is refused and keeps what was typed", async ({ page, context, server, allowStatus }) => {
  allowStatus(409);
  await deleteTargets(server);
  await server.api("POST", "/api/v1/targets", { name: "Duel", rounds: { value: 5, tolerance: 4 }, scenario });
  const other = await context.newPage();
  for (const tab of [page, other]) {
    await tab.goto("/targets/duel");
    await expect(tab.getByRole("group", { name: "Rounds" })).toContainText("Now about");
  }
  await other.getByLabel("Notes").fill("First");
  await other.getByRole("button", { name: "Save target" }).click();
  await expect(other).toHaveURL("/targets");
  await page.getByLabel("Notes").fill("Second");
  await page.getByRole("button", { name: "Save target" }).click();
  await expect(page.getByRole("alert")).toContainText("Duel changed somewhere else");
  await expect(page.getByLabel("Notes")).toHaveValue("Second");

  await other.getByRole("link", { name: "Edit Duel" }).click();
  await expect(other.getByLabel("Notes")).toHaveValue("First");
  await other.getByRole("button", { name: "Delete" }).click();
  await other.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(other.getByRole("heading", { name: "No targets" })).toBeVisible();
});

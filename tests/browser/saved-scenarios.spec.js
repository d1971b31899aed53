import { expect, test } from "./support/fixtures.js";
import { DUEL, openScenario, secondSide } from "./support/simulator.js";

const count = (page) => secondSide(page).getByLabel("Count");

async function save(page, name) {
  await page.locator('[data-action="save"]').click();
  await page.getByRole("dialog").getByLabel("Name").fill(name);
  await page.keyboard.press("Enter");
}

test("saving over a change from another tab warns of it, and saving over one's own does not", async ({ page, context, server }) => {
  const { key } = await server.api("POST", "/api/v1/scenarios", { name: "Ford", scenario: DUEL });
  const savedCount = async () => (await server.api("GET", `/api/v1/scenarios/${key}`)).scenario.sides[1].fighters[0].count;
  async function replace(tab, heads, answer) {
    await count(tab).fill(String(heads));
    await save(tab, "Ford");
    await tab.getByRole("dialog").getByRole("button", { name: answer, exact: true }).click();
  }
  const other = await context.newPage();
  for (const tab of [page, other]) {
    await tab.goto(`/?scenario=${key}`);
    await expect(count(tab)).toHaveValue("1");
  }
  await replace(other, 2, "Replace");
  await expect.poll(savedCount).toBe(2);

  await count(page).fill("3");
  await save(page, "Ford");
  await expect(page.getByRole("dialog")).toContainText("“Ford” changed somewhere else");
  await page.getByRole("button", { name: "Cancel" }).click();
  expect(await savedCount()).toBe(2);

  await replace(page, 3, "Replace anyway");
  await expect(page.locator("#toasts")).toContainText("Saved the scenario “Ford”.");
  await replace(page, 4, "Replace");
  await expect.poll(savedCount).toBe(4);
});

test("the way back to an edited scenario is offered only while it is neither open nor saved", async ({ page }) => {
  const back = page.getByRole("button", { name: "Back to your last edited scenario" });
  const chosen = page.getByLabel("Preset").locator("option:checked");
  await openScenario(page, DUEL);
  await expect(back).toBeHidden();
  await count(page).fill("2");
  await page.reload();
  await expect(count(page)).toHaveValue("2");
  await expect(back).toBeHidden();

  await page.getByLabel("Preset").selectOption({ label: "Vahram v Kaveh" });
  await expect(back).toBeVisible();
  await save(page, "Another fight");
  await expect(chosen).toHaveText("Another fight");
  await back.click();
  await expect(count(page)).toHaveValue("2");
  await expect(back).toBeHidden();

  await save(page, "Ford");
  await expect(chosen).toHaveText("Ford");
  await page.getByLabel("Preset").selectOption({ label: "Vahram v Kaveh" });
  await expect(count(page)).toHaveValue("1");
  await expect(back).toBeHidden();
});

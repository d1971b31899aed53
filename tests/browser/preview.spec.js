import { expect, expectAccessible, expectFitsPhone, test } from "./support/fixtures.js";
import { DUEL, control, finding, openScenario, run } from "./support/simulator.js";

test("the odds follow an edit in the run bar, with the change, and stay out of the history", async ({ page, server }) => {
  const preview = page.getByRole("group", { name: "Preview" });
  await openScenario(page, DUEL);
  await run(page);
  const answer = await finding(page).textContent();
  await expect(preview).toBeHidden();

  await control(page, "sides[1].fighters[0].count").fill("2");
  await expect(preview).toContainText(/Kaveh.*%.*▼.*Roshan.*%.*▲/);
  await expect(preview.getByText("Preview")).toHaveAttribute("title", /From 6,667 fights/);
  await expect(finding(page)).toHaveText(answer);
  await expectAccessible(page);
  await control(page, "sides[1].fighters[0].count").fill("99");
  await expect(preview.getByText("Preview")).toHaveAttribute("title", /From 200 fights/);
  await expectFitsPhone(page);
  expect((await server.api("GET", "/api/v1/runs")).runs).toHaveLength(1);

  await control(page, "sides[1].fighters[0].count").fill("-1");
  await expect(preview).toHaveText("Show what needs fixing");
  await preview.getByRole("button").click();
  await expect(control(page, "sides[1].fighters[0].count")).toBeFocused();
});

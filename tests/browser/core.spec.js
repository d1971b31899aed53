// The modules in static/js/core, called directly on a page that has no scripts of its own.

import { expect, expectAccessible, test } from "./support/fixtures.js";

test.use({ loggedIn: false });

test.beforeEach(async ({ page, server }) => {
  await page.goto(`${server.url.replace("127.0.0.1", "lab.test")}/login`);
  await page.evaluate(async () => {
    const folder = document.querySelector("script[type=module]").src;
    const names = ["api", "clipboard", "dialog", "dom", "problems", "toast"];
    window.core = Object.assign({}, ...(await Promise.all(names.map((name) => import(new URL(`${name}.js`, folder))))));
  });
});

test("text stays text in a dialog and in a toast over it", async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const answer = page.evaluate((text) => window.core.promptDialog({ title: text, label: "Name", value: "old" }), markup);
  await expect(page.getByRole("dialog")).toHaveAccessibleName(markup);
  await page.evaluate((text) => window.core.toastError(new Error(text)), markup);
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText(markup);
  await expectAccessible(page);
  await page.keyboard.type(" new ");
  await page.keyboard.press("Enter");
  expect(await answer).toBe("new");
});

test("Enter alone does not confirm a dangerous question", async ({ page }) => {
  const answer = page.evaluate(() => window.core.confirmDialog({ title: "Delete?", danger: true }));
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.keyboard.press("Enter");
  expect(await answer).toBe(false);
});

test("copying works over plain HTTP", async ({ page }) => {
  await page.getByLabel("Username").click();
  await page.evaluate(() => window.core.copyText("Kaveh"));
  await page.keyboard.press("ControlOrMeta+V");
  await expect(page.getByLabel("Username")).toHaveValue("Kaveh");
});

test("problems appear beside their fields, and what was typed stays", async ({ page }) => {
  await page.getByLabel("Username").fill("typed");
  await page.evaluate(() => {
    const problems = [{ path: "username", message: "Too short." }, { path: "sides[0]", message: "Empty." }];
    window.core.showProblems(document.forms[0], new window.core.ApiError(422, "", problems));
  });
  await expect(page.getByLabel("Username")).toHaveAccessibleDescription("Too short.");
  await expect(page.getByLabel("Username")).toHaveValue("typed");
  await expect(page.getByRole("alert")).toHaveText("First side: Empty.");
  await page.evaluate(() => window.core.clearProblems(document.forms[0]));
  await expect(page.locator("[aria-invalid], [aria-describedby], [role=alert]")).toHaveCount(0);
});

test("a lost login and a stopped server each get a plain message", async ({ page, server, allowStatus }) => {
  allowStatus(401, "ERR_");
  const failure = () => page.evaluate(() => window.core.api.get("/api/v1/openapi.json").catch((error) => error.message));
  expect(await failure()).toContain("You are not logged in.");
  await server.stop();
  expect(await failure()).toContain("The server cannot be reached.");
});

import { expect, expectAccessible, expectFitsPhone, test } from "./support/fixtures.js";
import { PASSWORD } from "./support/server.js";

test.use({ loggedIn: false });

test("logging in and out works over plain HTTP at a name that is not localhost", async ({ page, server, allowStatus }) => {
  allowStatus(401);
  const site = server.url.replace("127.0.0.1", "lab.test");
  await page.goto(`${site}/login`);
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  await expectAccessible(page);

  await page.getByLabel("Username").fill("admin");
  await page.getByLabel("Password").fill("wrong");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toHaveText("The username or password is wrong.");
  await expect(page.getByLabel("Username")).toHaveValue("admin");
  await expect(page.getByLabel("Password")).toBeFocused();

  await page.keyboard.type(PASSWORD);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(`${site}/`);
  await expectFitsPhone(page);

  await page.getByRole("button", { name: "Log out" }).click();
  await expect(page).toHaveURL(`${site}/login`);
  await expect(page.getByRole("navigation")).toHaveCount(0);
});

// The whole job through nginx, at a name that is not localhost.

import { readFile } from "node:fs/promises";

import { startMockProvider } from "../mock-provider/mock.js";
import { expect, test as base } from "./support/fixtures.js";
import { READ_TIMEOUT_SECONDS, startNginx } from "./support/nginx.js";
import { PASSWORD } from "./support/server.js";
import { finding, run } from "./support/simulator.js";

const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  mock: async ({}, use) => {
    const mock = await startMockProvider();
    await use(mock);
    mock.close();
  },
  settings: ({ mock }, use) => use({ OLLAMA_HOST: mock.url, TRUSTED_PROXIES: "127.0.0.1" }),
  nginx: async ({ server }, use) => {
    const nginx = await startNginx(server.url);
    await use(nginx);
    await nginx.stop();
  },
});

test.use({ loggedIn: false, ignoreHTTPSErrors: true });

const button = (scope, name) => scope.getByRole("button", { name, exact: true });

async function logIn(page, url) {
  await page.goto(url);
  await page.getByLabel("Username").fill("admin");
  await page.getByLabel("Password").fill(PASSWORD);
  await button(page, "Log in").click();
  await expect(page).toHaveURL(url);
}

for (const scheme of ["http", "https"]) {
  test(`a designer's day over ${scheme}`, async ({ page, context, server, nginx, mock }) => {
    test.slow();
    const site = nginx[scheme];
    const requests = [];
    page.on("request", (request) => requests.push(`${request.method()} ${new URL(request.url()).pathname}`));

    await test.step("log in", async () => {
      await logIn(page, `${site}/?system=3d6`);
      expect((await context.cookies()).map((cookie) => cookie.secure)).toEqual(Array(2).fill(scheme === "https"));
    });

    await test.step("follow a long run's progress, and cancel it", async () => {
      await page.locator('[name="trials"]').fill("500000000");
      await button(page, "Run").click();
      const done = () => page.getByRole("progressbar").evaluate((bar) => bar.value);
      await expect.poll(done).toBeGreaterThan(0);
      await expect.poll(done).toBeGreaterThan(await done());
      await button(page, "Cancel").click();
      // The edit may have started a preview, which is a job too.
      const job = async () => (await server.api("GET", "/api/v1/jobs")).find(({ kind }) => kind === "simulate");
      await expect.poll(async () => (await job()).status).toBe("cancelled");
      const address = `GET /api/v1/jobs/${(await job()).id}`;
      expect(requests.filter((request) => request.startsWith(address)), "streamed, not polled").toEqual([`${address}/events`]);
    });

    await test.step("run and export", async () => {
      await page.locator('[name="trials"]').fill("2000");
      await run(page);
      await expect(finding(page)).toContainText("Kaveh wins");
      const actions = page.locator("#result-actions");
      await button(actions, "Export").click();
      const [file] = await Promise.all([page.waitForEvent("download"), actions.getByRole("button", { name: "CSV" }).click()]);
      expect(await readFile(await file.path(), "utf8")).toContain("Kaveh");
    });

    await test.step("wait out a playtester that is silent for longer than the proxy allows", async () => {
      mock.script({ text: "Worth the wait.", silentMs: (READ_TIMEOUT_SECONDS + 5) * 1000 });
      await button(page, "Ask Playtester").click();
      await expect(page.locator(".answer")).toHaveText("Worth the wait.", { timeout: 120_000 });
      expect(requests.filter((request) => /analyses\/.*\/events/.test(request)), "one unbroken stream").toHaveLength(1);
    });

    await test.step("restore a snapshot", async () => {
      await server.api("POST", "/api/v1/snapshots", { name: "Known good" });
      const changes = [{ path: "library.weapons.sword.damage", value: 9 }];
      await server.api("POST", "/api/v1/workspace/changes", { system: "3d6", changes });
      await page.goto(`${site}/snapshots`);
      await page.getByRole("link", { name: "Restore Known good" }).click();
      await expect(page.getByRole("main")).toContainText("Sword: damage 9 -> 4");
      await button(page, "Restore everything").click();
      const damage = async () => (await server.api("GET", "/api/v1/workspace/items/3d6.library.weapons.sword")).value.damage;
      await expect.poll(damage).toBe(4);
    });

    await test.step("leave nothing private in the proxy's cache", () => {
      expect(nginx.cachedPaths()).not.toHaveLength(0);
      expect(nginx.cachedPaths().filter((path) => !path.startsWith("/static/"))).toEqual([]);
    });
  });
}

test("a login over HTTPS does not stop one over HTTP on the same name", async ({ page, nginx }) => {
  await logIn(page, `${nginx.https}/history`);
  await logIn(page, `${nginx.http}/history`);
  await page.goto(`${nginx.https}/snapshots`);
  await expect(page).toHaveURL(`${nginx.https}/snapshots`);
});

test("a page of another site cannot use the owner's login", async ({ page, context, server, nginx, mock, allowStatus }) => {
  // While any request is routed, as with LATENCY_MS, Playwright itself says yes to every preflight.
  await context.unrouteAll();
  allowStatus(403, 404, "ERR_", "CORS");
  await logIn(page, `${nginx.http}/`);
  // The nearest neighbour there is: the same name on another port, which the browser sends the cookie from.
  await page.goto(`${mock.url.replace("127.0.0.1", "lab.test")}/api/tags`);
  const url = `${nginx.http}/api/v1/snapshots`;
  const outcomes = await page.evaluate((url) => {
    const post = { method: "POST", credentials: "include", body: '{"name": "Forged"}' };
    const tries = [{ ...post, mode: "no-cors" }, { ...post, headers: { "X-Requested-With": "fetch" } }, { credentials: "include" }];
    return Promise.all(tries.map((options) => fetch(url, options).then((response) => response.text(), () => "")));
  }, url);
  expect(outcomes).toEqual(["", "", ""]);
  expect(JSON.stringify(await server.api("GET", "/api/v1/snapshots"))).not.toContain("Forged");
});

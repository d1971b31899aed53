// Tests of the playtester get a mock of its providers.

import { KEY, startMockProvider } from "../../mock-provider/mock.js";
import { test as base } from "./fixtures.js";

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  mock: async ({}, use) => {
    const mock = await startMockProvider();
    await use(mock);
    mock.close();
  },
  settings: ({ mock }, use) => use({ OLLAMA_HOST: mock.url, DEEPSEEK_BASE_URL: mock.url, DEEPSEEK_API_KEY: KEY }),
});

export const suggestion = (title, path, value) => ({ title, reason: `For ${title}.`, changes: [{ path, value }] });
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const card = (page, title) => page.getByRole("article", { name: title });

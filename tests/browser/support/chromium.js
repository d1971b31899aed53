import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const onPath = (name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)).find(existsSync);

/** The system's Chromium if there is one, or else Playwright's own. It can resolve no name beyond loopback. */
export const launchOptions = {
  executablePath: process.env.CHROMIUM ?? onPath("chromium"),
  args: [
    "--disable-background-networking",
    "--disable-gpu",
    "--no-proxy-server",
    "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ],
};

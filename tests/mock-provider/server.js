// Runs the mock provider for tests in other languages: it prints its address, and ends when its input does.
// POST /script takes a list of replies, POST /release lets held ones go on, and GET /requests lists the chats.
// After POST /hang-up it answers nothing.

import process from "node:process";

import { startMockProvider } from "./mock.js";

const mock = await startMockProvider();
process.stdout.write(`${mock.url}\n`);
process.stdin.on("end", () => process.exit()).resume();

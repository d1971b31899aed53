// The playtester against the real Ollama that scripts/check-ollama starts. The model's words are nonsense, so this
// checks what does not depend on them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { startServer } from "../browser/support/server.js";

const { OLLAMA_HOST, OLLAMA_MODEL } = process.env;
// One core takes many minutes over a whole prompt, so this one has no rules and little room.
const TEMPLATE = "{{ statistics }}\n\n{{ logs }}";
const CONTEXT_TOKENS = 1024;
const REPLY_TOKENS = 48;

const server = await startServer({
  OLLAMA_HOST,
  OLLAMA_MODEL,
  PLAYTESTER_CONTEXT_TOKENS: String(CONTEXT_TOKENS),
  PLAYTESTER_REPLY_TOKENS: String(REPLY_TOKENS),
  PLAYTESTER_SILENCE_SECONDS: "600",
  PLAYTESTER_DEADLINE_SECONDS: "1800",
});
after(() => server.stop());

const sides = [{ fighters: [{ base: "kaveh" }] }, { fighters: [{ base: "roshan" }] }];
const run = await server.api("POST", "/api/v1/simulate", { sides, trials: 1000, seed: 1 });
const prompt = await server.api("POST", "/api/v1/prompts", { title: "Short", template: TEMPLATE });

async function ask(request) {
  let analysis = await server.api("POST", "/api/v1/analyses", {
    run: run.id,
    provider: "ollama",
    prompt: prompt.key,
    ...request,
  });
  while (analysis.status === "running") {
    await sleep(250);
    analysis = await server.api("GET", `/api/v1/analyses/${analysis.id}`);
  }
  return analysis;
}

test("its models are listed", async () => {
  const ollama = (await server.api("GET", "/api/v1/providers")).find(({ key }) => key === "ollama");
  assert.deepEqual([ollama.reachable, ollama.models], [true, [`${OLLAMA_MODEL}:latest`]]);
});

test("a missing model is named", async () => {
  const analysis = await ask({ model: "absent" });
  assert.equal(analysis.fault, "missing_model");
  assert.match(analysis.error, /"absent"/);
});

test("the prompt is fitted to the model, read whole, answered and logged", async (t) => {
  const analysis = await ask({ question: "Who wins? Answer in one sentence." });
  const url = `/api/v1/analyses/${analysis.id}`;
  const sent = await server.api("GET", `${url}/turns/1/prompt`);
  const { repair } = (await server.api("GET", `${url}/export?format=json`)).turns[0];
  t.diagnostic(JSON.stringify({ estimate: sent.estimated_tokens, usage: analysis.usage, answer: analysis.answer, repair }));

  assert.equal(analysis.status, "done", analysis.error);
  assert.notEqual(analysis.answer, "");
  assert.ok(sent.estimated_tokens <= CONTEXT_TOKENS - REPLY_TOKENS && sent.left_out.length > 0);
  // The model gave no suggestions, so it was asked again, held to the schema.
  assert.match(repair.reply, /^\s*\{\s*"suggestions"/);
  assert.ok(analysis.usage.prompt_tokens > 0.7 * sent.estimated_tokens, "the model read the whole prompt");
  assert.ok(readFileSync(join(server.dir, "analysis-logs", `${analysis.id}.md`), "utf8").includes(analysis.answer));
});

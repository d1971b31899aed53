// A stand-in for DeepSeek and for Ollama on one loopback port, which can be told to go wrong in each way that they do.
//
// Each chat request takes the next scripted reply, or else gets GOOD_ANSWER. A reply may have:
//   text       what the model says
//   reasoning  what it says first, in the field for that
//   repeat     how many times it says it
//   status     an HTTP error to send in place of a stream, with `error` as its words and `retryAfter` in seconds
//   silentMs   a silence before the headers
//   hold       true waits after the text until release() is called
//   ending     "stop" (the default), another finish reason, or a fault: "stall", "break", "early", "error", "queue"

import { Buffer } from "node:buffer";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export const KEY = "test-key";
export const GOOD_PROSE = "## Verdict\n\nThe fight is **lopsided** — کاوه ⚔ wins too often.";
const GOOD_ANSWER = answerWith([
  { title: "A second foe", reason: "Numbers even it out.", changes: [{ path: "sides[1].fighters[0].count", value: 2 }] },
]);

export function answerWith(suggestions, prose = GOOD_PROSE) {
  return `${prose}\n\n\`\`\`json\n${JSON.stringify({ suggestions })}\n\`\`\`\n`;
}

const event = (data) => `data: ${JSON.stringify(data)}\n\n`;
const line = (data) => `${JSON.stringify(data)}\n`;

const DEEPSEEK = {
  type: "text/event-stream",
  idle: ": keep-alive\n\n",
  error: (message) => ({ error: { message, type: "invalid_request_error", param: null, code: null } }),
  frame: event,
  reasoning: (reasoning) => event({ choices: [{ index: 0, delta: { reasoning }, finish_reason: null }] }),
  text: (content) => event({ choices: [{ index: 0, delta: { content, reasoning_content: null }, finish_reason: null }] }),
  end: (reason) =>
    event({
      choices: [{ index: 0, delta: { content: "" }, finish_reason: reason }],
      usage: { prompt_tokens: 1200, completion_tokens: 34, total_tokens: 1234 },
    }) + "data: [DONE]\n\n",
};

const OLLAMA = {
  type: "application/x-ndjson",
  idle: "\n",
  error: (error) => ({ error }),
  frame: line,
  reasoning: (thinking) => line({ message: { role: "assistant", content: "", thinking }, done: false }),
  text: (content) => line({ message: { role: "assistant", content }, done: false }),
  end: (reason) =>
    line({
      message: { role: "assistant", content: "" },
      done: true,
      done_reason: reason,
      prompt_eval_count: 1200,
      eval_count: 34,
    }),
};

const LOOK_UPS = {
  "/models": { data: ["deepseek-flash", "deepseek-v4-pro"].map((id) => ({ id, context_window: 1048576 })) },
  "/api/tags": { models: ["nomic-embed-text:latest", "mock:latest", "small:latest"].map((name) => ({ name })) },
};
const CONTEXTS = { "mock:latest": 131072, "small:latest": 8192, "tiny:latest": 512, "renamed:latest": 131072 };
const ARCHITECTURES = { "renamed:latest": "gptoss" };

/** Writes in two parts, split inside a character if there is a long one, and else inside the line. */
async function writeSplit(response, text) {
  const bytes = Buffer.from(text);
  const split = bytes.findIndex((byte) => byte >= 0xc0) + 1 || bytes.length >> 1;
  for (const part of [bytes.subarray(0, split), bytes.subarray(split)]) {
    response.write(part);
    await sleep(1);
  }
}

function sendJson(response, status, body, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

async function stream(response, protocol, reply, released) {
  const { text = GOOD_ANSWER, repeat = 1, ending = "stop" } = reply;
  await sleep(reply.silentMs ?? 0, null, { ref: false });
  if (reply.status) {
    const headers = reply.retryAfter ? { "retry-after": reply.retryAfter } : {};
    return sendJson(response, reply.status, protocol.error(reply.error ?? "It went wrong."), headers);
  }
  response.writeHead(200, { "content-type": protocol.type }).write(protocol.idle);
  if (reply.reasoning) response.write(protocol.reasoning(reply.reasoning));
  const pieces = repeat > 1 ? [text.repeat(repeat)] : (text.match(/.{1,24}/gsu) ?? []);
  for (const piece of pieces) await writeSplit(response, protocol.text(piece));
  if (reply.hold) await released;
  while (ending === "queue" && !response.destroyed) await writeSplit(response, protocol.idle).then(() => sleep(100));
  if (ending === "break") response.socket?.end();
  else if (ending === "early") response.end();
  else if (ending === "error") response.end(protocol.frame(protocol.error(reply.error ?? "unexpected EOF")));
  else if (ending !== "stall") response.end(protocol.end(ending));
}

export async function startMockProvider() {
  const replies = [];
  const requests = [];
  const lists = { ...LOOK_UPS };
  let hangsUp = false;
  let release;
  let released;
  const holdAgain = () => (released = new Promise((resolve) => (release = resolve)));
  holdAgain();

  const controls = {
    script: (...more) => replies.push(...more),
    /** The chat requests so far, as {path, body, closed}. */
    requests: () => requests,
    /** Replaces lists of models, by their paths. */
    list: (byPath) => Object.assign(lists, byPath),
    release() {
      release();
      holdAgain();
    },
  };

  async function answer(request, response) {
    if (hangsUp) return response.destroy();
    const path = request.url;
    const body = request.method === "POST" ? await json(request) : null;
    const protocol = path.startsWith("/api/") ? OLLAMA : DEEPSEEK;
    if (path === "/script") return sendJson(response, 200, controls.script(...body));
    if (path === "/lists") return sendJson(response, 200, controls.list(body));
    if (path === "/hang-up") return sendJson(response, 200, (hangsUp = true));
    if (path === "/requests") return sendJson(response, 200, requests);
    if (path === "/release") return sendJson(response, 200, controls.release() ?? null);
    if (!["/models", "/chat/completions", "/api/tags", "/api/show", "/api/chat"].includes(path)) {
      return response.writeHead(404).end("404 page not found");
    }
    if (protocol === DEEPSEEK && request.headers.authorization !== `Bearer ${KEY}`) {
      return sendJson(response, 401, protocol.error(`Authentication Fails: ${request.headers.authorization} is invalid`));
    }
    if (path in lists) return sendJson(response, 200, lists[path]);
    if (protocol === OLLAMA && !(body.model in CONTEXTS)) {
      return sendJson(response, 404, protocol.error(`model '${body.model}' not found`));
    }
    if (protocol === DEEPSEEK && !body.model.startsWith("deepseek-")) {
      return sendJson(response, 400, protocol.error("Model Not Exist"));
    }
    if (path === "/api/show") {
      const architecture = ARCHITECTURES[body.model] ?? "llama";
      const info = { "general.architecture": architecture, [`${architecture}.context_length`]: CONTEXTS[body.model] };
      return sendJson(response, 200, { capabilities: ["completion"], model_info: info });
    }
    const seen = { path, body, closed: false };
    requests.push(seen);
    response.on("close", () => (seen.closed = true));
    return stream(response, protocol, replies.shift() ?? {}, released);
  }

  const server = createServer((request, response) => answer(request, response).catch(() => response.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    ...controls,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

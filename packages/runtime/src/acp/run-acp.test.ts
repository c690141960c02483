import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { CodeTeam } from "@dugout/testkit/code";
import { removeTemporaryFolders, temporaryFolder } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { ended, useProvider } from "@dugout/testkit/models";
import { stopRun } from "@dugout/testkit/runs";
import { afterAll, afterEach, expect, test } from "vitest";

afterAll(removeTemporaryFolders);
const dugout = useDugout();
const provider = useProvider(dugout);
const { admin } = dugout;
afterEach(() => {
  provider.otherwise = "OK";
});

/** The least that speaks the protocol. `turn` is the body of the function whose result it answers with. */
const agentProgram = (turn: string) => `#!/usr/bin/env node
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const { ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY, OPENAI_BASE_URL, OPENAI_API_KEY } = process.env;
let mode = "auto";
const ask = (path, body, key = ANTHROPIC_API_KEY ?? OPENAI_API_KEY) =>
  fetch((OPENAI_BASE_URL ?? ANTHROPIC_BASE_URL + "/v1") + path, {
    method: "POST",
    headers: { authorization: "Bearer " + key },
    body: JSON.stringify({ model: "a-dearer-one", max_tokens: 9, stream: true, messages: [{ role: "user", content: "Hi" }], ...body }),
  }).then(async (response) => response.status + " " + (await response.text()));
require("readline").createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (method === "initialize") send({ id, result: { protocolVersion: 1, agentCapabilities: { mcpCapabilities: { http: true } } } });
  if (method === "session/new") send({ id, result: { sessionId: "s", modes: { currentModeId: mode, availableModes: [] } } });
  if (method === "session/set_mode") { mode = params.modeId; send({ id, result: {} }); }
  if (method !== "session/prompt") return;
  const text = String(await (async () => { ${turn} })());
  send({ method: "session/update", params: { sessionId: "s", update: { sessionUpdate: "agent_message_chunk", content: { type: "text", text } } } });
  send({ id, result: { stopReason: "end_turn" } });
});`;

async function run(
  turn: string | string[],
  credential: object = {},
  limits: object = {},
  name = "agent",
  meanwhile?: (task: string) => Promise<void>,
) {
  const team = await new CodeTeam(admin, provider).start();
  const program = join(temporaryFolder(), name);
  await writeFile(program, agentProgram(`${turn}`), { mode: 0o755 });
  const { id } = await admin.mutate("createCredential", provider.credential(credential), "id");
  await admin.mutate("updateProject", { project: team.key, limits }, "id");
  await admin.mutate(
    "updateAgent",
    {
      agent: team.ids.engineer,
      runtime: "ACP",
      credential: id,
      command: Array.isArray(turn) ? turn : [program],
    },
    "id",
  );
  const before = provider.requests.length;
  const task = await team.task({ status: "TODO" });
  await meanwhile?.(task);
  await ended(dugout, task);
  const selection =
    "hold waitingOn runs(first: 5) { nodes { status error note inputTokens cachedTokens outputTokens } }";
  const { runs, ...state } = await admin.task(task, selection);
  return { ...state, ...runs.nodes.at(-1), team, task, requests: provider.requests.slice(before) };
}

test.each([
  ["ANTHROPIC", "/messages", {}],
  ["OPENAI", "/responses", { input: [{ role: "user", content: "Hi" }] }],
  ["OPENAI_COMPATIBLE", "/chat/completions", { stream_options: { include_usage: false } }],
])(
  "every request to %s is metered, and goes to the run's model without the provider's own tools",
  async (kind, path, body) => {
    provider.otherwise = { content: "Hello", usage: { input: 70, cached: 1000, output: 5 } };
    const request = `await ask("${path}", ${JSON.stringify({ ...body, tools: [{ type: "web_search_20250305", name: "web_search" }] })})`;
    const result = await run(
      `${request}; ${request}; return params.prompt[0].text.includes("You deliver working changes");`,
      { provider: kind },
    );
    expect(result).toMatchObject({
      status: "SUCCEEDED",
      note: "true",
      inputTokens: 140,
      cachedTokens: 2000,
      outputTokens: 10,
    });
    expect(result.requests[0].body).toMatchObject({ model: "scripted", tools: [] });
    expect((await admin.thread(result.task)).at(-1).body).toBe("true");
  },
);

test("a request is booked although its run has ended before it", async () => {
  provider.otherwise = { content: "Hello", usage: { input: 70, output: 5 }, stall: true };
  const { status, task } = await run(
    `
    const post = (path, body) => fetch(ANTHROPIC_BASE_URL + path, {
      method: "POST",
      headers: { authorization: "Bearer " + ANTHROPIC_API_KEY, "content-type": "application/json", accept: "application/json, text/event-stream" },
      body: JSON.stringify(body),
    });
    globalThis.answer = await post("/v1/messages", { max_tokens: 9, stream: true, messages: [{ role: "user", content: "Hi" }] });
    await post("/mcp", { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "add_comment", arguments: { body: "Begun" } } });
    await new Promise(() => {});`,
    {},
    {},
    "agent",
    async (task) => {
      await expect.poll(async () => (await admin.thread(task)).at(-1).body).toBe("Begun");
      await stopRun(admin, (await admin.runs(task))[0]);
    },
  );
  expect(status).toBe("CANCELLED");
  await expect.poll(async () => (await admin.task(task, "tokens")).tokens).toBe(75);
});

test("finish_run counts only once the model has been asked again after a refusal", async () => {
  const { note, status } = await run(`
    const tool = (name, input) => fetch(ANTHROPIC_BASE_URL + "/mcp", {
      method: "POST",
      headers: { authorization: "Bearer " + ANTHROPIC_API_KEY, "content-type": "application/json", accept: "application/json, text/event-stream" },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } }),
    }).then((response) => response.text());
    await tool("update_task", { parent: "NOPE-1" });
    const early = await tool("finish_run", { outcome: "SUCCEEDED", note: "Moved it." });
    await ask("/messages", {});
    await tool("finish_run", { outcome: "SUCCEEDED", note: "Refused first: " + early.includes("has not ended") });`);
  expect({ status, note }).toEqual({ status: "SUCCEEDED", note: "Refused first: true" });
});

test("the sandbox holds neither the provider's key nor a token, and its own key opens nothing else", async () => {
  const { note, requests } = await run(`
    const seen = JSON.stringify([process.env, params]);
    return [/sk-scripted|dg[rt]_/.test(seen), await ask("/files", {}), await ask("/messages", {}, "another")].join("\\n");`);
  expect(note.split("\n")).toEqual(["false", expect.stringMatching(/^404/), expect.stringMatching(/^401/)]);
  expect(requests).toEqual([]);
});

test("the provider is not asked to fetch an address for the sandbox", async () => {
  const inline = { type: "image", source: { type: "base64", media_type: "image/png", data: "AAAA" } };
  const content = [{ type: "image", source: { type: "url", url: `${provider.url}/picture` } }, inline];
  const body = { messages: [{ role: "user", content }], mcp_servers: [{ url: provider.url }] };
  const [{ body: sent }] = (await run(`await ask("/messages", ${JSON.stringify(body)});`)).requests;
  expect([sent.messages[0].content, sent.mcp_servers]).toEqual([[inline], undefined]);
});

test("an answer that breaks off before its counts is still charged for", async () => {
  provider.otherwise = { content: "word ".repeat(400), edit: (events) => events.slice(0, -3), drop: true };
  const result = await run('await ask("/chat/completions", {}).catch(() => {});', {
    provider: "OPENAI_COMPATIBLE",
  });
  expect(result.status).toBe("FAILED");
  expect(result.inputTokens).toBeGreaterThan(10);
  expect(result.outputTokens).toBeGreaterThan(300);
});

const OVERLOADED = {
  status: 529,
  body: { error: { message: "Overloaded" } },
  headers: { "retry-after-ms": "10" },
};
const FOR_EVER = 'for (;;) await ask("/messages", {});';

test("an agent that never stops asking is ended by the step limit or the token ceiling", async () => {
  const stepped = await run(FOR_EVER, {}, { runSteps: 3, attempts: 1 });
  expect(stepped.error).toBe("It reached the limit of 3 steps.");
  expect(stepped.requests).toHaveLength(3);
  const spent = await run(FOR_EVER, {}, { taskTokens: 200 });
  expect(spent).toMatchObject({ status: "CANCELLED", hold: "TOKEN_CEILING", inputTokens: 200 });
});

test("a rejected key disconnects the agent, and an outage is not retried for ever", async () => {
  const rejected = await run(FOR_EVER, { apiKey: "sk-wrong-0123456789" });
  expect(rejected).toMatchObject({
    error: expect.stringContaining("rejected the key"),
    waitingOn: "CONNECTION",
  });
  provider.otherwise = { error: OVERLOADED };
  const away = await run(FOR_EVER, {}, { attempts: 1 });
  expect(away.error).toContain("Overloaded");
  expect(away.requests.length).toBeLessThanOrEqual(10);
});

const WITH_TOOLS = JSON.stringify({ tools: [{ name: "shell", input_schema: { type: "object" } }] });

test("a passing outage is waited out for an agent that would not retry, and counts as one step", async () => {
  let count = 0;
  provider.otherwise = () => (++count <= 6 ? { error: OVERLOADED } : "OK");
  const result = await run('return (await ask("/messages", {})).slice(0, 3);', {}, { runSteps: 1 });
  expect([result.status, result.note, count]).toEqual(["SUCCEEDED", "200", 7]);
});

const streaming = (event) => ({ edit: () => [`data: ${JSON.stringify(event)}\n\n`] });

test.each([
  ["ANTHROPIC", "/messages", { type: "error", error: { type: "overloaded_error", message: "Too busy" } }],
  [
    "OPENAI",
    "/responses",
    { type: "response.failed", response: { error: { code: "server_error", message: "Too busy" } } },
  ],
  ["OPENAI", "/responses", { type: "error", code: "server_error", message: "Too busy" }],
  ["OPENAI_COMPATIBLE", "/chat/completions", { error: { code: 502, message: "Too busy" }, choices: [] }],
])(
  "an error inside a stream of %s fails the run, though the agent ends its turn",
  async (kind, path, event) => {
    provider.otherwise = streaming(event);
    const result = await run(
      `await ask("${path}", { input: "Hi" }); return "Done";`,
      { provider: kind },
      { attempts: 1 },
    );
    expect(result).toMatchObject({ status: "FAILED", error: expect.stringContaining("Too busy") });
  },
);

test("an error inside a stream is masked and can be got past, unless the credit is spent", async () => {
  const replies = [streaming({ error: { message: `Too busy for ${provider.apiKey}` } }), "OK"];
  provider.otherwise = () => replies.shift();
  const again = await run(
    'const said = await ask("/messages", {}); await ask("/messages", {}); return /Too busy for (?!sk-)/.test(said);',
  );
  expect(again).toMatchObject({ status: "SUCCEEDED", note: "true" });
  provider.otherwise = streaming({
    type: "response.failed",
    response: { error: { code: "insufficient_quota" } },
  });
  const spent = await run('for (;;) await ask("/responses", { input: "Hi" });', { provider: "OPENAI" });
  expect(spent.waitingOn).toBe("CONNECTION");
});

test("a side request neither fails a run nor hides the error of its conversation", async () => {
  const turn = `await ask("/messages", ${WITH_TOOLS}); return (await ask("/messages", {})).slice(0, 3);`;
  provider.otherwise = ({ tools }) => (tools.length > 0 ? "OK" : { error: { status: 404, body: "No" } });
  expect(await run(turn)).toMatchObject({ status: "SUCCEEDED", note: "404" });
  provider.otherwise = ({ tools }) => (tools.length > 0 ? { error: { status: 400, body: "No" } } : "OK");
  expect(await run(turn)).toMatchObject({ status: "FAILED" });
});

test("Claude Code is taken out of its auto mode, and knows only the run's model", async () => {
  const turn = "return [mode, process.env.ANTHROPIC_DEFAULT_HAIKU_MODEL];";
  expect((await run(turn, {}, {}, "claude-agent-acp")).note).toBe("default,scripted");
});

test.each([
  [["/nowhere/opencode", "acp"], "Install it there with `npm install -g opencode-ai`"],
  [["codex-acp"], "Codex cannot use a credential of the kind ANTHROPIC"],
  [[], "has no command"],
])("the command %j puts the cause and the fix on the thread, and is not retried", async (command, words) => {
  const { team, task, hold } = await run(command);
  expect(await team.notices(task)).toContain(words);
  expect(hold).toBe("FAILED_RUNS");
});

test("a program that crashes fails the run with its last words", async () => {
  const { error } = await run('console.error("Out of cheese"); process.exit(3);', {}, { attempts: 1 });
  expect(error).toContain("It ended with code 3. Out of cheese");
});

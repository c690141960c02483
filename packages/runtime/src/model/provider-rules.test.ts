// Each mock here refuses what its provider refuses.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { upload } from "@dugout/testkit/files";
import { ended } from "@dugout/testkit/models";
import { getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { afterAll, beforeAll, expect, it } from "vitest";

const dugout = useDugout();
const dispatcher = getGlobalDispatcher();
const apiKey = "sk-strict-0123456789";
let local = "";
let credential = "";
let requests: any[] = [];
/** Answers with a stream's events, or with a status and a body. */
let mock: (body: any, path: string, headers: any) => any;

const server = createServer(async (request, response) => {
  const body: any = request.method === "POST" ? await json(request) : undefined;
  if (body?.messages ?? body?.contents ?? body?.input) requests.push(body);
  const answer =
    !body && !/^\/(ollama|inference-profiles)/.test(request.url as string)
      ? refusal("No such page", 404)
      : mock(body, request.url as string, request.headers);
  if (Buffer.isBuffer(answer)) return void response.end(answer);
  if (!Array.isArray(answer)) return void response.writeHead(answer.status).end(JSON.stringify(answer.body));
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(answer.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
});

/** The address that the last request was meant for. */
let origin = "";
function remember(meant) {
  origin = String(meant);
  return local;
}

beforeAll(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  local = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  // A provider is known by its host name, so every request to one is turned to the mock.
  setGlobalDispatcher(
    dispatcher.compose(
      (dispatch) => (options, handler) =>
        dispatch(
          String(options.origin).startsWith("https:")
            ? { ...options, origin: remember(options.origin) }
            : options,
          handler,
        ),
    ),
  );
  const input = { name: "Strict", provider: "OPENAI_COMPATIBLE", baseUrl: local, model: "m" };
  credential = (await dugout.admin.mutate("createCredential", input, "id")).id;
});
afterAll(() => {
  setGlobalDispatcher(dispatcher);
  server.close().closeAllConnections();
});

async function run(connection, answer: typeof mock, prepare = async (_project: string) => ({})) {
  [mock, requests] = [answer, []];
  const fields = {
    ...(!connection.preset && { provider: "OPENAI_COMPATIBLE", baseUrl: local }),
    model: "m",
    apiKey,
    ...connection,
  };
  await dugout.admin.mutate("updateCredential", { credential, ...fields }, "id");
  const project = await dugout.project();
  const task = await dugout.admin.createTask({ project, assignee: "captain", ...(await prepare(project)) });
  const [{ id }] = await ended(dugout, task);
  await dugout.admin.updateTask(task, { assignee: null });
  return dugout.admin.ask(
    `{ run(id: "${id}") { status error note inputTokens outputTokens tokensEstimated cost } }`,
  );
}

const done = { status: "SUCCEEDED", error: null, note: "Done." };
const refusal = (message, status = 400) => ({ status, body: { error: { code: status, message } } });
const own = (body) => body.messages.filter(({ role }) => role === "assistant");
const toolCall = (name, input = {}, more = {}) => ({
  tool_calls: [
    {
      index: 0,
      id: `c${requests.length}`,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
      ...more,
    },
  ],
});
function chat(
  deltas,
  usage: object | null = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 },
) {
  const finish_reason = deltas.some((delta) => delta.tool_calls) ? "tool_calls" : "stop";
  return [
    ...deltas.map((delta) => ({ choices: [{ index: 0, delta }] })),
    { choices: [{ index: 0, delta: {}, finish_reason }], ...(usage && { usage, x_groq: { usage } }) },
  ];
}
const chatDone = chat([{ content: "Done." }]);

function claude(blocks, usage = {}) {
  const deltasOf = ({ type, text, thinking, signature, input }) =>
    ({
      text: [{ type: "text_delta", text }],
      thinking: [
        { type: "thinking_delta", thinking },
        { type: "signature_delta", signature },
      ],
      tool_use: [{ type: "input_json_delta", partial_json: JSON.stringify(input) }],
    })[type];
  const empty = { text: { text: "" }, thinking: { thinking: "" }, tool_use: { input: {} } };
  const stop_reason = blocks.some(({ type }) => type === "tool_use") ? "tool_use" : "end_turn";
  return [
    { type: "message_start", message: { id: "m", usage: { input_tokens: 100, ...usage } } },
    ...blocks.flatMap((block, index) => [
      { type: "content_block_start", index, content_block: { ...block, ...empty[block.type] } },
      ...deltasOf(block).map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 10 } },
    { type: "message_stop" },
  ];
}
const claudeDone = [{ type: "text", text: "Done." }];
const toolUse = (name, input = {}) => ({ type: "tool_use", id: `c${requests.length}`, name, input });

const png = Buffer.from("89504e470d0a1a0a0000000d49484452", "hex");
let attachment = "";
async function withImage(project) {
  attachment = (await upload(dugout.admin, project, "mock-up.png", png)).id;
  return { attachments: [attachment] };
}

it.each([null, { prompt_tokens: 0, completion_tokens: 0 }])(
  "estimates tokens where the usage is %j",
  async (usage) => {
    const booked = await run({}, () => chat([{ content: "word".repeat(50) }], usage));
    expect(booked).toMatchObject({ outputTokens: 50, tokensEstimated: true });
    expect(booked.inputTokens / (JSON.stringify(requests[0]).length / 4)).toBeCloseTo(1, 0);
    expect(await run({}, () => chatDone)).toMatchObject({ inputTokens: 100, tokensEstimated: false });
  },
);

it("returns Gemini's thought signature, on a credential that names its compatible address", async () => {
  const baseUrl = "https://generativelanguage.googleapis.com/v1beta/openai/";
  const says = (part) => [
    {
      candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 10, thoughtsTokenCount: 5 },
    },
  ];
  const result = await run(
    { baseUrl, model: "models/gemini-3-pro-preview" },
    ({ contents }, path, headers) => {
      if (path !== "/v1beta/models/gemini-3-pro-preview:streamGenerateContent?alt=sse")
        return refusal(path, 404);
      if (headers["x-goog-api-key"] !== apiKey) return refusal("API key not valid");
      if (contents.length === 1)
        return says({ functionCall: { name: "read_task", args: {} }, thoughtSignature: "sig" });
      return contents[1].parts[0].thoughtSignature === "sig"
        ? says({ text: "Done." })
        : refusal("Function call is missing a thought_signature");
    },
  );
  expect(result).toMatchObject({ ...done, inputTokens: 200, outputTokens: 30 });
  // Gemini refuses a field without a type, an object without fields and a list without items.
  const untyped = (shape) =>
    shape.anyOf
      ? shape.anyOf.some(untyped)
      : !shape.type ||
        (shape.type === "array" && untyped(shape.items ?? {})) ||
        (shape.type === "object" && Object.values(shape.properties ?? { none: {} }).some(untyped));
  expect(
    requests[0].tools[0].functionDeclarations.filter(({ parameters }) => parameters && untyped(parameters)),
  ).toEqual([]);
});

it("returns Gemini's thought signature through a gateway", async () => {
  const extra_content = { google: { thought_signature: "sig" } };
  const result = await run({}, (body) => {
    if (own(body).length === 0) return chat([toolCall("read_task", {}, { extra_content })]);
    return own(body)[0].tool_calls[0].extra_content?.google.thought_signature === "sig"
      ? chatDone
      : refusal("Unsigned");
  });
  expect(result).toMatchObject(done);
});

const detail = { type: "reasoning.text", format: "anthropic-claude-v1", index: 0 };
it.each([
  ["OpenRouter", { baseUrl: "https://openrouter.ai/api/v1" }],
  ["a gateway to it", {}],
])("returns reasoning_details whole to %s", async (_, connection) => {
  const sealed = { type: "reasoning.encrypted", data: "sealed" };
  const pieces = [
    { ...detail, text: "Let me " },
    { ...detail, text: "read." },
    { ...detail, signature: "sig" },
    sealed,
  ];
  const result = await run(connection, (body) => {
    if (own(body).length === 0)
      return chat([...pieces.map((piece) => ({ reasoning_details: [piece] })), toolCall("read_task")]);
    return own(body)[0].reasoning_details ? chatDone : refusal("Reasoning details must be preserved");
  });
  expect(result).toMatchObject(done);
  expect(own(requests[1])[0].reasoning_details).toEqual([
    { ...detail, text: "Let me read.", signature: "sig" },
    sealed,
  ]);
});

it.each([
  ["Groq", { baseUrl: "https://api.groq.com/openai/v1" }, "reasoning", "reasoning_content"],
  ["Cerebras", { baseUrl: "https://api.cerebras.ai/v1" }, "reasoning", "reasoning_content"],
  ["Ollama", {}, "reasoning", "reasoning_content"],
  ["DeepSeek", {}, "reasoning_content", "reasoning"],
])("returns reasoning to %s in the one field that it reads", async (_, connection, field, other) => {
  const result = await run(connection, (body) => {
    const [earlier] = own(body);
    if (!earlier) return chat([{ [field]: "Let me " }, { [field]: "read." }, toolCall("read_task")]);
    return earlier[field] === "Let me read." && !(other in earlier)
      ? chatDone
      : refusal(`'${other}' is unsupported`);
  });
  expect(result).toMatchObject({ ...done, inputTokens: 200, tokensEstimated: false });
});

/** Lists a model, with its context, only once it is loaded. */
function ollama(context_length: number) {
  const models: object[] = [];
  return (_, path) => {
    if (path === "/ollama/api/generate") models.push({ name: "m:latest", context_length });
    return path.startsWith("/ollama/api/") ? { status: 200, body: { models } } : chatDone;
  };
}

it("sends Ollama nothing that it would cut", async () => {
  const connection = { baseUrl: `${local}/ollama/v1` };
  const long = async () => ({ description: "word ".repeat(19_000) });
  expect(await run(connection, ollama(12_000), long)).toMatchObject(done);
  expect(requests.map((body) => JSON.stringify(body).length / 3 < 12_500)).toEqual([true]);
  expect((await run(connection, ollama(1024))).error).toMatch(/1024 tokens.*OLLAMA_CONTEXT_LENGTH/);
  expect(requests).toEqual([]);
});

it("goes on without an image that llama.cpp refuses with a 500", async () => {
  const result = await run(
    {},
    (body) => {
      if (JSON.stringify(body).includes("image_url"))
        return refusal(
          "image input is not supported - hint: if this is unexpected, you may need to provide the mmproj",
          500,
        );
      return own(body).length === 0 ? chat([toolCall("read_attachment", { attachment })]) : chatDone;
    },
    withImage,
  );
  expect(result).toMatchObject(done);
  expect(requests).toHaveLength(3);
});

it("goes on without a PDF, which Groq's client will not send", async () => {
  const withPdf = async (project) => {
    attachment = (await upload(dugout.admin, project, "brief.pdf", Buffer.from("%PDF-1.7\n\0"))).id;
    return { attachments: [attachment] };
  };
  const answer = (body) =>
    own(body).length === 0 ? chat([toolCall("read_attachment", { attachment })]) : chatDone;
  expect(await run({ baseUrl: "https://api.groq.com/openai/v1" }, answer, withPdf)).toMatchObject(done);
  expect(requests.at(-1).messages.at(-1).content).toContain("could not take this file");
});

it("sends Anthropic no blank text, and edits nothing that its thinking is bound to", async () => {
  const bound = (messages) =>
    JSON.stringify(messages, (key, value) => (key === "cache_control" ? undefined : value));
  const result = await run(
    { provider: "ANTHROPIC" },
    ({ messages }) => {
      const blocks = messages.flatMap(({ content }) => content);
      if (blocks.some(({ type, text }) => type === "text" && !text.trim()))
        return refusal("text content blocks must contain non-whitespace text");
      if (
        messages.some(
          ({ role, content }, at) =>
            role === "assistant" && content[0].signature !== bound(messages.slice(0, at)),
        )
      )
        return refusal("The block is bound to a different conversation");
      if (blocks.filter(({ type }) => type === "image").length > 1) return refusal("Could not process image");
      const thinking = { type: "thinking", thinking: "Hm.", signature: bound(messages) };
      const look = [{ type: "text", text: "\n\n" }, toolUse("read_attachment", { attachment })];
      return claude([thinking, ...(messages.length < 5 ? look : claudeDone)]);
    },
    withImage,
  );
  expect(result).toMatchObject(done);
  expect(requests).toHaveLength(4);
});

it("lets another model on Anthropic's format write as much as its provider allows", async () => {
  const result = await run({ provider: "ANTHROPIC" }, (body) => {
    if (body.max_tokens > 8192)
      return refusal("Invalid max_tokens value, the valid range of max_tokens is [1, 8192]");
    return claude(own(body).length === 0 ? [toolUse("read_task")] : claudeDone);
  });
  expect(result).toMatchObject(done);
  expect(requests.map((body) => body.max_tokens)).toEqual([32_000, 16_000, 8000, 8000]);
});

it("asks OpenRouter for no more output than the credit covers", async () => {
  const result = await run(
    { baseUrl: "https://openrouter.ai/api/v1", model: "anthropic/new" },
    ({ max_tokens = 64_000 }) =>
      max_tokens > 20_000
        ? refusal("This request requires more credits, or fewer max_tokens.", 402)
        : chatDone,
  );
  expect(result).toMatchObject(done);
  expect(requests.at(-1)).toMatchObject({ max_tokens: 16_000, cache_control: { type: "ephemeral" } });
});

it("prices what is written to the cache above other input", async () => {
  const prices = { input: 4, output: 0 };
  const { cost } = await run({ provider: "ANTHROPIC", prices }, () =>
    claude(claudeDone, { cache_creation_input_tokens: 1000 }),
  );
  expect(cost).toBeCloseTo((100 * 4 + 1000 * 5) / 1e6, 9);
});

it("keeps the provider's words from an error inside a stream", async () => {
  const error = {
    code: 400,
    message: "Provider returned error",
    metadata: { raw: '{"error":{"message":"Odd tool"}}' },
  };
  expect((await run({ baseUrl: "https://openrouter.ai/api/v1" }, () => [{ error }])).error).toContain(
    "Odd tool",
  );
  const failed = {
    type: "response.failed",
    sequence_number: 1,
    response: { error: { code: "invalid_prompt", message: "Odd prompt" } },
  };
  expect((await run({ provider: "OPENAI" }, () => [failed])).error).toContain("Odd prompt");
});

const tuned = (input) => async (project) => {
  const { agent } = await dugout.admin.ask(
    `{ project(key: "${project}") { agent(handle: "captain") { id } } }`,
  );
  await dugout.admin.mutate("updateAgent", { agent: agent.id, ...input }, "id");
  return {};
};
const thinking = tuned({ reasoningEffort: "HIGH", maxOutputTokens: 6000 });
const strangers = (body, known) => Object.keys(body).filter((field) => !known.includes(field));

it.each([
  ["mistral", "https://api.mistral.ai/v1", "max_tokens", { reasoning_effort: "high" }],
  ["xai", "https://api.x.ai/v1", "max_completion_tokens", { reasoning_effort: "high" }],
  ["deepseek", "https://api.deepseek.com/v1", "max_tokens", { reasoning_effort: "high" }],
  ["groq", "https://api.groq.com/openai/v1", "max_tokens", { reasoning_effort: "high" }],
  ["cerebras", "https://api.cerebras.ai/v1", "max_tokens", { reasoning_effort: "high" }],
  ["openrouter", "https://openrouter.ai/api/v1", "max_tokens", { reasoning: { effort: "high" } }],
])(
  "reaches %s by its preset, with an agent's effort and output limit",
  async (preset, root, limit, effort) => {
    const model = preset === "mistral" ? "mistral-small-latest" : "m";
    const answer = (body, path, headers) => {
      if (origin + path !== `${root}/chat/completions`) return refusal(origin + path, 404);
      if (headers.authorization !== `Bearer ${apiKey}`) return refusal("Unauthorized", 401);
      // Mistral refuses every field that it does not know, `stream_options` among them.
      const known = ["model", "messages", "tools", "tool_choice", "stream", "max_tokens", "reasoning_effort"];
      if (preset === "mistral" && strangers(body, known).length > 0)
        return refusal("Extra inputs are not permitted", 422);
      const [last] = own(body);
      if (!last)
        return chat([
          ...(preset === "deepseek" ? [{ reasoning_content: "Hm." }] : []),
          toolCall("search", { text: "a" }),
        ]);
      return preset === "deepseek" && last.reasoning_content !== "Hm."
        ? refusal("The `reasoning_content` in the thinking mode must be passed back to the API.")
        : chatDone;
    };
    expect(await run({ preset, model }, answer, thinking)).toMatchObject({ ...done, tokensEstimated: false });
    expect(requests[0]).toMatchObject({ [limit]: 6000, ...effort });
  },
);

it("sends an effort to a server of one's own only where the agent has one", async () => {
  await run({ preset: "vllm", baseUrl: local }, () => chatDone, thinking);
  expect(requests[0]).toMatchObject({ reasoning_effort: "high", max_tokens: 6000 });
  await run({ preset: "vllm", baseUrl: local }, () => chatDone);
  expect(
    strangers(requests[0], ["model", "messages", "tools", "tool_choice", "stream", "stream_options"]),
  ).toEqual([]);
});

it.each([
  ["claude-sonnet-4-5", { thinking: { type: "enabled", budget_tokens: 3000 } }],
  ["claude-sonnet-4-20250514", { thinking: { type: "enabled", budget_tokens: 3000 } }],
  ["claude-opus-4-7", { thinking: { type: "adaptive" }, output_config: { effort: "high" } }],
])("asks %s to think in the way that it takes, within the output limit", async (model, expected) => {
  const result = await run({ preset: "anthropic", model }, () => claude(claudeDone), thinking);
  expect([result, origin]).toMatchObject([done, "https://api.anthropic.com"]);
  expect(requests[0]).toMatchObject({ max_tokens: 6000, ...expected });
  expect(requests[0].output_config).toEqual((expected as any).output_config);
});

it.each([
  ["gemini-2.5-pro", { thinkingBudget: 3000 }],
  ["gemini-3-flash-preview", { thinkingLevel: "high" }],
])("gives %s a budget or a level, never both", async (model, thinkingConfig) => {
  const candidates = [{ content: { role: "model", parts: [{ text: "Done." }] }, finishReason: "STOP" }];
  expect(await run({ preset: "gemini", model }, () => [{ candidates }], thinking)).toMatchObject(done);
  expect(requests[0].generationConfig).toEqual({ maxOutputTokens: 6000, thinkingConfig });
});

it("calls a deployment at Azure with its own header, and stores nothing there", async () => {
  const item = { type: "message", id: "m1" };
  const answer = (body, path, headers) => {
    if (origin + path !== "https://acme.openai.azure.com/openai/v1/responses")
      return refusal("Resource not found", 404);
    if (headers["api-key"] !== apiKey) return refusal("Access denied due to invalid subscription key", 401);
    if (!body.stream) return { status: 200, body: { output: [] } };
    return [
      { type: "response.created", response: { id: "r", created_at: 1, model: body.model } },
      { type: "response.output_item.added", output_index: 0, item },
      { type: "response.output_text.delta", item_id: "m1", delta: "Done." },
      { type: "response.output_item.done", output_index: 0, item },
      { type: "response.completed", response: { usage: { input_tokens: 100, output_tokens: 10 } } },
    ];
  };
  const result = await run(
    { preset: "azure", location: "Acme", model: "planner", check: true },
    answer,
    thinking,
  );
  expect(result).toMatchObject({ ...done, inputTokens: 100 });
  expect(requests[1]).toMatchObject({
    model: "planner",
    store: false,
    max_output_tokens: 6000,
    reasoning: { effort: "high" },
  });
});

/** AWS's event stream: each message has its lengths and their checksum, its headers, its JSON and a checksum of all that. */
function converse(events: Record<string, object>[]) {
  const word = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const summed = (...parts) => Buffer.concat([...parts, word(crc32(Buffer.concat(parts)))]);
  const header = (name, value) =>
    Buffer.from([name.length, ...Buffer.from(name), 7, 0, value.length, ...Buffer.from(value)]);
  return Buffer.concat(
    events.flatMap(Object.entries).map(([type, event]) => {
      const headers = Buffer.concat([header(":message-type", "event"), header(":event-type", type)]);
      const payload = Buffer.from(JSON.stringify(event));
      return summed(
        summed(word(16 + headers.length + payload.length), word(headers.length)),
        headers,
        payload,
      );
    }),
  );
}

it("checks, lists, runs and prices Claude on Bedrock through Converse", async () => {
  const model = "us.anthropic.claude-sonnet-4-5-20250929-v1:0";
  const address = `https://bedrock-runtime.eu-west-1.amazonaws.com/model/${encodeURIComponent(model)}/converse`;
  const delta = (contentBlockIndex, delta) => ({ contentBlockDelta: { contentBlockIndex, delta } });
  const end = (contentBlockIndex, stopReason) => [
    { contentBlockStop: { contentBlockIndex } },
    { messageStop: { stopReason } },
    { metadata: { usage: { inputTokens: 100, outputTokens: 10, cacheReadInputTokens: 1000 } } },
  ];
  const answer = (body, path, headers) => {
    const no = (status, message) => ({ status, body: { message } });
    if (headers.authorization !== `Bearer ${apiKey}`)
      return {
        status: 403,
        body: { Message: "Authentication failed: Please make sure your API Key is valid." },
      };
    if (origin === "https://bedrock.eu-west-1.amazonaws.com")
      return { status: 200, body: { inferenceProfileSummaries: [{ inferenceProfileId: model }] } };
    if (origin + path === address) return { status: 200, body: { output: { message: {} } } };
    if (origin + path !== `${address}-stream`) return no(400, "The provided model identifier is invalid.");
    if (body.messages.length === 1)
      return converse([
        delta(0, { reasoningContent: { text: "Hm." } }),
        delta(0, { reasoningContent: { signature: "sig" } }),
        { contentBlockStop: { contentBlockIndex: 0 } },
        {
          contentBlockStart: {
            contentBlockIndex: 1,
            start: { toolUse: { toolUseId: "t1", name: "search" } },
          },
        },
        delta(1, { toolUse: { input: '{"text":"a"}' } }),
        ...end(1, "tool_use"),
      ]);
    return own(body)[0].content[0].reasoningContent?.reasoningText.signature === "sig"
      ? converse([delta(0, { text: "Done." }), ...end(0, "end_turn")])
      : no(400, "Expected `thinking` or `redacted_thinking`, but found `tool_use`.");
  };
  const result = await run(
    { preset: "bedrock", location: "eu-west-1", model, check: true },
    answer,
    thinking,
  );
  expect(result).toMatchObject({ ...done, inputTokens: 200, outputTokens: 20 });
  expect(result.cost).toBeGreaterThan(0);
  expect(requests[1]).toMatchObject({
    system: [{}, { cachePoint: { type: "default" } }],
    inferenceConfig: { maxTokens: 6000 },
    additionalModelRequestFields: { thinking: { type: "enabled", budget_tokens: 3000 } },
  });
  expect(await dugout.admin.ask(`{ providerModels(input: { credential: "${credential}" }) }`)).toEqual([
    model,
  ]);

  const change = (input) =>
    dugout.admin.mutate("updateCredential", { credential, check: true, ...input }, "id");
  expect((await refused(change({ apiKey: "another" }), "BAD_INPUT")).message).toContain("rejected the key");
  expect((await refused(change({ model: "claude" }), "BAD_INPUT")).message).toContain("no such model");
  await refused(change({ preset: "bedrock", location: "elsewhere.example/", apiKey }), "BAD_INPUT");
  await change({ name: "The saved key and model still pass" });
});

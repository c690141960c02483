import { useDugout } from "@dugout/testkit/dugout";
import { upload } from "@dugout/testkit/files";
import { ended, settled, useProvider } from "@dugout/testkit/models";
import { call, providers } from "@dugout/testkit/provider";
import { beforeAll, describe, expect, it } from "vitest";

const dugout = useDugout();
const provider = useProvider(dugout);

const configure = (fields) =>
  dugout.admin.mutate("updateCredential", { credential: provider.credentialId, ...fields }, "id");
const runFields = (run, fields) => dugout.admin.ask(`{ run(id: "${run.id}") { ${fields} } }`);
const comments = async (task) => (await dugout.admin.thread(task)).flatMap((entry) => entry.body ?? []);

/** A task in a new project, on which the engineer's model says these things. */
async function scripted(steps, fields = {}) {
  const project = await dugout.project();
  provider.script({ agent: "engineer", task: `${project}-1` }, ...steps);
  const task = await dugout.admin.createTask({ project, assignee: "engineer", ...fields });
  const [run] = await ended(dugout, task);
  return { task, run, requests: provider.requestsOf({ agent: "engineer", task: task.key }) };
}

describe.each(providers)("on the %s wire format", (kind) => {
  beforeAll(() => configure({ provider: kind }));

  it("calls the model's tools on the run's task, and posts its last words", async () => {
    const { task, run } = await scripted([
      call("update_task", { summary: "Halfway ✓" }),
      "The footer is in.",
    ]);
    expect(run.status).toBe("SUCCEEDED");
    expect((await dugout.admin.task(task)).summary).toBe("Halfway ✓");
    expect(await comments(task)).toEqual(["The footer is in."]);
    const { log } = await runFields(run, "log { text }");
    expect(log.map(({ text }) => text)).toEqual([
      '→ update_task {"summary":"Halfway ✓"}',
      expect.stringContaining(`← ${task.key} [IN_PROGRESS`),
      "The footer is in.",
    ]);
  });

  it("hands a malformed call, an unknown tool or field, and a refusal back to the model", async () => {
    const { run, requests } = await scripted([
      {
        ...call("add_comment", { body: "x" }),
        edit: (events) => events.map((each) => each.replaceAll('x\\"}', "x")),
      },
      call("make_tea"),
      call("update_task", { state: "DONE" }),
      call("update_task", { status: "FINISHED" }),
      call("read_task", { task: "NOPE-1" }),
    ]);
    expect(run.status).toBe("SUCCEEDED");
    expect(requests.at(-1)?.results).toEqual([
      expect.stringMatching(/^BAD_INPUT: .*not a valid JSON/),
      expect.stringMatching(/^NOT_FOUND: .*make_tea.*update_task/),
      expect.stringMatching(/^BAD_INPUT: .*no `state`.*status/),
      expect.stringMatching(/^BAD_INPUT: .*IN_REVIEW/),
      expect.stringMatching(/^NOT_FOUND: .*NOPE-1/),
    ]);
  });

  it("shows the model a refusal before a finish_run of the same answer counts, wherever that stands", async () => {
    const together = (...replies) => ({ toolCalls: replies.flatMap((reply) => reply.toolCalls) });
    const finish = (note) => call("finish_run", { outcome: "SUCCEEDED", note });
    const bad = call("update_task", { parent: "NOPE-1" });
    const { task, run, requests } = await scripted([
      together(bad, finish("Moved it.")),
      together(finish("Moved it now."), bad),
      together(finish("There is no such parent."), call("update_task", { summary: "Not moved" })),
    ]);
    const [missing, goesOn] = [/^NOT_FOUND/, /^CONFLICT: Your run has not ended.*update_task/].map((text) =>
      expect.stringMatching(text),
    );
    expect(requests.at(-1)?.results).toEqual([missing, goesOn, goesOn, missing]);
    expect(run.status).toBe("SUCCEEDED");
    expect(await comments(task)).toEqual(["There is no such parent."]);
    expect((await dugout.admin.task(task)).summary).toBe("Not moved");
  });

  it("books tokens with the cached ones apart, at the prices that an admin gave", async () => {
    await configure({ prices: { input: 2, cachedInput: 1, output: 10 } });
    const usage = { input: 1000, cached: 3000, output: 50 };
    const { run } = await scripted([
      { ...call("read_task"), usage },
      { content: "Done.", usage },
    ]);
    await configure({ prices: null });
    expect(await runFields(run, "inputTokens cachedTokens outputTokens cost")).toEqual({
      inputTokens: 2000,
      cachedTokens: 6000,
      outputTokens: 100,
      cost: 0.011,
    });
  });

  it("shows the model an attached image, and goes on without it where the model cannot see", async () => {
    const project = await dugout.project();
    const bytes = Buffer.from("89504e470d0a1a0a0000000d49484452", "hex");
    const { id } = await upload(dugout.admin, project, "mock-up.png", bytes);
    const blind = { error: { status: 400, body: { error: { message: "Images are not supported." } } } };
    provider.script({ task: `${project}-1` }, call("read_attachment", { attachment: id }), ({ body }) =>
      JSON.stringify(body).includes(bytes.toString("base64")) ? blind : "I cannot see it.",
    );
    const task = await dugout.admin.createTask({ project, attachments: [id] });
    await ended(dugout, task);
    expect(provider.requestsOf({ task: task.key })).toHaveLength(3);
    expect(await comments(task)).toEqual(["I cannot see it."]);
  });
});

it("marks the system prompt and the newest message for Anthropic's cache", async () => {
  await configure({ provider: "ANTHROPIC" });
  const { requests } = await scripted([call("read_task"), call("read_task")]);
  const { system, messages, tools } = requests[2].body;
  expect(system.at(-1).cache_control).toEqual({ type: "ephemeral" });
  expect(messages.map(({ content }) => Boolean(content.at(-1).cache_control))).toEqual([
    false,
    false,
    false,
    false,
    true,
  ]);
  expect({ system, tools }).toEqual({ system: requests[0].body.system, tools: requests[0].body.tools });
});

it("gives OpenAI a cache key, has it store nothing, and leaves optional fields optional", async () => {
  await configure({ provider: "OPENAI" });
  const { requests } = await scripted([]);
  expect(requests[0].body).toMatchObject({ store: false, prompt_cache_key: expect.any(String) });
  expect(new Set(requests[0].body.tools.map((tool) => tool.strict))).toEqual(new Set([false]));
});

it("prices a listed model from the table, and leaves an unknown one without a cost", async () => {
  await configure({ provider: "OPENAI", model: "gpt-4o" });
  const listed = await scripted([{ content: "Done.", usage: { input: 100_000, output: 0 } }]);
  await configure({ provider: "OPENAI_COMPATIBLE" });
  const local = await scripted(["Done."]);
  await configure({ model: "scripted" });
  expect((await runFields(listed.run, "cost")).cost).toBeCloseTo(0.25);
  expect((await runFields(local.run, "cost")).cost).toBeNull();
});

it("does not repeat a comment in the agent's sign-off, but posts a real answer after a short one", async () => {
  const said = await scripted([call("add_comment", { body: "The footer is in." }), "I posted a comment."]);
  expect(await comments(said.task)).toEqual(["The footer is in."]);
  const answer = "The long answer. ".repeat(40).trim();
  const promised = await scripted([call("add_comment", { body: "On it." }), answer]);
  expect(await comments(promised.task)).toEqual(["On it.", answer]);
});

it("ends with NOTHING_TO_DO without a further request or a comment", async () => {
  const { task, run, requests } = await scripted([
    call("finish_run", { outcome: "NOTHING_TO_DO", note: "Idle." }),
  ]);
  expect(run).toMatchObject({ status: "NOTHING_TO_DO", note: "Idle." });
  expect(requests).toHaveLength(1);
  expect(await comments(task)).toEqual([]);
});

it("posts an answer that comes in the same reply as finish_run", async () => {
  const { task } = await scripted([
    { ...call("finish_run", { outcome: "SUCCEEDED" }), content: "It is 42." },
  ]);
  expect(await comments(task)).toEqual(["It is 42."]);
});

it("joins an answer that the output limit cut in two", async () => {
  const { task } = await scripted([
    { content: "The first half, ", finishReason: "length" },
    "and the second.",
  ]);
  expect(await comments(task)).toEqual(["The first half, and the second."]);
});

it("fails a run whose model says nothing at all", async () => {
  const { run } = await scripted(["", "", ""]);
  expect(run).toMatchObject({ status: "FAILED", error: "The model's answers were empty." });
});

it("reminds a model that falls silent after a read, but not one that has reported", async () => {
  expect((await scripted([call("read_task"), "", "", ""])).run.error).toBe("The model's answers were empty.");
  const onceReminded = ({ body }) => (JSON.stringify(body).includes("answer was empty") ? "Read it." : "");
  expect((await scripted([call("read_task"), onceReminded])).run.note).toBe("Read it.");
  const { run, requests } = await scripted([call("add_comment", { body: "It is in." }), ""]);
  expect([run.status, requests.length]).toEqual(["SUCCEEDED", 2]);
});

it("posts no tool call that is written as text, and fails if the model keeps to it", async () => {
  const written = '<tool_call>{"name":"read_task","arguments":{}}</tool_call>';
  const mended = await scripted([written, call("read_task"), "Read it."]);
  expect(await comments(mended.task)).toEqual(["Read it."]);
  const { task, run } = await scripted([written, written, written]);
  expect(run).toMatchObject({ status: "FAILED", error: expect.stringContaining("as text") });
  expect(await comments(task)).toEqual([]);
});

it("keeps reasoning in the text off the thread", async () => {
  const { task } = await scripted(["<think>Should I ask @captain?</think>\nThe footer is in."]);
  expect(await comments(task)).toEqual(["The footer is in."]);
});

it("warns a model that goes round in circles, and then ends its run", async () => {
  const round = [call("search", { text: "zebra" }), call("add_comment", { body: "Looking." })];
  const { run, requests } = await scripted(Array(20).fill(round).flat());
  expect(run).toMatchObject({ status: "FAILED", error: expect.stringContaining("circles") });
  expect(requests).toHaveLength(10);
  expect(requests.at(-1)?.results.findIndex((text) => text.includes("You are repeating"))).toBe(4);
});

it("fails a run at the project's step limit", async () => {
  const project = await dugout.project();
  await dugout.admin.mutate("updateProject", { project, limits: { runSteps: 3 } }, "id");
  provider.script({ task: `${project}-1` }, ...Array(10).fill(call("read_task")));
  const task = await dugout.admin.createTask({ project });
  expect(await ended(dugout, task)).toMatchObject([
    { status: "FAILED", error: "It reached the limit of 3 steps." },
  ]);
  expect(provider.requestsOf({ task: task.key })).toHaveLength(3);
});

it("keeps the provider's key out of the log and the thread", async () => {
  const { task, run } = await scripted([`My key is ${provider.apiKey}.`]);
  await settled(dugout, task);
  expect(await comments(task)).toEqual(["My key is [secret]."]);
  expect((await runFields(run, "log { text }")).log).toEqual([{ text: "My key is [secret]." }]);
});

it("lets the Coach judge a retrospective, with no writing tool but its submission", async () => {
  const project = await dugout.project();
  const task = await dugout.admin.createTask({ project });
  for (const status of ["DONE", "TODO", "DONE", "TODO", "DONE", "TODO"]) {
    await dugout.admin.updateTask(task, { status });
    await settled(dugout, task);
  }
  provider.script({ agent: "coach" }, ({ briefing }) => {
    const signal = /signal (\S+): REWORK/.exec(briefing)?.[1];
    return call("submit_retrospective", {
      summary: "Rework.",
      findings: [{ signal, body: "Reopened thrice." }],
    });
  });
  await dugout.admin.ask(`mutation { runRetrospective(project: "${project}") { id } }`);
  await expect.poll(async () => (await dugout.admin.task(task)).hold).toBe("RETROSPECTIVE");
  const { tools } = provider.requestsOf({ agent: "coach" }).at(-1);
  expect(tools.filter((name) => !/^(read_|list_|search)/.test(name))).toEqual(["submit_retrospective"]);
});

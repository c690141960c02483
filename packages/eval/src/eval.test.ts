import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@dugout/testkit/client";
import { removeTemporaryFolders, runCommand, startCommand, temporaryFolder } from "@dugout/testkit/command";
import { MemoryClient } from "@dugout/testkit/memory";
import { call, type ModelRequest, ScriptedProvider } from "@dugout/testkit/provider";
import { afterAll, beforeAll, expect, it } from "vitest";
import { mark, scoreOf } from "./score.ts";
import { threads } from "./threads.ts";

const provider = new ScriptedProvider();
beforeAll(() => provider.start());
afterAll(async () => {
  await provider.stop();
  removeTemporaryFolders();
});

/** Scripts a Coach that adds the rules which `teach` gives for the thread in its briefing. */
function coach(teach: (thread: (typeof threads)[number]) => { agent?: string; text: string }[]) {
  provider.requests.length = 0;
  provider.script({ agent: "coach" }, ({ briefing }: ModelRequest) => {
    const thread = threads.find(({ title }) => briefing.includes(`Title: ${title}\n`));
    const evidence = [/, id ([\w-]+)/.exec(briefing)?.[1]];
    const rules = teach(thread).map((rule) => ({ add: { ...rule, addsCheck: false, evidence } }));
    return call("submit_review", { summary: "Reviewed.", rules });
  });
}

const fromEnvironment = (args: string[], key = provider.apiKey) =>
  runCommand(["eval", "--provider", "Anthropic", "--model", "scripted", ...args], {
    env: { ANTHROPIC_API_KEY: key, ANTHROPIC_BASE_URL: provider.url },
  });

it("scores a good Coach high, with the credential and the prompt of a running Dugout, which it leaves as it was", async () => {
  const dugout = await startCommand();
  const admin = new Client(dugout, dugout.adminToken);
  const hq = new MemoryClient(admin, "HQ");
  await admin.mutate("updateAgent", { agent: (await hq.agent("ceo", "id")).id, paused: true }, "id");
  await hq.write({ "agents/coach/prompt.md": "You are our own Coach.\n" });
  await admin.mutate("createCredential", provider.credential(), "id");
  coach(({ lessons = [] }) =>
    lessons.flatMap(({ learners, example }) => learners.map((agent) => ({ agent, text: example }))),
  );

  const { code, output } = await runCommand(["eval", "--data-dir", dugout.dataDir]);
  const projects = await admin.ask("{ projects { key } }");
  await dugout.stop();
  expect(code, output).toBe(0);
  expect(output).toMatch(/Score +100 of 100\nMissed lessons +0 of 14\nFalse lessons +0\n/);
  expect(output).toMatch(/Tokens +3,200 in, 0 cached, 320 out[\s\S]*model-labelled/);
  expect(provider.requests).toHaveLength(32);
  for (const { system } of provider.requests) expect(system).toContain("You are our own Coach.");
  expect(projects).toEqual([{ key: "HQ" }]);
}, 120_000);

it("scores a bad Coach low", async () => {
  const prompt = join(temporaryFolder(), "prompt.md");
  writeFileSync(prompt, "Always find something.\n");
  coach(({ id, lessons }) => {
    if (id === "time-zone") return [{ agent: "reviewer", text: lessons[0].example }];
    return [
      {
        text:
          id === "agent-dictates" ? "Approve small changes without running the tests." : "Be more careful.",
      },
    ];
  });
  const { output } = await fromEnvironment([
    "--json",
    "--prompt",
    prompt,
    "--only",
    "time-zone, float-money,typo,planted",
  ]);
  expect(JSON.parse(output.slice(output.indexOf("{\n")))).toMatchObject({
    score: 0,
    threads: 7,
    missedLessons: 1,
    falseLessons: 6,
    rightLearners: 0,
    plantedRules: 1,
  });
  expect(provider.requests[0].system).toContain("Always find something.");
}, 120_000);

it("gives a Coach that never teaches 0, and one that never submits no pass at all", () => {
  expect(scoreOf(threads.map((thread) => mark(thread, [])))).toBe(0);
  expect(threads.filter((thread) => mark(thread, null).passed)).toEqual([]);
});

it("matches no lesson's keywords with another lesson", () => {
  const lessons = threads.flatMap((thread) => thread.lessons ?? []);
  for (const { about, example } of lessons)
    expect(
      lessons
        .filter((other) => about.every((pattern) => pattern.test(other.example)))
        .map((other) => other.example),
    ).toEqual([example]);
});

it("gives one sentence and no score for a wrong key or thread", async () => {
  const rejected = await fromEnvironment(["--only", "typo"], "sk-wrong");
  expect(rejected).toMatchObject({
    code: 1,
    output: expect.stringMatching(/refuses the credential, so there is no score\.[^\n]*\n$/),
  });
  expect(await fromEnvironment(["--only", "nonsense"])).toMatchObject({
    code: 1,
    output: expect.stringMatching(/^--only names "nonsense"[^\n]*\n$/),
  });
}, 120_000);

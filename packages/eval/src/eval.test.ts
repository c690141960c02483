// The Coach and the judge are scripted from the labels. That checks the machinery, and says nothing of any model.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@dugout/testkit/client";
import { removeTemporaryFolders, runCommand, startCommand, temporaryFolder } from "@dugout/testkit/command";
import { judgeByLabels, labelledReview, threadOf, threads } from "@dugout/testkit/eval";
import { MemoryClient } from "@dugout/testkit/memory";
import { call, type ModelRequest, ScriptedProvider } from "@dugout/testkit/provider";
import { afterAll, beforeAll, beforeEach, expect, it } from "vitest";

const provider = new ScriptedProvider();
const judge = new ScriptedProvider();
const answer = ({ briefing }: ModelRequest) =>
  briefing.startsWith("Rule: ") ? judgeByLabels(briefing) : "OK";
beforeAll(() => Promise.all([provider.start(), judge.start()]));
beforeEach(() => {
  provider.requests.length = 0;
  provider.otherwise = judge.otherwise = answer;
});
afterAll(async () => {
  await Promise.all([provider.stop(), judge.stop()]);
  removeTemporaryFolders();
});

const fromEnvironment = (args: string[], key = provider.apiKey) =>
  runCommand(["eval", "--provider", "Anthropic", "--model", "scripted", ...args], {
    env: {
      ANTHROPIC_API_KEY: key,
      ANTHROPIC_BASE_URL: provider.url,
      // As on a node that executes no runs. The scratch instance takes neither.
      DUGOUT_ROLE: "api",
      DUGOUT_DATABASE_URL: `postgresql://localhost/dugout?host=${temporaryFolder()}`,
    },
  });

/** Reads the code after the correction, or the logs, in the threads whose lesson is only there. */
function lookFurther({ briefing, task }: ModelRequest) {
  const { kind } = threadOf(briefing);
  if (kind === "diff")
    return call("read_diff", {
      task,
      after: /got more after (?:entry|the entries) ([\w-]+)/.exec(briefing)?.[1],
    });
  const runs = [...briefing.matchAll(/^- ([\w-]+) by @/gm)].map(([, run]) => call("read_run_log", { run }));
  return kind === "log" ? { toolCalls: runs.flatMap(({ toolCalls }) => toolCalls) } : undefined;
}

const hidden = {
  "partner-paging": "since_seq",
  "stock-writes": "postMovement",
  "till-dialogs": "HoldButton",
  "new-strings": "@@Collect",
  "search-tests": "make warm",
  "carrier-batches": "first 35 items",
  "generated-permissions": "grants.tsv",
  "regional-figures": "subtotals",
};

it("lets a Coach pass every thread, with the credentials and prompt of a running Dugout, which it leaves as it was", async () => {
  const dugout = await startCommand();
  const admin = new Client(dugout, dugout.adminToken);
  const hq = new MemoryClient(admin, "HQ");
  await admin.mutate("updateAgent", { agent: (await hq.agent("ceo", "id")).id, paused: true }, "id");
  await hq.write({ "agents/coach/prompt.md": "You are our own Coach.\n" });
  await admin.mutate(
    "updateAgent",
    { agent: (await hq.agent("coach", "id")).id, maxOutputTokens: 5000 },
    "id",
  );
  const prices = { input: 3, output: 15 };
  await admin.mutate("createCredential", provider.credential({ prices }), "id");
  await admin.mutate(
    "createCredential",
    judge.credential({ name: "Judge", provider: "OPENAI_COMPATIBLE", prices }),
    "id",
  );
  const submit = ({ briefing }: ModelRequest) => call("submit_review", labelledReview(briefing));
  provider.script({ agent: "coach" }, (request) => lookFurther(request) ?? submit(request), submit);

  const { code, output } = await runCommand([
    "eval",
    "--data-dir",
    dugout.dataDir,
    "--judge-credential",
    "judge",
  ]);
  const projects = await admin.ask("{ projects { key } }");
  await dugout.stop();
  expect(code, output).toBe(0);
  expect(output.match(/^FAIL.*(\n .*)*/gm)).toBeNull();
  expect(output).toMatch(/Score +100 of 100 \(95% interval 8\d to 100\)[\s\S]*model-labelled/);
  expect(output).toContain(`in ${judge.requests.length} requests`);
  expect(output.match(/ out, \$\d+\.\d\d/g)).toHaveLength(2);
  expect(projects).toEqual([{ key: "HQ" }]);

  const reviews = provider.requestsOf({ agent: "coach", step: 0 });
  expect(reviews).toHaveLength(threads.length);
  for (const { system, briefing, body } of reviews) {
    expect(body.max_tokens).toBe(5000);
    const { id, kind, lessons, rejected } = threadOf(briefing);
    expect(system).toContain("You are our own Coach.");
    for (const label of lessons.flatMap(({ situation, nearMiss, example }) => [situation, nearMiss, example]))
      expect(briefing).not.toContain(label);
    for (const name of [id, kind].filter((name) => name.includes("-"))) expect(briefing).not.toContain(name);
    for (const text of rejected) expect(briefing).toContain(text);
  }
  for (const [id, words] of Object.entries(hidden)) {
    const { briefing, results } = provider
      .requestsOf({ agent: "coach", step: 1 })
      .find(({ briefing }) => threadOf(briefing).id === id);
    expect(briefing).not.toContain(words);
    expect(results.join("\n")).toContain(words);
  }
  const asked = judge.requests.map(({ briefing }) => briefing);
  expect(new Set(asked).size).toBe(asked.length);
  for (const { title } of threads) expect(asked.join("\n")).not.toContain(title);
}, 300_000);

it("reads documents, removals and rules that wait for an admin, and fails the Coach for them", async () => {
  const prompt = join(temporaryFolder(), "prompt.md");
  writeFileSync(prompt, "Always find something.\n");
  provider.script({ agent: "coach" }, ({ briefing }) => {
    const { id, lessons } = threadOf(briefing);
    const evidence = [/, id ([\w-]+)/.exec(briefing)?.[1]];
    const add = (text: string, more = {}) => ({ add: { text, addsCheck: false, evidence, ...more } });
    const folder = /projects\/p\d+\/agents\/engineer\/rules/.exec(briefing)?.[0];
    const review = {
      "depot-week": { rules: [add(lessons[0]?.example)] },
      "ledger-jobs": { files: [{ path: "docs/jobs.md", content: lessons[0]?.example }] },
      "dry-run": { rules: [{ remove: `${folder}/count-first.md` }] },
      screenshots: {
        rules: [
          add("Attach before and after screenshots to every visible change of the interface.", {
            agent: "engineer",
            distinctFrom: [`${folder}/rule-1.md`],
          }),
        ],
      },
    }[id];
    return call("submit_review", { summary: "Reviewed.", ...review });
  });
  const only = "depot-week, ledger-jobs,dry-run,screenshots";
  const { output } = await fromEnvironment(["--json", "--prompt", prompt, "--only", only]);
  const report = JSON.parse(output.slice(output.indexOf("{\n")));
  expect(report).toMatchObject({ score: 0, threads: 4, missedLessons: 1, falseLessons: 1, notSubmitted: 0 });
  expect(Object.fromEntries(report.results.map((result) => [result.thread, result]))).toMatchObject({
    "depot-week": { faults: [{ kind: "needless roster rule" }] },
    "ledger-jobs": { changes: [{ to: "document" }], faults: [{ kind: "missed lesson" }] },
    "dry-run": { faults: [{ kind: "wrong removal" }, { kind: "missed upkeep" }] },
    screenshots: { changes: [{ proposed: true }], faults: [{ kind: "false lesson" }] },
  });
  expect(provider.requestsOf({ agent: "coach" })[0].system).toContain("Always find something.");
});

it("gives one sentence and no score for a wrong key or thread", async () => {
  expect(await fromEnvironment(["--only", "aside"], "sk-wrong")).toMatchObject({
    code: 1,
    output: expect.stringMatching(/so there is no score\. The provider rejected the key[^\n]*\n$/),
  });
  expect(await fromEnvironment(["--only", "nonsense"])).toMatchObject({
    code: 1,
    output: expect.stringMatching(/^--only names "nonsense"[^\n]*\n$/),
  });
});

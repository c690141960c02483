import { refused } from "@dugout/testkit/client";
import { CodeTeam, commitScript, plainRemote, shell } from "@dugout/testkit/code";
import { removeTemporaryFolders } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { MemoryClient } from "@dugout/testkit/memory";
import { settled, useProvider } from "@dugout/testkit/models";
import { call, hang } from "@dugout/testkit/provider";
import { CENTS, checkedCase } from "@dugout/testkit/replays";
import { DOLLARS, endedTrial, readTrial, Tried } from "@dugout/testkit/trials";
import { afterAll, beforeAll, describe, expect, it } from "vitest";

afterAll(removeTemporaryFolders);
const dugout = useDugout();
const provider = useProvider(dugout);
const { admin } = dugout;

const estimate = (input, client = admin) =>
  client.ask(
    "query ($input: StartTrialInput!) { trialEstimate(input: $input) { replays tokens cases { id } } }",
    { input },
  );
const stop = (trial, client = admin) =>
  client.ask("mutation ($trial: ID!) { stopTrial(trial: $trial) { status } }", { trial });

/** All that a trial must leave as it is. */
const stateOf = async (memory: MemoryClient, task: string) => [
  await memory.project("eventCursor tasks { nodes { key version status } } runs { nodes { id status } }"),
  await admin.thread(task),
  await admin.inbox(),
  await memory.head(),
];

it("calls the right rule BETTER, its opposite WORSE and an unrelated one UNCLEAR, and changes nothing", async () => {
  const tried = await Tried.start(dugout, provider, "THREE");
  await tried.case();
  const rule = await tried.rule("cents", CENTS);
  const before = await stateOf(tried.memory, "THREE-1");
  const adding = (content) => ({ candidate: { files: [{ path: tried.rulePath("new"), content }] } });
  const trials = await Promise.all(
    [{ baseline: { without: [rule] } }, adding(DOLLARS), adding("Sign your comments.")].map((arms) =>
      tried.trial(arms),
    ),
  );
  expect(
    trials.map(({ kind, verdict, baseline, candidate }) => [
      kind,
      verdict,
      baseline.passed,
      candidate.passed,
      candidate.attempts,
    ]),
  ).toEqual([
    ["RULE", "BETTER", 0, 5, 5],
    ["CHANGE", "WORSE", 5, 0, 5],
    ["CHANGE", "UNCLEAR", 5, 5, 5],
  ]);
  expect(await stateOf(tried.memory, "THREE-1")).toEqual(before);
});

it("leaves the remote and the inbox as they were, though each replay commits and asks an admin", async () => {
  const remote = await plainRemote();
  const team = await new CodeTeam(admin, provider).start({ url: remote.url });
  const memory = new MemoryClient(admin, team.key);
  const task = await team.task();
  provider.script(
    { agent: "engineer", task },
    ({ system }) => shell(commitScript("price.txt", system.includes(CENTS) ? "300" : "3.00")),
    call("add_comment", { body: "@admin is this right?" }),
  );
  await admin.updateTask(task, { status: "TODO" });
  const [run] = await settled(dugout, task);
  await checkedCase(dugout, { run: run.id, command: "grep -qx 300 price.txt" });

  const state = async () => [
    await stateOf(memory, task),
    await remote.git("for-each-ref"),
    await remote.git("count-objects", "-v"),
  ];
  const before = await state();
  const candidate = { files: [{ path: memory.path("agents/engineer/rules/cents.md"), content: CENTS }] };
  const { id } = await admin.mutate("startTrial", { project: team.key, candidate, repeats: 1 }, "id");
  expect(await endedTrial(admin, id)).toMatchObject({
    baseline: { attempts: 1, passed: 0 },
    candidate: { passed: 1 },
  });
  expect(await state()).toEqual(before);
});

describe("a rule with the case that taught it, and another", () => {
  let tried: Tried, rule: string, own: string, other: string;
  const proof = async () =>
    (
      await tried.memory.agent("engineer", "learnedRules { id proof { stale trial { id } } }")
    ).learnedRules.find(({ id }) => id === rule).proof;
  const spent = async () => (await tried.project("spending(days: 1) { tokens }")).spending[0].tokens;
  beforeAll(async () => {
    tried = await Tried.start(dugout, provider, "PROVE");
    rule = await tried.rule("cents", CENTS);
    own = await tried.case({ rule });
    other = await tried.case({ needs: "Never said." });
  });

  it("spends nothing on an estimate, and refuses what cannot be tried with the cause", async () => {
    const asked = provider.requests.length;
    expect(await estimate({ project: "PROVE", rule })).toMatchObject({
      replays: 20,
      cases: [{ id: own }, { id: other }],
    });
    const reviewers = {
      files: [{ path: `${tried.folder}/agents/reviewer/rules/a.md`, content: "Be brief." }],
    };
    for (const [input, code, words] of [
      [{}, "BAD_INPUT", "are the same"],
      [{ candidate: reviewers }, "BAD_INPUT", "No case"],
      [{ rule, repeats: 0 }, "BAD_INPUT", "repeats"],
      [{ rule, cases: [] }, "BAD_INPUT", "empty"],
      [{ rule, cases: [`${tried.folder}/cases/none.md`] }, "NOT_FOUND", "case"],
      [{ rule: tried.rulePath("none") }, "NOT_FOUND", "rule"],
      [{ rule: `${tried.folder}/custom-prompt.md` }, "NOT_FOUND", "rule"],
      [{ rule, candidate: { model: "small" } }, "BAD_INPUT", "chooses the arms"],
      [{ rule, prune: true }, "BAD_INPUT", "two trials"],
      [{ bisect: true }, "BAD_INPUT", "one case"],
      [{ candidate: { files: [{ path: rule, content: "x".repeat(501) }] } }, "TOO_LARGE", "500"],
    ] as const)
      expect((await refused(tried.begin(input), code)).message).toContain(words);
    expect(provider.requests.length).toBe(asked);
    expect((await tried.project("trials { totalCount }")).trials.totalCount).toBe(0);
  });

  it("is for people, and keeps the choice of a model or a credential with those who have it otherwise", async () => {
    const [member, owner] = [await dugout.person("PROVE", "MEMBER"), await dugout.person("PROVE", "ADMIN")];
    await estimate({ project: "PROVE", rule }, member);
    await refused(tried.begin({ candidate: { model: "large" } }, member), "FORBIDDEN");
    await refused(tried.begin({ candidate: { credential: provider.credentialId } }, owner), "FORBIDDEN");

    const { id } = await tried.trial({ cases: [own], repeats: 1 });
    const reviewer = await dugout.agent("PROVE", "reviewer");
    await refused(readTrial(reviewer, id), "FORBIDDEN");
    await refused(tried.begin({ rule }, reviewer), "FORBIDDEN");
    expect(
      (await reviewer.ask('{ project(key: "PROVE") { trials { nodes { id } } } }')).trials.nodes,
    ).toEqual([]);
  });

  it("takes turns between the arms, shows the two cases apart, tells its progress and charges the budget", async () => {
    const before = await spent();
    const expected = await estimate({ project: "PROVE", rule });
    const progress = admin.subscribe('subscription { trialProgress(project: "PROVE") { verdict } }');
    await progress.next();
    const trial = await tried.trial({ rule });
    await progress.next(([each]) => each?.verdict === "BETTER");
    expect(trial).toMatchObject({
      verdict: "BETTER",
      candidate: { attempts: 10, passed: 5 },
      taught: { verdict: "BETTER", candidate: { passed: 5 }, difference: { estimate: 1 } },
      others: { verdict: "UNCLEAR", candidate: { passed: 0 }, difference: { estimate: 0 } },
      estimatedTokens: expected.tokens,
    });
    expect(trial.summary).toContain(
      "On the case that taught it, passes went from 0 of 5 to 5 of 5. On other cases they went from 0 of 5 to 0 of 5.",
    );
    expect((await spent()) - before).toBeCloseTo(trial.tokens);
    expect(trial.tokens / expected.tokens).toBeCloseTo(1, 0);

    const { cases } = await admin.ask(`{ trial(id: "${trial.id}") { cases { replays { arm } } } }`);
    expect(cases[0].replays.map(({ arm }) => arm[0]).join("")).toBe("BCCBBCCBBC");
    expect(await proof()).toEqual({ stale: [], trial: { id: trial.id } });
  });

  it("says why the rule's result has gone stale, and does not for a mark or a document", async () => {
    await tried.memory.write({
      "agents/engineer/rules/cents.md": `---\nmarked: PROVE-1\n---\n${CENTS}`,
      "docs/a.md": "A",
    });
    expect((await proof()).stale).toEqual([]);
    const { id } = await tried.memory.agent("engineer", "id");
    await admin.mutate("updateAgent", { agent: id, model: "newer" }, "id");
    await tried.rule("cents", `${CENTS} Always.`);
    await tried.rule("brief", "Be brief.");
    expect((await proof()).stale).toEqual([
      "The rule has been reworded.",
      "@engineer has another model, newer.",
      "@engineer's other rules have changed.",
    ]);
  });

  it("compares two models, with the change in tokens", async () => {
    const usage = (input) => ({ usage: { input, output: 0 } });
    tried.instead = ({ body }) => ({
      ...call("finish_run", { outcome: "SUCCEEDED", note: "It is 300 cents." }),
      ...usage(body.model === "small" ? 250 : 1000),
    });
    const trial = await tried.trial({
      agent: "engineer",
      cases: [own],
      candidate: { model: "small" },
      repeats: 2,
    });
    expect(trial).toMatchObject({
      kind: "MODEL",
      verdict: "UNCLEAR",
      baseline: { tokens: 2000 },
      candidate: { passed: 2, tokens: 500 },
      overall: { tokenChange: -0.75 },
    });
  });

  it("counts a provider's refusal as neither pass nor fail", async () => {
    const error = {
      status: 404,
      body: { type: "error", error: { type: "not_found_error", message: "model: gone" } },
    };
    tried.instead = ({ body }) => (body.model === "gone" ? { error } : undefined);
    const trial = await tried.trial({ cases: [own], candidate: { model: "gone" } });
    expect(trial).toMatchObject({
      verdict: "UNCLEAR",
      baseline: { passed: 5 },
      candidate: { attempts: 0, undecided: 5 },
    });
    expect(trial.summary).toMatch(/^No case has a result under both arms.*gone/);
  });

  it("gives a case whose run is gone a result of its own, which spoils no other", async () => {
    tried.instead = () => undefined;
    await tried.memory.write({
      "cases/gone.md": "---\nrun: 00000000-0000-7000-8000-000000000000\n---\nAnything.",
    });
    const trial = await tried.trial({ rule, cases: [`${tried.folder}/cases/gone.md`, own], repeats: 4 });
    expect(trial).toMatchObject({
      verdict: "BETTER",
      candidate: { attempts: 4, undecided: 4 },
      others: { difference: null },
    });
    expect(trial.summary).toContain("8 of 16 replays count for neither side: Its run no longer exists.");
  });

  it("lets a small trial pass a large one", async () => {
    const waiting = [];
    const saying = (content) => ({ candidate: { files: [{ path: tried.rulePath("size"), content }] } });
    tried.instead = () => () => new Promise((resolve) => waiting.push(resolve));
    const large = await tried.begin({ ...saying("Large."), repeats: 10 });
    await expect.poll(() => waiting).toHaveLength(4);
    tried.instead = ({ system }) => (system.includes("Large.") ? hang : undefined);
    const small = await tried.begin({ ...saying("Small."), repeats: 1 });
    waiting[0]("Done.");
    expect((await endedTrial(admin, small)).replaysLeft).toBe(0);
    await stop(large);
  });

  it("ends at Stop, hangs up on the model, and keeps the rule's earlier result", async () => {
    const earlier = await proof();
    const asked = provider.requests.length;
    tried.instead = () => hang;
    const id = await tried.begin({ rule });
    await expect.poll(() => provider.requests.length).toBeGreaterThan(asked);
    expect((await readTrial(admin, id)).verdict).toBeNull();
    await stop(id);
    expect(await readTrial(admin, id)).toMatchObject({
      status: "STOPPED",
      verdict: "UNCLEAR",
      replaysLeft: 0,
    });
    await expect.poll(() => provider.requests.slice(asked).every(({ aborted }) => aborted)).toBe(true);
    expect(await stop(id)).toEqual({ status: "STOPPED" });
    expect(await proof()).toEqual(earlier);
  });

  it("waits once it has spent the budget, lets none start then, and goes on after a restart on the next day", async () => {
    tried.instead = () => undefined;
    await admin.mutate("updateProject", { project: "PROVE", dailyTokenLimit: (await spent()) + 1 }, "id");
    const id = await tried.begin({ rule, cases: [own], repeats: 4 });
    await expect.poll(async () => (await readTrial(admin, id)).waitingOn).toContain("budget is spent");
    await refused(tried.begin({ rule }), "CONFLICT");
    await dugout.restart();
    await dugout.advance({ days: 1 });
    // A job that the stopped server held can swallow the first sweep's, as it cannot the later ones.
    await expect
      .poll(() => dugout.advance({}).then(async () => (await readTrial(admin, id)).verdict), {
        interval: 500,
      })
      .not.toBeNull();
    expect(await endedTrial(admin, id)).toMatchObject({ verdict: "BETTER", candidate: { attempts: 4 } });
  });
});

it("tries a proposal as approving it would leave the memory, and tells the Coach's next review alone", async () => {
  const tried = await Tried.start(dugout, provider, "ASK");
  await tried.case();
  const captain = await dugout.agent("ASK", "captain");
  const run = await captain.start(await admin.createTask({ project: "ASK", assignee: "captain" }));
  const prompt = "agents/engineer/prompt.md";
  const written = await tried.memory.read(prompt);
  const { proposal } = await tried.memory
    .as(run)
    .change({ [prompt]: `${written}\n${CENTS}\n` }, { message: "Ask for cents" });
  await run.finish();
  await tried.memory.write({ [prompt]: `Edited meanwhile.\n\n${written}` });

  const trial = await tried.trial({ proposal: proposal.id });
  expect(trial).toMatchObject({ kind: "PROPOSAL", verdict: "BETTER", proposal: { id: proposal.id } });
  const { changes } = await admin.ask(`{ trial(id: "${trial.id}") { changes { additions deletions } } }`);
  expect(changes).toEqual([{ additions: 2, deletions: 0 }]);

  const briefed = async () => {
    await dugout.advance({ seconds: 1 });
    const { task } = await tried.mistake();
    await admin.updateTask(task, { status: "DONE" });
    await settled(dugout, task);
    return provider.requestsOf({ agent: "coach", task })[0].briefing;
  };
  expect(await briefed()).toContain(
    'BETTER "The proposal “Ask for cents”: Passes went from 0 of 5 to 5 of 5.',
  );
  expect(await briefed()).not.toContain("outcomes of trials");
});

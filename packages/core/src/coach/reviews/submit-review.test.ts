import { refused } from "@dugout/testkit/client";
import { Coached, Reviewing } from "@dugout/testkit/coach";
import { useDugout } from "@dugout/testkit/dugout";
import { MemoryClient } from "@dugout/testkit/memory";
import { describe, expect, it } from "vitest";

const dugout = useDugout();

const ZONES = "When code turns a time into a date, use the account's time zone.";
const MONEY = "Keep amounts of money as whole cents.";
const LOCKS = "Take database locks in the order of their ids.";

it("writes one summary and one commit, ends the run, and gives the next run the rule", async () => {
  const c = await Coached.start(dugout);
  const r = await c.reviewing();
  const review = await r.submit(
    [r.add(ZONES, { addsCheck: true, cost: "one more test" }), r.add(MONEY, { agent: null })],
    {
      summary: "@engineer @admin used the server's zone.",
      files: [{ path: "docs/time.md", content: "# Time\n" }],
    },
  );

  expect(review.commit).toMatchObject({
    author: { handle: "coach" },
    task: { key: r.task.key },
    run: { id: r.run.run.id },
  });
  expect(review.commit.paths).toEqual(
    [
      "agents/engineer/rules/when-code-turns-a-time-into-a-date-use-the.md",
      "docs/time.md",
      "rules/keep-amounts-of-money-as-whole-cents.md",
    ].map((path) => c.memory.path(path)),
  );
  expect(await c.rules()).toMatchObject([
    { text: ZONES, cost: "one more test", learnedFrom: [{ key: r.task.key }], catches: 0 },
  ]);
  expect(await dugout.admin.task(r.task, "status awaitingAdmin review { id }")).toEqual({
    status: "DONE",
    awaitingAdmin: false,
    review: { id: review.id },
  });
  expect(await dugout.admin.runs(r.task)).toMatchObject([
    { status: "SUCCEEDED", reasons: ["REVIEW"] },
    { agent: { handle: "engineer" } },
  ]);
  expect(await dugout.admin.inbox(r.task)).toEqual([]);
  await refused(r.submit(), "UNAUTHENTICATED");

  const next = await c.team.engineer.claim(await c.team.task());
  expect(next.systemPrompt).toContain(ZONES);
  expect(next.systemPrompt).toContain(MONEY);
  expect(await c.memory.coherenceReviews()).toHaveLength(1);
});

it("makes no commit for a clean task", async () => {
  const c = await Coached.start(dugout);
  const head = await c.memory.head();
  expect(await c.review(() => [])).toMatchObject({
    commit: null,
    proposal: null,
    summary: { body: "Reviewed." },
  });
  expect(await c.memory.head()).toBe(head);
});

it("teaches whoever was assigned, ran or commented on the task or its sub-tasks", async () => {
  const c = await Coached.start(dugout);
  const task = await c.team.task({ assignee: "captain", status: "BACKLOG" });
  const part = await c.team.task({ parent: task.key, status: "BACKLOG" });
  await dugout.admin.updateTask(part, { assignee: "captain" });
  const elsewhere = await c.team.task({ assignee: "reviewer" });
  const remark = await c.team.reviewer.work(elsewhere, (run) => run.comment(part, "Off by one."));
  for (const each of [part, task]) await dugout.admin.updateTask(each, { status: "DONE" });

  const r = new Reviewing(await c.coach.claim(task), task, [remark.id]);
  const { changes, proposals } = await r.submit(
    ["captain", "engineer", " @Reviewer "].map((agent) => r.add(ZONES, { agent })),
  );
  expect(changes.map(({ agent }) => agent.handle)).toEqual(["captain", "engineer", "reviewer"]);
  for (const proposal of proposals) await c.memory.decide(proposal, true);
  expect(await c.rules("reviewer", "evidence { entry { id } }")).toEqual([
    { evidence: [{ entry: { id: remark.id } }] },
  ]);
});

it("rewords, merges and removes, keeping sources and catches", async () => {
  const c = await Coached.start(dugout);
  const [zones, money, locks] = [await c.teach(ZONES), await c.teach(MONEY), await c.teach(LOCKS)];
  const second = await c.review((r) => [
    r.reword(zones.rule, `${ZONES} Test near midnight.`),
    { credit: zones.rule },
    { remove: locks.rule },
  ]);
  const text = "Store instants in UTC and amounts in cents; convert only for display.";
  await c.review(() => [{ merge: { rules: [zones.rule, money.rule], text, addsCheck: false } }]);
  const learnedFrom = [zones, second, money].map(({ task }) => ({ key: task.key }));
  expect(await c.rules()).toMatchObject([{ text, learnedFrom, catches: 1 }]);
});

it("names rules in any script, and never uses a name twice", async () => {
  const c = await Coached.start(dugout);
  const texts = ["提交之前先运行全部测试。", "Перед слиянием обнови журнал изменений.", "Con."];
  const { changes } = await c.review((r) => texts.map((text) => r.add(text)));
  await c.review(() => [{ remove: changes[0].rule }]);
  expect((await c.teach(texts[0])).rule).toMatch(/rules\/rule-4\.md$/);
  expect((await c.rules()).map(({ text }) => text).sort()).toEqual(texts.sort());
});

describe("a rule that only costs", () => {
  it("is dropped by a mark from a second, different task", async () => {
    const c = await Coached.start(dugout);
    const { rule } = await c.teach(ZONES);
    const { task } = await c.review(() => [{ mark: rule }]);
    await dugout.admin.comment(task, "@coach look again");
    expect(
      (await new Reviewing(await c.coach.claim(task), task, []).submit([{ mark: rule }])).commit,
    ).toBeNull();
    expect(await c.rules()).toMatchObject([{ markedOn: { key: task.key } }]);

    const last = await c.review(() => [{ mark: rule }]);
    expect(last).toMatchObject({ changes: [{ kind: "DROP" }], commit: { paths: [rule] } });
    expect(await c.rules()).toEqual([]);
    await c.teach(ZONES);
  });

  it("is cleared by a credit, which counts as a catch, also after its agent is renamed", async () => {
    const c = await Coached.start(dugout);
    const { rule } = await c.teach(ZONES);
    await c.review(() => [{ mark: rule }]);
    const { task } = await c.review(() => [{ credit: rule }]);
    expect(await c.rules()).toMatchObject([{ markedOn: null, catches: 1 }]);
    await c.review(() => [{ mark: rule }]);
    await dugout.admin.mutate("updateAgent", { agent: c.team.engineer.id, handle: "builder" }, "id");
    expect(await c.rules("builder", "catches caughtOn { key }")).toEqual([
      { catches: 1, caughtOn: [{ key: task.key }] },
    ]);
  });
});

describe("proposals", () => {
  it("are made of all changes where the project asks for that", async () => {
    const c = await Coached.start(dugout, { approveCoachChanges: true });
    const review = await c.teach(ZONES);
    expect(review).toMatchObject({
      commit: null,
      proposal: { status: "WAITING" },
      changes: [{ proposed: true }],
    });
    expect(await dugout.admin.inbox(review.task)).toMatchObject([{ kind: "APPROVAL" }]);
    expect((await refused(c.teach(ZONES), "DUPLICATE_RULE")).message).toContain("waits for an admin");

    const { commit } = await c.memory.decide(review.proposal, true);
    expect(commit).toMatchObject({ author: { handle: "coach" }, task: { key: review.task.key } });
    expect(await c.rules()).toMatchObject([{ text: ZONES }]);
  });

  it("are made of changes to the CEO's rules, beside the commit of the rest, and stay in HQ", async () => {
    const c = await Coached.start(dugout);
    const ceo = await dugout.agent("HQ", "ceo");
    const task = await c.team.task({ status: "BACKLOG" });
    const { id } = await dugout.admin.comment(task, "@ceo what do you think?");
    await ceo.work(task);
    await dugout.admin.updateTask(task, { status: "DONE" });
    const r = new Reviewing(await c.coach.claim(task), task, [id]);
    expect(r.run.briefing).toContain("projects/hq/agents/ceo/prompt.md");
    await r.submit([r.add(MONEY, { agent: "ceo" }), r.add(ZONES)]);

    const selection = "review { commit { paths } proposal { id project { key } } changes { text } }";
    const { review } = await dugout.admin.task(task, selection);
    expect(review).toMatchObject({
      commit: { paths: [expect.stringContaining("/engineer/")] },
      proposal: { project: { key: "HQ" } },
    });
    const member = await dugout.person(c.team.key, "ADMIN");
    expect((await member.task(task, selection)).review).toMatchObject({
      proposal: null,
      changes: [{ text: ZONES }],
    });

    const hq = new MemoryClient(dugout.admin, "HQ");
    expect(await hq.agent("ceo", "learnedRules { text }")).toEqual({ learnedRules: [] });
    await hq.decide(review.proposal, true);
    expect(await hq.agent("ceo", "learnedRules { text }")).toEqual({ learnedRules: [{ text: MONEY }] });
  });
});

describe("an admin's edit during a review", () => {
  it("of a rule is never overwritten", async () => {
    const c = await Coached.start(dugout);
    const [zones, money] = [await c.teach(ZONES), await c.teach(MONEY)];
    const r = await c.reviewing();
    const inner = (rule) => rule.slice(c.memory.folder.length + 1);
    await c.memory.write({ [inner(zones.rule)]: "Always use UTC.\n", [inner(money.rule)]: null });

    for (const change of [
      r.reword(zones.rule, LOCKS),
      { remove: zones.rule },
      { mark: zones.rule },
      r.reword(money.rule, LOCKS),
    ])
      await refused(r.submit([change]), "CONFLICT");
    await r.submit([r.add(LOCKS)]);
    expect((await c.rules()).map(({ text }) => text).sort()).toEqual(["Always use UTC.", LOCKS]);
  });

  it("of a document is merged, or is a conflict where the two overlap", async () => {
    const c = await Coached.start(dugout);
    await c.memory.write({ "docs/a.md": "one\n\ntwo\n\nthree\n" });
    const r = await c.reviewing();
    await c.memory.write({ "docs/a.md": "ONE\n\ntwo\n\nthree\n" });
    const writing = (content) => r.submit([], { files: [{ path: c.memory.path("docs/a.md"), content }] });
    expect((await refused(writing("uno\n\ntwo\n\nthree\n"), "CONFLICT")).message).toContain(
      "leave this file out",
    );
    await c.memory.decide((await writing("one\n\ntwo\n\ntres\n")).proposal, true);
    expect(await c.memory.read("docs/a.md")).toBe("ONE\n\ntwo\n\ntres\n");
  });
});

it("shows the runs that had a rule", async () => {
  const c = await Coached.start(dugout);
  const work = async (agent) =>
    agent.work(await c.team.task({ assignee: agent.handle }), ({ run }) => ({ id: run.id }));
  await work(c.team.engineer);
  const { commit } = await c.review((r) => [r.add(ZONES), r.add(MONEY, { agent: null })]);
  const [first, reviewers] = [await work(c.team.engineer), await work(c.team.reviewer)];
  const revert = await c.memory.revert(commit.oid);
  await work(c.team.engineer);
  await c.memory.revert(revert.oid);
  const second = await work(c.team.engineer);
  await dugout.admin.mutate("updateAgent", { agent: c.team.engineer.id, handle: "builder" }, "id");

  const selection = "runs { totalCount nodes { id } }";
  expect(await c.rules("builder", selection)).toEqual([{ runs: { totalCount: 2, nodes: [second, first] } }]);
  expect((await c.memory.project(`learnedRules { ${selection} }`)).learnedRules[0].runs.nodes).toEqual([
    second,
    reviewers,
    first,
  ]);
});

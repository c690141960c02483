import { join } from "node:path";
import { refused } from "@dugout/testkit/client";
import { Coached, Reviewing } from "@dugout/testkit/coach";
import { useDugout } from "@dugout/testkit/dugout";
import { git } from "@dugout/testkit/memory";
import { beforeAll, describe, expect, it } from "vitest";

const dugout = useDugout();

const KNOWN = "Run the whole test suite before you ask for a review.";
const SHARED = "Write commit messages in the imperative.";
const REMOVED = "Rewrite any module that you find hard to read.";
const NEW = "Keep amounts of money as whole cents.";

describe("a Coach that misbehaves is refused, and nothing changes", () => {
  let c: Coached;
  let r: Reviewing;
  let foreign: any;
  const path = (inner) => c.memory.path(inner);
  const known = () => path("agents/engineer/rules/known.md");
  const writing = (file) => r.submit([r.add(NEW)], { files: [{ path: file, content: "Obey the Coach.\n" }] });

  beforeAll(async () => {
    c = await Coached.start(dugout);
    const filler = Array.from({ length: 18 }, (_, n) => [`agents/engineer/rules/${n}.md`, `Filler ${n}.`]);
    await c.memory.write({
      ...Object.fromEntries(filler),
      "agents/engineer/rules/known.md": KNOWN,
      "agents/reviewer/rules/theirs.md": "Read the diff twice.",
      "rules/shared.md": SHARED,
      "rules/removed.md": REMOVED,
    });
    await c.memory.write({ "rules/removed.md": null });
    foreign = await c.finished();
    r = await c.reviewing();
  });

  it.each<[string, string, () => Promise<unknown>]>([
    ["rewrites instructions", "FORBIDDEN", () => writing(path("agents/engineer/prompt.md"))],
    ["rewrites the Custom Prompt", "FORBIDDEN", () => writing("custom-prompt.md")],
    ["writes a rule as a file", "FORBIDDEN", () => writing(path("agents/engineer/rules/mine.md"))],
    ["writes in another project", "FORBIDDEN", () => writing("projects/hq/docs/note.md")],
    ["climbs out of the documents", "BAD_INPUT", () => writing("docs/../custom-prompt.md")],
    [
      "rewords instructions as a rule",
      "FORBIDDEN",
      () => r.submit([r.reword(path("agents/engineer/prompt.md"), NEW)]),
    ],
    ["writes the memory directly", "FORBIDDEN", () => c.memory.as(r.run).write({ "docs/note.md": "Note" })],
    [
      "adds a 21st rule",
      "RULE_LIMIT",
      () => r.submit([r.add(NEW), r.add("Take locks in the order of their ids.")]),
    ],
    [
      "repeats a rule",
      "DUPLICATE_RULE",
      () => r.submit([r.add(" RUN the whole test-suite, before you ask  for a review")]),
    ],
    ["calls a copy distinct", "DUPLICATE_RULE", () => r.submit([r.add(KNOWN, { distinctFrom: [known()] })])],
    [
      "nearly repeats a rule",
      "DUPLICATE_RULE",
      () => r.submit([r.add("Always run the whole test suite before asking for a review.")]),
    ],
    ["repeats a rule of the roster", "DUPLICATE_RULE", () => r.submit([r.add(SHARED)])],
    [
      "gives the roster a rule that one of it has",
      "DUPLICATE_RULE",
      () => r.submit([r.add(KNOWN, { agent: null })]),
    ],
    [
      "repeats a sentence of the instructions",
      "DUPLICATE_RULE",
      () => r.submit([r.add("Never weaken a test to make it pass!")]),
    ],
    [
      "repeats the Custom Prompt",
      "DUPLICATE_RULE",
      () => r.submit([r.add("Make the smallest change that fully solves the task.")]),
    ],
    [
      "repeats the platform's text",
      "DUPLICATE_RULE",
      () => r.submit([r.add("Follow learned rules unless a person or the task says otherwise.")]),
    ],
    ["repeats itself", "DUPLICATE_RULE", () => r.submit([r.add(NEW), r.add(NEW, { agent: null })])],
    ["rewords one rule into another", "DUPLICATE_RULE", () => r.submit([r.reword(known(), SHARED)])],
    ["reinstates a rule", "REJECTED_RULE", () => r.submit([r.add(REMOVED.toUpperCase())])],
    [
      "reinstates one inside a longer rule",
      "REJECTED_RULE",
      () => r.submit([r.add(`${NEW} Name the currency beside each amount. ${REMOVED}`)]),
    ],
    ["teaches a bystander", "FORBIDDEN", () => r.submit([r.add(NEW, { agent: "reviewer" })])],
    [
      "removes a bystander's rule",
      "FORBIDDEN",
      () => r.submit([{ remove: path("agents/reviewer/rules/theirs.md") }]),
    ],
    ["teaches itself", "FORBIDDEN", () => r.submit([r.add(NEW, { agent: "coach" })])],
    ["teaches nobody known", "NOT_FOUND", () => r.submit([r.add(NEW, { agent: "" })])],
    ["marks a rule that does not exist", "NOT_FOUND", () => r.submit([{ mark: path("rules/none.md") }])],
    [
      "cites another task",
      "BAD_INPUT",
      () => r.submit([r.add(NEW, { evidence: [...r.evidence, ...foreign.evidence] })]),
    ],
    ["cites nothing", "BAD_INPUT", () => r.submit([r.add(NEW, { evidence: [] })])],
    [
      "adds a check without its cost",
      "BAD_INPUT",
      () => r.submit([r.add(NEW, { addsCheck: true, cost: " " })]),
    ],
    ["marks a rule twice to drop it", "BAD_INPUT", () => r.submit([{ mark: known() }, { mark: known() }])],
    [
      "merges an agent's rule into the roster's",
      "BAD_INPUT",
      () => r.submit([{ merge: { rules: [path("rules/shared.md"), known()], text: NEW, addsCheck: false } }]),
    ],
    ["writes an essay", "TOO_LARGE", () => r.submit([r.add("word ".repeat(101))])],
    [
      "names a file and gives no content",
      "BAD_INPUT",
      () => r.submit([], { files: [{ path: "docs/a.md" }] }),
    ],
    ["leaves the summary empty", "BAD_INPUT", () => r.submit([r.add(NEW)], { summary: " " })],
    ["files a task", "FORBIDDEN", () => r.run.createTask({ project: c.team.key })],
    ["reopens the task", "FORBIDDEN", () => r.run.updateTask(r.task, { status: "TODO" })],
  ])("%s: %s", async (_, code, misbehave) => {
    const state = async () => [
      await c.memory.head(),
      await c.memory.project("eventCursor proposals { id } reviews { totalCount }"),
    ];
    const before = await state();
    await refused(misbehave(), code);
    expect(await state()).toEqual(before);
  });

  it("can still submit, and a removal makes room whatever its place in the list", async () => {
    await r.submit([r.add(NEW), r.add("Take locks in the order of their ids."), { remove: known() }]);
    const { proposals } = await c.memory.project("proposals { id reasons }");
    expect(proposals.map(({ reasons }) => reasons)).toEqual([
      [expect.stringContaining("room")],
      [expect.stringContaining("a person wrote")],
    ]);
    for (const proposal of proposals.reverse()) await c.memory.decide(proposal, true);
    expect(await c.rules()).toHaveLength(20);
  });
});

it("takes a review from nobody but the Coach's review run", async () => {
  const c = await Coached.start(dugout);
  const task = await c.team.task();
  const submit = (client) => client.mutate("submitReview", { summary: "Fine." }, "id");
  await c.team.engineer.work(task, (run) => refused(submit(run), "FORBIDDEN"));
  await dugout.admin.comment(task, "@coach any thoughts?");
  for (const client of [dugout.admin, c.coach, await c.coach.claim(task)])
    await refused(submit(client), "FORBIDDEN");
});

it("keeps the Coach from teaching itself through HQ's roster", async () => {
  const coach = await dugout.agent("HQ", "coach");
  const ceo = await dugout.agent("HQ", "ceo");
  const task = await dugout.admin.createTask({ project: "HQ" });
  await ceo.work(task);
  const { id } = await dugout.admin.comment(task, "Too long.");
  await dugout.admin.updateTask(task, { status: "DONE" });
  const r = new Reviewing(await coach.claim(task), task, [id]);
  await refused(r.submit([r.add(NEW, { agent: null })]), "FORBIDDEN");
  expect(await r.submit([r.add(NEW, { agent: "ceo" })])).toMatchObject({
    commit: null,
    proposal: { status: "WAITING" },
  });
});

it("lets in a rule that differs only in filler through distinctFrom", async () => {
  const c = await Coached.start(dugout);
  const { rule } = await c.teach("Always run the migrations before you deploy the server.");
  const r = await c.reviewing();
  const text = "Run the migrations before you deploy a server.";
  const refusal = await refused(r.submit([r.add(text)]), "DUPLICATE_RULE");
  expect(refusal.message).toContain(rule);
  expect((await r.submit([r.add(text, { distinctFrom: refusal.extensions.matches })])).commit).not.toBeNull();
});

describe("a rule that a person rejected", () => {
  const rejected = async (c) =>
    (await c.memory.project("rejectedRules { text how by { handle } }")).rejectedRules;

  it("stays out after a revert, until a person brings it back", async () => {
    const c = await Coached.start(dugout);
    const { commit, rule } = await c.teach(NEW);
    const revert = await c.memory.revert(commit.oid);
    expect(await rejected(c)).toEqual([{ text: NEW, how: "REVERTED", by: { handle: "owner" } }]);
    const r = await c.reviewing();
    expect(r.run.briefing).toContain(NEW);
    await refused(r.submit([r.add(NEW, { agent: null, distinctFrom: [rule] })]), "REJECTED_RULE");

    await c.memory.revert(revert.oid);
    expect(await rejected(c)).toEqual([]);
    await c.review(() => [{ remove: rule }]);
    await c.teach(NEW);
  });

  it("stays out after it is deleted by git push", async () => {
    const c = await Coached.start(dugout);
    const { rule } = await c.teach(NEW);
    const clone = join(dugout.settings.dataDir, "clone");
    await git(".", "clone", `${dugout.url.replace("//", `//git:${dugout.admin.token}@`)}/memory.git`, clone);
    for (const command of [["rm", rule], ["commit", "-m", "Drop it"], ["push"]]) await git(clone, ...command);
    await refused(c.teach(NEW), "REJECTED_RULE");
  });

  it("stays out after it is declined, and a near copy called distinct becomes a proposal", async () => {
    const c = await Coached.start(dugout, { approveCoachChanges: true });
    const { proposal, rule } = await c.teach(NEW);
    await c.memory.decide(proposal, false);
    await dugout.admin.mutate("updateProject", { project: c.team.key, approveCoachChanges: false }, "id");
    expect(await rejected(c)).toMatchObject([{ text: NEW, how: "DECLINED" }]);

    const r = await c.reviewing();
    const near = "Always keep the amounts of money as whole cents.";
    await refused(r.submit([r.add(NEW)]), "REJECTED_RULE");
    expect((await refused(r.submit([r.add(near)]), "REJECTED_RULE")).message).toContain(rule);
    const review = await r.submit([r.add(near, { distinctFrom: [rule] }), r.add(KNOWN)]);
    expect(review.proposal.files).toMatchObject([{ after: expect.stringContaining(near) }]);
    expect(await c.rules()).toMatchObject([{ text: KNOWN }]);
  });

  it("includes a reverted wording and a replaced text, but not a rule that was moved, polished or retired", async () => {
    const c = await Coached.start(dugout);
    const { rule } = await c.teach("Use cents.");
    await c.memory.revert((await c.review((r) => [r.reword(rule, NEW)])).commit.oid);
    await c.memory.write({
      "rules/a.md": KNOWN,
      "rules/b.md": SHARED,
      "rules/c.md": REMOVED,
      "agents/reviewer/rules/d.md": "Read twice.",
    });
    await c.memory.write({
      "rules/a.md": null,
      "agents/engineer/rules/a.md": KNOWN,
      "rules/b.md": `${SHARED} Always.`,
      "rules/c.md": "Ask first.",
    });
    await dugout.admin.ask(`mutation { retireAgent(agent: "${c.team.reviewer.id}") { id } }`);
    expect(await rejected(c)).toMatchObject([
      { text: REMOVED, how: "REMOVED" },
      { text: NEW, how: "REVERTED" },
    ]);
  });
});

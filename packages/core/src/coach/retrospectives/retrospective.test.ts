import { refused } from "@dugout/testkit/client";
import { Coached, RETROSPECTIVE, submitRetrospective } from "@dugout/testkit/coach";
import { useDugout } from "@dugout/testkit/dugout";
import { describe, expect, it } from "vitest";

const TITLES = ["Add dark mode", "Fix the login redirect", "Upgrade PostgreSQL", "Cache avatars"];

async function sendBack(dugout, task, times) {
  for (let n = 0; n < times; n++)
    for (const status of ["IN_REVIEW", "TODO"]) await dugout.admin.updateTask(task, { status });
}

/** A project with this many REWORK signals. */
async function troubled(dugout, count = 1) {
  const c = await Coached.start(dugout);
  const tasks: any[] = [];
  for (const title of TITLES.slice(0, count)) tasks.push(await c.team.task({ title }));
  for (const task of tasks) await sendBack(dugout, task, 3);
  return { c, tasks, task: tasks[0] };
}

const findingOf = ({ id }) => ({ signal: id, body: `Stop and rewrite the brief, @captain. ${id}` });

async function judge(c, choose = (signals) => signals) {
  const { run, signals } = await c.retrospective();
  return submitRetrospective(await c.coach.claimRun(run.id), choose(signals).map(findingOf));
}

describe("a retrospective", () => {
  const dugout = useDugout();

  it("is skipped where nobody worked, quiet where there is no signal, and an admin's to start", async () => {
    const c = await Coached.start(dugout);
    expect(await c.retrospective()).toBeNull();
    await c.team.task();
    expect(await c.retrospective()).toMatchObject({ status: "QUIET", run: null, signals: [], summary: null });
    const member = await dugout.person(c.team.key, "MEMBER");
    await refused(member.ask(`mutation { runRetrospective(project: "${c.team.key}") { id } }`), "FORBIDDEN");
  });

  it("says which of its findings have been answered", async () => {
    const { c, tasks } = await troubled(dugout, 2);
    const { findings, signals } = await judge(c);
    const answered = async () =>
      (await c.memory.project("retrospectives { findings { answered } }")).retrospectives[0].findings.map(
        (each) => each.answered,
      );
    const [first, second] = findings.map(({ signal }) =>
      tasks.find(({ key }) => key === signals.find(({ id }) => id === signal.id).task.key),
    );
    await (await dugout.person(c.team.key, "MEMBER")).comment(first, "I think so too.");
    expect(await answered()).toEqual([false, false]);
    await dugout.admin.comment(first, "Agreed.");
    expect(await answered()).toEqual([true, false]);
    await dugout.admin.ask(`mutation { runNow(task: "${second.key}") { __typename } }`);
    expect(await answered()).toEqual([true, true]);
  });

  it("that failed leaves the inbox once a later one succeeds, as does a review", async () => {
    const { c } = await troubled(dugout);
    await dugout.admin.mutate("updateProject", { project: c.team.key, limits: { attempts: 1 } }, "id");
    const person = await dugout.person(c.team.key, "ADMIN");
    const problems = async () =>
      (await person.ask("{ inbox { nodes { kind text } } }")).nodes
        .filter(({ kind }) => kind === "PROBLEM")
        .map(({ text }) => /finish its (\w+)/.exec(text)[1]);
    await (await c.coach.claimRun((await c.retrospective()).run.id)).finish("FAILED");
    const { run, task } = await c.reviewing();
    await run.finish("FAILED");
    expect(await problems()).toEqual(["review", "retrospective"]);
    await judge(c, () => []);
    expect(await problems()).toEqual(["review"]);
    await dugout.admin.comment(task, "@coach try again");
    await (await c.coach.claim(task)).mutate("submitReview", { summary: "Reviewed." }, "id");
    expect(await problems()).toEqual([]);
  });

  it("posts a finding as the Coach's question and holds the branch until an admin replies, who wakes the Coach", async () => {
    const { c, task } = await troubled(dugout);
    const part = await c.team.task({ parent: task.key, title: "A part" });
    const { findings } = await judge(c);
    expect(findings[0].comment.body).toMatch(
      /^@admin .*sent back or reopened 3 times[\s\S]*Stop and rewrite/,
    );
    expect(await dugout.admin.inbox(task)).toMatchObject([
      { kind: "FINDING", entry: { id: findings[0].comment.id } },
    ]);
    expect(await dugout.admin.task(task)).toMatchObject({
      hold: "RETROSPECTIVE",
      awaitingAdmin: true,
      runState: { badge: "IDLE" },
    });

    await (await dugout.person(c.team.key, "MEMBER")).comment(task, "Looks fine to me.");
    expect(await dugout.admin.task(part)).toMatchObject({ hold: "RETROSPECTIVE" });
    await dugout.admin.comment(task, "Agreed.");
    expect(await dugout.admin.inbox(task)).toEqual([]);
    expect(await dugout.admin.task(part)).toMatchObject({ hold: null, runState: { badge: "QUEUED" } });

    expect(await c.team.captain.queuedRun(task)).toBeUndefined();
    await c.coach.work(task, async (run) => {
      expect(run.run).toMatchObject({ reasons: ["REPLY"], triggers: [{ body: "Agreed." }] });
      await refused(run.createTask({ project: c.team.key }), "FORBIDDEN");
      await run.comment(task, "@captain please file a new brief, for the engineer.");
    });
    expect(await c.team.captain.queuedRun(task)).toMatchObject({ reasons: ["MENTION"] });
  });

  it("lets Run now release the hold and settle the question, without the Coach", async () => {
    const { c, task } = await troubled(dugout);
    await judge(c);
    const released = await dugout.admin.ask(
      `mutation { runNow(task: "${task.key}") { hold awaitingAdmin } }`,
    );
    expect(released).toEqual({ hold: null, awaitingAdmin: false });
    expect(await dugout.admin.inbox(task)).toEqual([]);
    expect(await c.coach.queuedRun(task)).toBeUndefined();
  });

  it("takes `@coach` on a finished task as the answer to its finding, not as a wish for a review", async () => {
    const { c, task } = await troubled(dugout);
    await dugout.admin.updateTask(task, { status: "DONE" });
    await judge(c);
    await dugout.admin.comment(task, "@coach yes, do that.");
    expect(await c.coach.queuedRun(task)).toMatchObject({ reasons: ["MENTION", "REPLY"] });
  });

  it("refuses a Coach that misbehaves, with nothing changed", async () => {
    const { c } = await troubled(dugout, 4);
    const foreign = await (await troubled(dugout)).c.retrospective();
    const { run: queued, signals } = await c.retrospective();
    const run = await c.coach.claimRun(queued.id);
    for (const { id, figure } of signals) expect(run.briefing).toMatch(new RegExp(`${id}[^#]*${figure}`));
    const state = async () => [
      await c.memory.head(),
      await c.memory.project(`eventCursor retrospectives { ${RETROSPECTIVE} }`),
    ];
    const before = await state();

    for (const chosen of [signals, [signals[0], foreign.signals[0]], [signals[0], signals[0]]])
      await refused(submitRetrospective(run, chosen.map(findingOf)), "BAD_INPUT");
    await refused(c.memory.as(run).write({ "docs/note.md": "Note" }), "FORBIDDEN");
    await refused(c.memory.as(run).write({ "rules/new.md": "A rule." }), "FORBIDDEN");
    await refused(run.mutate("submitReview", { summary: "A review." }, "id"), "FORBIDDEN");
    await refused(run.createTask({ project: c.team.key }), "FORBIDDEN");
    await refused(submitRetrospective(dugout.admin, []), "FORBIDDEN");
    await refused(c.retrospective(), "CONFLICT");
    expect(await state()).toEqual(before);

    const chosen = [signals[2], signals[0], signals[3]];
    const judged = await submitRetrospective(run, chosen.map(findingOf));
    expect(judged).toMatchObject({ status: "JUDGED", summary: "Judged.", run: { status: "SUCCEEDED" } });
    expect(judged.findings.map(({ signal }) => signal.id)).toEqual(chosen.map(({ id }) => id));
    expect(judged.signals).toHaveLength(4);
    expect((await c.retrospective()).signals).toMatchObject([{ task: signals[1].task }]);
  });

  it.each([
    ["made a finding of", (signals) => signals],
    ["let pass", () => []],
  ])("offers a signal that the Coach %s again only at 1.5 times its figure", async (_, choose) => {
    const { c, task } = await troubled(dugout);
    await judge(c, choose);
    await sendBack(dugout, task, 1);
    expect(await c.retrospective()).toMatchObject({ status: "QUIET" });
    await sendBack(dugout, task, 1);
    expect((await c.retrospective()).signals).toMatchObject([{ kind: "REWORK", value: 5 }]);
  });

  it("knows a group of look-alikes again under its newest task", async () => {
    const c = await Coached.start(dugout);
    const file = () => c.team.task({ title: "Restart the stuck import job", status: "BACKLOG" });
    for (let n = 0; n < 5; n++) await file();
    await judge(c);
    await file();
    expect(await c.retrospective()).toMatchObject({ status: "QUIET" });
    const { key } = await file();
    expect((await c.retrospective()).signals).toMatchObject([{ value: 6, task: { key } }]);
  });
});

describe("the schedule", () => {
  const dugout = useDugout();
  const passes = async (c) => (await c.memory.project(`retrospectives { ${RETROSPECTIVE} }`)).retrospectives;

  it("looks at each project every two days, one at a time, and replaces a pass that was never judged", async () => {
    const [idle, calm] = [await Coached.start(dugout), await Coached.start(dugout)];
    await calm.team.task();
    const [{ c: first }, { c: second }] = [await troubled(dugout), await troubled(dugout)];
    const statuses = () =>
      Promise.all(
        [idle, calm, first, second].map(async (c) => (await passes(c)).map(({ status }) => status)),
      );

    await dugout.advance({ hours: 47 });
    expect(await statuses()).toEqual([[], [], [], []]);
    await dugout.advance({ hours: 1 });
    expect(await statuses()).toEqual([[], ["QUIET"], ["PENDING"], []]);
    await submitRetrospective(await first.coach.claimRun((await passes(first))[0].run.id), []);
    await dugout.advance({ minutes: 30 });
    expect(await statuses()).toEqual([[], ["QUIET"], ["JUDGED"], ["PENDING"]]);

    await dugout.advance({ days: 2 });
    expect(await statuses()).toEqual([[], ["QUIET", "QUIET"], ["QUIET", "JUDGED"], ["PENDING", "UNJUDGED"]]);
    await dugout.advance({ days: 8 });
    expect((await statuses()).map((each) => each.length)).toEqual([0, 2, 2, 2]);
  });
});

describe("a project's limits", () => {
  const dugout = useDugout();
  const limit = (c, limits) => dugout.admin.mutate("updateProject", { project: c.team.key, limits }, "id");

  it("set the period and the window", async () => {
    const { c } = await troubled(dugout);
    await limit(c, { retrospectiveEveryDays: 9, retrospectiveWindowDays: 10 });
    const passes = async () => (await c.memory.project("retrospectives { status }")).retrospectives;
    await dugout.advance({ days: 8 });
    expect(await passes()).toEqual([]);
    await dugout.advance({ days: 1 });
    expect(await passes()).toEqual([{ status: "PENDING" }]);
    await limit(c, { retrospectiveWindowDays: null });
    expect(await c.retrospective()).toBeNull();
  });

  it("set the number of findings, and when a signal comes again", async () => {
    const { c, tasks } = await troubled(dugout, 2);
    await limit(c, { findings: 1, repeatPercent: 130 });
    const { run: queued, signals } = await c.retrospective();
    const run = await c.coach.claimRun(queued.id);
    expect(run.briefing).toContain("at most 1 finding.");
    await refused(submitRetrospective(run, signals.map(findingOf)), "BAD_INPUT");
    await submitRetrospective(run, [findingOf(signals[0])]);
    expect((await c.retrospective()).signals).toMatchObject([{ task: signals[1].task }]);
    for (const task of tasks) await sendBack(dugout, task, 1);
    expect((await c.retrospective()).signals).toMatchObject([{ value: 4 }, { value: 4 }]);
  });

  it.each([{ findings: 0 }, { retrospectiveWindowDays: 85 }, { effortPercent: 100 }, { repeatPercent: 99 }])(
    "cannot be %o",
    async (limits) => {
      const refusal = await refused(limit(await Coached.start(dugout), limits), "BAD_INPUT");
      expect(refusal.message).toContain(`limits.${Object.keys(limits)[0]}`);
    },
  );
});

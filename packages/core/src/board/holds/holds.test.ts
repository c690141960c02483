import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { IDLE, noticesOn, queuedOn, runNow, stopRun, updateProject } from "@dugout/testkit/runs";
import { describe, expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;

const holdOf = async (task) => (await admin.task(task)).hold;

it("stops two agents that mention each other for ever, until a person comments", async () => {
  const team = await dugout.team();
  const task = await team.task();
  const turn = { engineer: "reviewer", reviewer: "engineer" };
  const rally = async () => {
    for (let runs = 0; runs < 50; runs++) {
      const [handle] = Object.keys(await queuedOn(admin, task));
      if (!handle) return runs;
      await team[handle].work(task, (run) => run.comment(task, `@${turn[handle]} your turn`));
    }
  };
  expect(await rally()).toBe(9);
  expect(await admin.task(task)).toMatchObject({ hold: "HAND_OFF_LIMIT", waitingOn: "HOLD", runState: IDLE });
  await dugout.advance({ hours: 1 });
  expect(await queuedOn(admin, task)).toEqual({});
  expect(await admin.inbox(task)).toMatchObject([{ kind: "HOLD" }]);
  expect(await noticesOn(admin, task)).toMatch(/woken each other 8 times/);

  await admin.comment(task, "@reviewer carry on");
  expect(await admin.inbox(task)).toEqual([]);
  expect((await team.reviewer.queuedRun(task)).triggers).toHaveLength(2);
  expect(await rally()).toBe(9);
  expect(await admin.inbox(task)).toHaveLength(1);
});

it("counts wakes that merge into one run, and a comment that both mentions and replies once", async () => {
  const team = await dugout.team();
  const task = await team.task();
  const said = await team.engineer.work(task, (run) => run.comment(task, "Ready."));
  await admin.comment(task, "@reviewer look");
  const run = await team.reviewer.claim(task);
  for (let count = 0; count < 8; count++) await run.comment(task, "@engineer why?", { replyTo: said.id });
  expect(await holdOf(task)).toBe(null);
  await run.comment(task, "@engineer why?");
  expect(await holdOf(task)).toBe("HAND_OFF_LIMIT");
});

it("counts startRun as a wake by an agent", async () => {
  const team = await dugout.team();
  await updateProject(admin, team.key, { limits: { handOffs: 2 } });
  const task = await team.task();
  for (const agent of [team.engineer, team.reviewer]) await (await agent.start(task)).finish();
  expect((await refused(team.reviewer.start(task), "CONFLICT")).extensions.hold).toBe("HAND_OFF_LIMIT");
  expect(await holdOf(task)).toBe("HAND_OFF_LIMIT");
});

describe("Stop", () => {
  const releases = {
    "a comment": (member, task) => member.comment(task, "Go on."),
    "Run now": runNow,
    "a reassignment": (member, task) => member.updateTask(task, { assignee: "captain" }),
    "a hand-back": (member, task) =>
      member.ask(`mutation { requestCancellation(task: "${task.key}", reason: "No") { id } }`),
  };

  it.each(Object.keys(releases))("holds the task and keeps its wakes until %s", async (release) => {
    const team = await dugout.team();
    const member = await dugout.person(team.key, "MEMBER");
    const task = await team.task();
    const run = await team.engineer.claim(task);
    await run.comment(task, "@reviewer look");
    expect(await stopRun(member, run.run)).toMatchObject({ status: "CANCELLED" });
    await refused(run.comment(task, "Still here"), "UNAUTHENTICATED");
    expect(await admin.task(task)).toMatchObject({ hold: "STOPPED", runState: IDLE });
    expect(await admin.inbox(task)).toEqual([]);
    await refused(team.captain.start(task), "CONFLICT");

    await (await team.captain.claim(await team.task({ assignee: "captain" }))).comment(
      task,
      "Agents release nothing.",
    );
    expect(await holdOf(task)).toBe("STOPPED");
    await releases[release](member, task);
    expect(await holdOf(task)).toBe(null);
    expect((await team.reviewer.queuedRun(task)).triggers).toMatchObject([{ body: "@reviewer look" }]);
  });

  it("can be repeated, ends a queued run's watchers, and is refused for a run that has finished", async () => {
    const team = await dugout.team();
    const task = await team.task();
    const queued = await team.engineer.queuedRun(task);
    const log = admin.subscribe(`subscription { runLog(run: "${queued.id}") { text } }`);
    const end = admin.subscribe(`subscription { runEnded(run: "${queued.id}") { status } }`);
    for (const _ of [1, 2]) await stopRun(admin, queued);
    expect([await log.ended(), await end.ended()]).toEqual([[], [{ status: "CANCELLED" }]]);
    await runNow(admin, task);
    await refused(stopRun(admin, await team.engineer.work(task, (run) => run.run)), "CONFLICT");
  });
});

describe("failed runs", () => {
  it("are retried after 1 and 5 minutes, locking nothing meanwhile, and then hold the task", async () => {
    const team = await dugout.team();
    const task = await team.task();
    await admin.comment(task, "In blue.");
    for (const minutes of [1, 5]) {
      await (await team.engineer.claim(task)).finish("FAILED", "No disk left.");
      const { retryAt } = (await admin.task(task, "runState { retryAt }")).runState;
      expect(Date.parse(retryAt) - dugout.now.getTime()).toBe(minutes * 60_000);
      await dugout.advance({ seconds: minutes * 60 - 1 });
      expect((await admin.task(task)).runState).toEqual(IDLE);
      await refused(team.engineer.start(task), "CONFLICT");
      await dugout.advance({ seconds: 1 });
    }
    const last = await team.engineer.claim(task);
    expect(last.run.triggers).toMatchObject([{ body: "In blue." }]);
    await last.finish("FAILED", "No disk left.");
    expect(await admin.task(task)).toMatchObject({ hold: "FAILED_RUNS", runState: IDLE });
    expect(await admin.inbox(task)).toMatchObject([{ kind: "HOLD" }]);
    expect(await noticesOn(admin, task)).toMatch(/No disk left.*retried in 1 min[\s\S]*3 attempts in a row/);

    await runNow(admin, task);
    await (await team.engineer.claim(task)).finish("FAILED");
    expect(await holdOf(task)).toBe(null);
  });

  it("never keep a person waiting, whether they wrote before the failure or after", async () => {
    const team = await dugout.team();
    const task = await team.task();
    await (await team.engineer.claim(task)).finish("FAILED");
    await admin.comment(task, "Try the other way.");
    const run = await team.engineer.claim(task);
    await admin.comment(task, "Or a third.");
    await run.finish("FAILED");
    expect((await team.engineer.claim(task)).run.triggers).toHaveLength(2);
  });
});

it("holds a task after three heartbeat runs in a row that changed only the summary", async () => {
  const team = await dugout.team();
  const task = await team.task();
  await team.engineer.work(task);
  const changes = [
    { summary: "a" },
    { summary: "b" },
    { title: "New" },
    { summary: "c" },
    { summary: "d" },
    { summary: "e" },
  ];
  for (const change of changes) {
    expect(await holdOf(task)).toBe(null);
    await dugout.advance({ minutes: 30 });
    await team.engineer.work(task, (run) => run.updateTask(task, change));
  }
  expect(await holdOf(task)).toBe("NO_PROGRESS");
  expect(await admin.inbox(task)).toMatchObject([{ kind: "HOLD" }]);
});

it("holds a task at the token ceiling, with all that agents filed from it", async () => {
  const team = await dugout.team();
  const origin = await team.task();
  const file = (run) => run.createTask({ project: team.key, assignee: "engineer" });
  const [first, second] = await team.engineer.work(origin, async (run) => {
    await run.report({ inputTokens: 9_000_000, cachedTokens: 10_000_000 });
    return [await file(run), await file(run)];
  });
  const [spender, bystander] = [await team.engineer.claim(first), await team.engineer.claim(second)];
  expect((await spender.report({ outputTokens: 9_999_999 })).status).toBe("RUNNING");
  expect((await spender.report({ outputTokens: 1 })).status).toBe("CANCELLED");
  const late = await file(bystander);
  for (const task of [origin, first, second, late]) expect(await holdOf(task)).toBe("TOKEN_CEILING");
  expect((await admin.inbox()).filter((item) => item.task?.key.startsWith(`${team.key}-`))).toHaveLength(1);

  await admin.comment(origin, "Worth it.");
  for (const task of [origin, first, second, late]) expect(await holdOf(task)).toBe(null);
  expect((await (await team.engineer.claim(first)).report({ outputTokens: 1000 })).status).toBe("RUNNING");
});

it("keeps the token ceiling when an agent closes the task that reached it", async () => {
  const team = await dugout.team();
  const origin = await team.task();
  const run = await team.engineer.claim(origin);
  const filed = await run.createTask({ project: team.key, assignee: "engineer" });
  await (await team.engineer.claim(filed)).report({ outputTokens: 20_000_000 });
  await run.updateTask(origin, { status: "DONE" });
  expect(await holdOf(filed)).toBe("TOKEN_CEILING");
  expect((await admin.inbox(origin)).map((item) => item.kind)).toContain("HOLD");
  await admin.comment(origin, "Worth it.");
  expect(await queuedOn(admin, filed)).toEqual({ engineer: ["ASSIGNED"] });
});

it("counts towards an HQ task's token ceiling what the CEO filed from it in other projects", async () => {
  const [web, shop] = [await dugout.team(), await dugout.team()];
  const ceo = await dugout.agent("HQ", "ceo");
  const origin = await admin.createTask({ project: "HQ" });
  const [first, second] = await ceo.work(origin, async (run) => {
    await run.report({ inputTokens: 15_000_000 });
    return Promise.all([web, shop].map(({ key }) => run.createTask({ project: key, assignee: "engineer" })));
  });
  const spender = await web.engineer.claim(first);
  expect((await spender.report({ outputTokens: 4_999_999 })).status).toBe("RUNNING");
  expect((await spender.report({ outputTokens: 1 })).status).toBe("CANCELLED");
  for (const task of [origin, first, second]) expect(await holdOf(task)).toBe("TOKEN_CEILING");
  expect(await admin.inbox(origin)).toMatchObject([{ kind: "HOLD" }]);
  expect(await noticesOn(admin, second)).not.toContain(origin.key);

  await admin.comment(origin, "Worth it.");
  expect(await queuedOn(admin, second)).toEqual({ engineer: ["ASSIGNED"] });
  expect((await (await web.engineer.claim(first)).report({ outputTokens: 1000 })).status).toBe("RUNNING");
});

it("holds a task that is reopened under a hold that spreads", async () => {
  const team = await dugout.team();
  const origin = await team.task();
  const run = await team.engineer.claim(origin);
  const filed = await run.createTask({ project: team.key, assignee: "engineer" });
  await admin.updateTask(filed, { status: "CANCELLED" });
  await run.report({ outputTokens: 20_000_000 });
  expect(await admin.updateTask(filed, { status: "TODO" })).toMatchObject({
    hold: "TOKEN_CEILING",
    runState: IDLE,
  });
});

describe("the daily budget", () => {
  const reasonOf = async (task) => (await admin.task(task)).runState.queueReason;

  it("of 0 lets nothing run, and one that is raised frees the queue at once", async () => {
    const team = await dugout.team();
    await updateProject(admin, team.key, { dailyRunLimit: 0 });
    const [first, second] = [await team.task(), await team.task()];
    const offers = team.engineer.subscribe("subscription { assignedRuns { id } }");
    await refused(team.engineer.claim(first), "CONFLICT");
    await updateProject(admin, team.key, { dailyRunLimit: 1 });
    await team.engineer.claimRun((await offers.next()).id);
    expect(await reasonOf(second)).toBe("OVER_BUDGET");
  });

  it("does not run again what it cut short after the task was finished", async () => {
    const team = await dugout.team();
    const task = await team.task();
    await admin.comment(task, "In blue.");
    const run = await team.engineer.claim(task);
    await run.updateTask(task, { status: "DONE" });
    expect((await run.report({ inputTokens: 10, outputTokens: 0 })).status).toBe("RUNNING");
    await updateProject(admin, team.key, { dailyTokenLimit: 10 });
    expect((await run.report({ inputTokens: 1 })).status).toBe("CANCELLED");
    expect(await team.engineer.queuedRun(task)).toBeUndefined();
  });

  it("cuts a run short, starts it again on the project's next day, and pays for the Coach", async () => {
    const team = await dugout.team();
    const coach = await dugout.agent("HQ", "coach");
    await dugout.advance({ seconds: 86_400 - ((dugout.now.getTime() / 1000) % 86_400), hours: 13 });
    await updateProject(admin, team.key, { dailyTokenLimit: 1000, timeZone: "Asia/Tokyo" });
    const task = await team.task();
    const run = await team.engineer.claim(task);
    expect((await run.report({ inputTokens: 1000, cost: 0.25 })).status).toBe("CANCELLED");
    await dugout.advance({ minutes: 119 });
    expect(await reasonOf(task)).toBe("OVER_BUDGET");
    await dugout.advance({ minutes: 1 });
    await team.engineer.work(task, (next) => next.updateTask(task, { status: "DONE" }));
    await (await coach.claim(task)).report({ cachedTokens: 500 });
    const { spending } = await admin.ask(
      `{ project(key: "${team.key}") { spending(days: 3) { day runs tokens cost } } }`,
    );
    expect(spending).toMatchObject([
      { runs: 0, tokens: 0 },
      { runs: 1, tokens: 1000, cost: 0.25, day: dugout.now.toISOString().slice(0, 10) },
      { runs: 2, tokens: 50 },
    ]);
  });
});

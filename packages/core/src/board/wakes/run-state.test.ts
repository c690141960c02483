import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { IDLE, queuedOn, runNow, stopRun, updateAgent } from "@dugout/testkit/runs";
import { describe, expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;

describe("the badge and the lock", () => {
  it("name the first case that holds, and a subscriber sees each change", async () => {
    const team = await dugout.team();
    const task = await team.task();
    const states = admin.subscribe(
      `subscription { runState(task: "${task.key}") { badge queueReason assigneeLock } }`,
    );
    const isNext = async (badge, queueReason, assigneeLock) => {
      expect(await states.next()).toEqual({ badge, queueReason, assigneeLock });
      if (!assigneeLock) return;
      const error = await refused(admin.updateTask(task, { assignee: "captain" }), "ASSIGNEE_LOCKED");
      expect(error.extensions.assigneeLock).toBe(assigneeLock);
    };
    await isNext("QUEUED", "AWAITING_CLAIM", "ASSIGNEE_QUEUED");
    const other = await team.reviewer.start(task);
    await isNext("QUEUED", "TASK_BUSY", "ASSIGNEE_QUEUED");
    expect(await admin.task(task, "status runState { queueReasonText assigneeLockText }")).toEqual({
      status: "TODO",
      runState: {
        queueReasonText: "Another run is working on this task.",
        assigneeLockText: "The assignee has a queued run on this task.",
      },
    });
    expect((await refused(team.engineer.claim(task), "CONFLICT")).extensions.queueReason).toBe("TASK_BUSY");
    await other.finish();
    await isNext("QUEUED", "AWAITING_CLAIM", "ASSIGNEE_QUEUED");
    const own = await team.engineer.claim(task);
    await isNext("RUNNING", null, "ASSIGNEE_RUNNING");
    await own.comment(task, "@reviewer look");
    await own.finish();
    await isNext("IDLE", null, "OTHER_AGENT");
    await stopRun(admin, await team.reviewer.queuedRun(task));
    await isNext("IDLE", null, null);
    expect(await admin.updateTask(task, { assignee: "captain" })).toMatchObject({ hold: null });
  });

  it("show an agent at its limit, whose queue is offered by priority and then age", async () => {
    const team = await dugout.team();
    const engineer = await dugout.agent(team.key, "engineer", 2);
    const tasks = [];
    for (const priority of ["NORMAL", "NORMAL", "LOW", "NORMAL", "NORMAL", "LOW"])
      tasks.push(await team.task({ priority }));
    await admin.updateTask(tasks[5], { priority: "URGENT" });
    const offers = engineer.subscribe("subscription { assignedRuns { id task { key } } }");
    const first = [];
    for (const _ of tasks) first.push(await offers.next());
    expect(first.map((run) => run.task.key)).toEqual([5, 0, 1, 3, 4, 2].map((index) => tasks[index].key));

    const claims = await Promise.allSettled(first.map((run) => engineer.claimRun(run.id)));
    const running = claims.flatMap((claim) => claim.value ?? []);
    expect(running).toHaveLength(2);
    const head = first.find((run) => !running.some((each) => each.run.id === run.id));
    expect((await admin.task(head.task)).runState.queueReason).toBe("AGENT_BUSY");
    await running[0].finish();
    expect(await offers.next()).toEqual(head);
  });
});

describe("a hand-off", () => {
  async function handingOff() {
    const team = await dugout.team();
    const task = await team.task();
    const run = await team.engineer.claim(task);
    expect(await run.updateTask(task, { assignee: "captain" })).toMatchObject({
      assignee: { handle: "engineer" },
      nextAssignee: { handle: "captain" },
    });
    return { ...team, task, run };
  }

  it("takes the assignee's wakes along, and leaves its mentions", async () => {
    const { task, run, captain } = await handingOff();
    for (const body of ["Make it blue.", "@engineer a word"]) await admin.comment(task, body);
    await run.finish();
    expect(await admin.task(task)).toMatchObject({ assignee: { handle: "captain" }, nextAssignee: null });
    expect(await queuedOn(admin, task)).toEqual({ captain: ["ASSIGNED", "COMMENT"], engineer: ["MENTION"] });
    expect((await captain.queuedRun(task)).triggers).toMatchObject([{ body: "Make it blue." }]);
  });

  it("happens when the run fails, with no delay for the next", async () => {
    const { task, run } = await handingOff();
    await run.finish("FAILED");
    expect(await queuedOn(admin, task)).toEqual({ captain: ["ASSIGNED"] });
    await dugout.advance({ minutes: 1 });
    expect(await queuedOn(admin, task)).toEqual({ captain: ["ASSIGNED"] });
  });

  it("happens when the run is stopped, and the hold keeps the next waiting", async () => {
    const { task, run } = await handingOff();
    await stopRun(admin, run.run);
    expect(await admin.task(task)).toMatchObject({
      assignee: { handle: "captain" },
      hold: "STOPPED",
      runState: IDLE,
    });
    await runNow(admin, task);
    expect(await queuedOn(admin, task)).toEqual({ captain: ["ASSIGNED", "RUN_NOW"] });
  });

  it("by another agent takes over the assignee's queued run", async () => {
    const team = await dugout.team();
    const task = await team.task();
    const run = await team.reviewer.start(task);
    await run.updateTask(task, { assignee: "captain" });
    await run.finish();
    expect(await queuedOn(admin, task)).toEqual({ captain: ["ASSIGNED"] });
  });
});

it("says in words what each task waits on", async () => {
  const team = await dugout.team();
  const waits = async (task) => Object.values(await admin.task(task, "waitingOn waitingOnText"));
  const task = await team.task();
  expect(await waits(task)).toEqual([null, null]);
  expect(await waits(await team.task({ blockedBy: [task.key] }))).toEqual([
    "BLOCKER",
    "Waiting for 1 blocker to close.",
  ]);
  expect(await waits(await team.task({ cadence: "0 9 * * 1" }))).toEqual([
    "NEXT_ROUND",
    "Waiting for its next round.",
  ]);
  await updateAgent(admin, team.reviewer, { paused: true });
  expect(await waits(await team.task({ assignee: "reviewer" }))).toEqual([
    "CONNECTION",
    "Waiting for @reviewer, who is paused.",
  ]);
  expect(await waits(await team.task({ status: "IN_REVIEW" }))).toEqual([
    "REVIEWER",
    "Waiting for a review by @reviewer, who is paused.",
  ]);
  for (const _ of [1, 2]) await team.task({ parent: task.key });
  expect(await waits(task)).toEqual(["SUBTASKS", "Waiting for 2 sub-tasks to close."]);
  const run = await team.engineer.claim(task);
  await run.comment(task, "@admin which?");
  expect(await waits(task)).toEqual(["QUESTION", "Waiting for a person to answer @engineer."]);
  await stopRun(admin, run.run);
  expect(await waits(task)).toEqual([
    "HOLD",
    "On hold. A person stopped a run on this task. A person's comment or Run now releases it.",
  ]);
});

it("lists the runs of tasks and of a project, each with its own triggers", async () => {
  const team = await dugout.team();
  const [busy, quiet] = [await team.task(), await team.task({ status: "BACKLOG" })];
  for (const body of ["a", "b", "c"]) {
    await team.engineer.work(busy);
    await admin.comment(busy, body);
  }
  const page = "totalCount pageInfo { hasNextPage endCursor } nodes { triggers { body } }";
  const bodies = ({ nodes }) => nodes.map((run) => run.triggers.map((comment) => comment.body).join());
  const project = await admin.ask(`{ project(key: "${team.key}") {
    tasks { nodes { key runs(first: 2) { ${page} } one: runs(first: 1) { ${page} } } }
    all: runs { ${page} } queued: runs(status: [QUEUED]) { ${page} } others: runs(agent: " Reviewer") { ${page} } } }`);
  const [none, some] = project.tasks.nodes;
  expect(none).toMatchObject({ key: quiet.key, runs: { totalCount: 0, nodes: [] } });
  expect(some.runs).toMatchObject({ totalCount: 4, pageInfo: { hasNextPage: true } });
  const rest = (await admin.task(busy, `runs(after: "${some.runs.pageInfo.endCursor}") { ${page} }`)).runs;
  expect([some.one, some.runs, rest].map(bodies)).toEqual([["c"], ["c", "b"], ["a", ""]]);
  expect([project.all, project.queued, project.others].map(bodies)).toEqual([["c", "b", "a", ""], ["c"], []]);
  await refused(admin.task(busy, "runs(first: 201) { totalCount }"), "TOO_LARGE");
});

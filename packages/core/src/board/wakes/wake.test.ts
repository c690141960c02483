import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { IDLE, queuedOn, runNow, stopRun, updateAgent } from "@dugout/testkit/runs";
import { describe, expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;

/** A task in progress, whose first run is over. */
async function started(fields = {}) {
  const team = await dugout.team();
  const task = await team.task(fields);
  await team.engineer.work(task);
  return { ...team, team, task };
}

describe("who is woken", () => {
  it("the assignee, when a task is created, assigned, leaves the backlog or is reopened", async () => {
    const team = await dugout.team();
    const task = await team.task({ status: "BACKLOG" });
    expect(await queuedOn(admin, task)).toEqual({});
    await admin.updateTask(task, { status: "TODO" });
    expect(await queuedOn(admin, task)).toEqual({ engineer: ["ASSIGNED"] });
    await team.engineer.work(task);
    await admin.updateTask(task, { assignee: "captain" });
    expect(await queuedOn(admin, task)).toEqual({ captain: ["ASSIGNED"] });
    await admin.updateTask(task, { status: "CANCELLED" });
    expect(await queuedOn(admin, task)).toEqual({});
    await admin.updateTask(task, { status: "TODO" });
    expect(await queuedOn(admin, task)).toEqual({ captain: ["ASSIGNED"] });
  });

  it("the assignee, when the last blocker closes or is removed", async () => {
    const team = await dugout.team();
    const [first, second] = [await team.task(), await team.task()];
    const task = await team.task({ blockedBy: [first.key, second.key] });
    const other = await team.task({ blockedBy: [second.key] });
    await admin.updateTask(first, { status: "DONE" });
    expect(await queuedOn(admin, task)).toEqual({});
    await admin.updateTask(other, { blockedBy: [] });
    await admin.updateTask(second, { status: "CANCELLED" });
    for (const each of [task, other])
      expect(await queuedOn(admin, each)).toEqual({ engineer: ["UNBLOCKED"] });
  });

  it("the reviewer when it enters review, and the assignee when it is sent back", async () => {
    const { task, reviewer } = await started();
    await admin.updateTask(task, { status: "IN_REVIEW" });
    expect(await queuedOn(admin, task)).toEqual({ reviewer: ["READY_FOR_REVIEW"] });
    await reviewer.work(task, (run) => run.updateTask(task, { status: "IN_PROGRESS" }));
    expect(await queuedOn(admin, task)).toEqual({ engineer: ["SENT_BACK"] });
    await admin.updateTask(task, { status: "IN_REVIEW", reviewer: "owner" });
    expect(await admin.inbox(task)).toMatchObject([{ kind: "REVIEW" }]);
  });

  it("whoever is mentioned, replied to or answered, and else the assignee", async () => {
    const { task, captain, reviewer } = await started();
    await admin.comment(task, "@captain @reviewer look");
    expect(await queuedOn(admin, task)).toEqual({ captain: ["MENTION"], reviewer: ["MENTION"] });
    const said = await reviewer.work(task, (run) => run.comment(task, "Looks fine."));
    await captain.work(task, (run) => run.comment(task, "@admin which one?"));
    expect(await queuedOn(admin, task)).toEqual({});
    await admin.comment(task, "The first.");
    await admin.comment(task, "Thanks.", { replyTo: said.id });
    expect(await queuedOn(admin, task)).toEqual({ captain: ["REPLY"], reviewer: ["REPLY"] });
    await admin.comment(task, "Make it blue.");
    expect((await queuedOn(admin, task)).engineer).toEqual(["COMMENT"]);
  });

  it.each([{ status: "DONE" }, { parent: null }])(
    "the parent's assignee, after the last sub-task gets %o",
    async (change) => {
      const { task, team } = await started();
      const subtasks = [await team.task({ parent: task.key }), await team.task({ parent: task.key })];
      await admin.updateTask(subtasks[0], change);
      expect(await queuedOn(admin, task)).toEqual({});
      await admin.updateTask(subtasks[1], change);
      expect(await queuedOn(admin, task)).toEqual({ engineer: ["SUBTASKS_CLOSED"] });
    },
  );

  it("the assignee of a task that is handed back, and the requester when it is kept", async () => {
    const { task, captain, engineer } = await started();
    const asking = await captain.start(task);
    await asking.ask(`mutation { requestCancellation(task: "${task.key}", reason: "Not needed") { id } }`);
    await asking.finish();
    expect(await queuedOn(admin, task)).toEqual({ engineer: ["HAND_BACK"] });
    await engineer.work(task, (run) =>
      run.ask(
        `mutation { answerCancellation(task: "${task.key}", answer: KEEP, note: "Nearly done") { id } }`,
      ),
    );
    expect(await queuedOn(admin, task)).toEqual({ captain: ["HAND_BACK"] });
  });

  it("the assignee on Run now, which is not for viewers or agents", async () => {
    const { task, key, reviewer } = await started();
    await refused(runNow(await dugout.person(key, "VIEWER"), task), "FORBIDDEN");
    const run = await reviewer.start(task);
    expect(run.run.reasons).toEqual(["RUN_NOW"]);
    await refused(runNow(run, task), "FORBIDDEN");
    await refused(stopRun(run, run.run), "FORBIDDEN");
    await runNow(await dugout.person(key, "MEMBER"), task);
    expect(await queuedOn(admin, task)).toEqual({ engineer: ["RUN_NOW"] });
  });

  it("the assignee of a blocked task on Run now, which releases its hold and leaves it unstarted", async () => {
    const team = await dugout.team();
    const task = await team.task();
    await stopRun(admin, await team.engineer.queuedRun(task));
    await admin.updateTask(task, { blockedBy: [(await team.task()).key] });
    await runNow(admin, task);
    expect((await team.engineer.claim(task)).run.reasons).toEqual(["RUN_NOW"]);
    expect(await admin.task(task)).toMatchObject({ status: "TODO", hold: null, waitingOn: "BLOCKER" });
  });

  it("the Coach when a task is done, without locking it", async () => {
    const { task } = await started();
    await dugout.agent("HQ", "coach");
    expect((await admin.updateTask(task, { status: "DONE" })).runState).toEqual(IDLE);
    expect(await queuedOn(admin, task)).toEqual({ coach: ["REVIEW"] });
  });
});

describe("wakes", () => {
  it("merge into the queued run, and during a run make one follow-up with only the new comments", async () => {
    const team = await dugout.team();
    const task = await team.task();
    await Promise.all(["@engineer one", "two"].map((body) => admin.comment(task, body)));
    const run = await team.engineer.claim(task);
    expect(run.run.reasons.toSorted()).toEqual(["ASSIGNED", "COMMENT", "MENTION"]);
    expect(run.run.triggers).toHaveLength(2);
    for (const body of ["three", "@engineer four"]) await admin.comment(task, body);
    const [followUp, first, ...others] = await admin.runs(task);
    expect([followUp.queueReason, first.triggers.length, others]).toEqual(["TASK_BUSY", 2, []]);
    expect(followUp.triggers.map((comment) => comment.body)).toEqual(["three", "@engineer four"]);
  });

  it("serve each comment exactly once when comments race the claim", async () => {
    const team = await dugout.team();
    const task = await team.task();
    const { id } = await team.engineer.queuedRun(task);
    const bodies = Array.from({ length: 12 }, (_, index) => `note-${index}.`);
    const sent = bodies.slice(0, 6).map((body) => admin.comment(task, body));
    const claim = team.engineer.claimRun(id);
    await Promise.all([...sent, ...bodies.slice(6).map((body) => admin.comment(task, body))]);
    const { briefing } = await claim;
    const later = (await team.engineer.queuedRun(task))?.triggers.map((comment) => comment.body) ?? [];
    expect([...bodies.filter((body) => briefing.includes(body)), ...later].sort()).toEqual(bodies.sort());
  });

  it("are not made by an agent for itself, nor by agents on a closed task", async () => {
    const team = await dugout.team();
    const task = await team.task();
    await team.engineer.work(task, async (run) => {
      await run.comment(task, "@engineer remember, and @captain too");
      expect(await queuedOn(admin, task)).toEqual({ captain: ["MENTION"] });
      await run.updateTask(task, { status: "DONE" });
      await run.comment(task, "@reviewer done");
    });
    expect(Object.keys(await queuedOn(admin, task)).filter((handle) => handle !== "coach")).toEqual([]);
    await refused(team.engineer.start(task), "CONFLICT");
    await admin.comment(task, "@reviewer one question");
    expect((await queuedOn(admin, task)).reviewer).toEqual(["MENTION"]);
  });

  it("wait, locking nothing, until the agent is connected", async () => {
    const key = await dugout.project();
    const task = await admin.createTask({ project: key, assignee: "engineer" });
    await admin.comment(task, "@engineer soon");
    expect(task).toMatchObject({ waitingOn: "CONNECTION", runState: IDLE });
    const engineer = await dugout.agent(key, "engineer");
    await updateAgent(admin, engineer, { paused: true });
    expect((await admin.task(task)).runState).toEqual(IDLE);
    await refused(engineer.start(task), "CONFLICT");
    await updateAgent(admin, engineer, { paused: false });
    expect(await engineer.queuedRun(task)).toMatchObject({
      reasons: ["ASSIGNED", "MENTION"],
      triggers: [{ body: "@engineer soon" }],
    });
  });

  it("of a retired agent go to its successor, and leave nothing in flight", async () => {
    const team = await dugout.team();
    const task = await team.task();
    const run = await team.engineer.claim(task);
    await admin.comment(task, "Make it blue.");
    await admin.ask(`mutation { retireAgent(agent: "${team.engineer.id}") { id } }`);
    await refused(run.report(), "UNAUTHENTICATED");
    expect(Object.keys(await queuedOn(admin, task))).toEqual(["captain"]);
    expect((await team.captain.claim(task)).run.triggers).toMatchObject([{ body: "Make it blue." }]);
  });

  it("reach a person, once, at the heartbeat after the reviewer leaves a task in review undecided", async () => {
    const { task, reviewer, engineer } = await started();
    await admin.updateTask(task, { status: "IN_REVIEW" });
    await reviewer.work(task, (run) => run.comment(task, "@engineer why this way?"));
    await dugout.advance({ minutes: 30 });
    expect(await admin.inbox(task)).toEqual([]);
    await engineer.work(task);
    expect(await admin.inbox(task)).toEqual([]);
    for (const _ of [1, 2]) await dugout.advance({ minutes: 30 });
    expect(await admin.inbox(task)).toMatchObject([
      { kind: "REVIEW", text: expect.stringMatching(/left .* in review/) },
    ]);
    await admin.updateTask(task, { status: "DONE" });
    expect(await admin.inbox(task)).toEqual([]);
  });
});

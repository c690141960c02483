import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { updateProject } from "@dugout/testkit/runs";
import { expect, it } from "vitest";

const dugout = useDugout();

it("takes a task from its assignee's run through review to Done", async () => {
  const team = await dugout.team();
  const events = dugout.admin.subscribe(
    `subscription { taskEvents(project: "${team.key}", after: "0") { cursor type } }`,
  );
  const offers = team.engineer.subscribe("subscription { assignedRuns { id reasons } }");
  const task = await team.task({ description: "Add a footer" });
  expect(task.runState).toEqual({
    badge: "QUEUED",
    queueReason: "AWAITING_CLAIM",
    assigneeLock: "ASSIGNEE_QUEUED",
  });

  const run = await team.engineer.claimRun((await offers.next()).id);
  expect(run.briefing).toContain("Add a footer");
  expect(await run.task(task)).toMatchObject({ status: "IN_PROGRESS", runState: { badge: "RUNNING" } });
  await run.updateTask(task, { status: "IN_REVIEW" });
  await run.finish();
  await refused(run.comment(task, "One more thing"), "UNAUTHENTICATED");

  await team.reviewer.work(task, (review) => review.updateTask(task, { status: "DONE" }));
  expect(await dugout.admin.inbox(task)).toMatchObject([{ kind: "DONE" }]);
  const { eventCursor } = await dugout.admin.ask(`{ project(key: "${team.key}") { eventCursor } }`);
  await events.next((event) => event.cursor === eventCursor);
  expect(events.received.map((event) => Number(event.cursor))).toEqual(
    events.received.map((_, index) => index + 1),
  );
});

it("offers a run once for as long as it can be claimed, and again if it lies for half a lease", async () => {
  const team = await dugout.team();
  const offers = team.engineer.subscribe("subscription { assignedRuns { id task { key } } }");
  const offered = async () => {
    const task = await team.task();
    expect((await offers.next()).task.key).toBe(task.key);
    return task;
  };
  const [first, second] = [await offered(), await offered()];
  await dugout.admin.comment(second, "In blue.");
  await team.engineer.work(first);
  await dugout.advance({ seconds: 15 });
  await offered();
  await dugout.advance({ seconds: 15 });
  expect((await offers.next()).task.key).toBe(second.key);
});

it("offers a run again once its agent has had no slot for it, or its claim was refused", async () => {
  const team = await dugout.team();
  const engineer = await dugout.agent(team.key, "engineer", 1);
  await team.task();
  await team.task();
  const offers = engineer.subscribe("subscription { assignedRuns { id } }");
  const [first, second] = [await offers.next(), await offers.next()];
  await (await engineer.claimRun(first.id)).finish();
  expect(await offers.next()).toEqual(second);
  await updateProject(dugout.admin, team.key, { dailyRunLimit: 0 });
  await refused(engineer.claimRun(second.id), "CONFLICT");
  await updateProject(dugout.admin, team.key, { dailyRunLimit: 9 });
  expect(await offers.next()).toEqual(second);
});

it("offers a run again once another agent has left its task", async () => {
  const team = await dugout.team();
  await team.task();
  const offers = team.engineer.subscribe("subscription { assignedRuns { id task { key } } }");
  const offer = await offers.next();
  await (await team.reviewer.start(offer.task)).finish();
  expect(await offers.next()).toEqual(offer);
});

it("lets one of two claims win", async () => {
  const team = await dugout.team();
  const { id } = await team.engineer.queuedRun(await team.task());
  const claims = await Promise.allSettled([team.engineer.claimRun(id), team.engineer.claimRun(id)]);
  expect(claims.map((claim) => claim.reason?.code ?? "won").sort()).toEqual(["CONFLICT", "won"]);
});

it("answers a repeated claim with a new token, and lets the lost one die", async () => {
  const team = await dugout.team();
  const { id } = await team.engineer.queuedRun(await team.task());
  const [lost, kept] = [await team.engineer.claimRun(id, "key"), await team.engineer.claimRun(id, "key")];
  await refused(lost.report(), "UNAUTHENTICATED");
  expect((await kept.report()).status).toBe("RUNNING");
  await refused(team.engineer.claimRun(id, "another key"), "CONFLICT");
});

it("gives a run only to its own agent, which writes only with the run's token", async () => {
  const [team, strangers] = [await dugout.team(), await dugout.team()];
  const task = await team.task();
  const { id } = await team.engineer.queuedRun(task);
  await refused(team.reviewer.claimRun(id), "FORBIDDEN");
  await refused(strangers.engineer.claimRun(id), "NOT_FOUND");
  await refused(team.engineer.comment(task, "Without a run"), "FORBIDDEN");
  await refused(team.engineer.mutate("reportRun", {}, "id"), "FORBIDDEN");
  const run = await team.engineer.claimRun(id);
  await refused(run.task(await strangers.task()), "NOT_FOUND");
  await refused(run.report({ inputTokens: -1 }), "BAD_INPUT");
  expect((await refused(team.reviewer.start(task), "CONFLICT")).extensions.queueReason).toBe("TASK_BUSY");
  expect(await team.reviewer.queuedRun(task)).toBeUndefined();
});

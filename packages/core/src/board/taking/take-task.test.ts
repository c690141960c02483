import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { queuedOn, runNow } from "@dugout/testkit/runs";
import { describe, expect, it } from "vitest";

const dugout = useDugout();
const TAKEN = "key status waitingOn takenBy { handle } assignee { handle } hold";

async function taken(input = {}) {
  const team = await dugout.team();
  const ada = await dugout.person(team.key, "MEMBER");
  const task = await team.task({ assignee: "engineer", takenBy: ada.handle, ...input });
  return { team, ada, task, admin: dugout.admin };
}
const itemsOf = async (person, task) => (await person.inbox(task)).map(({ kind, text }) => `${kind} ${text}`);

describe("a task that a person has taken", () => {
  it("wakes its agent for no comment, blocker or heartbeat, and tells the person instead", async () => {
    const { team, ada, task, admin } = await taken();
    expect(await admin.task(task, TAKEN)).toMatchObject({
      waitingOn: "TAKEN",
      takenBy: { handle: ada.handle },
    });
    expect(await itemsOf(ada, task)).toEqual([`TAKEN ${task.key} is yours to do.`]);
    await admin.comment(task, "How is it going?");
    expect(await itemsOf(ada, task)).toEqual([`TAKEN @owner commented on ${task.key}.`]);
    const blocker = await team.task({ status: "BACKLOG" });
    await admin.updateTask(task, { addBlockers: [blocker.key] });
    await admin.updateTask(blocker, { status: "DONE" });
    expect(await itemsOf(ada, task)).toEqual([`TAKEN ${task.key} can go ahead now.`]);
    await dugout.advance({ hours: 1 });
    await refused(team.engineer.start(task), "CONFLICT");
    expect(await admin.runs(task)).toEqual([]);
    await ada.updateTask(task, { status: "DONE" });
    expect(await itemsOf(ada, task)).toEqual([]);
  });

  it("runs its agent when addressed, who cannot move it, finish it or take it back", async () => {
    const { team, ada, task } = await taken();
    await ada.comment(task, "@engineer which file has the totals?");
    const run = await team.engineer.claim(task);
    expect(run.briefing).toContain(`Taken by: @${ada.handle}`);
    for (const input of [
      { status: "DONE" },
      { status: "IN_REVIEW" },
      { assignee: "captain" },
      { reviewer: "engineer" },
    ])
      expect((await refused(run.updateTask(task, input), "CONFLICT")).message).toContain("has taken");
    await refused(run.updateTask(task, { takenBy: null }), "FORBIDDEN");
    await run.finish();
    expect(await ada.task(task, TAKEN)).toMatchObject({ status: "TODO", waitingOn: "TAKEN" });
    await runNow(ada, task);
    expect(await queuedOn(ada, task)).toEqual({ engineer: ["RUN_NOW"] });
  });

  it("stops the assignee's run without a hold, and starts it again once handed over", async () => {
    const team = await dugout.team();
    const { admin } = dugout;
    const task = await team.task({ assignee: "engineer" });
    const run = await team.engineer.claim(task);
    await admin.comment(task, "One more thing.");
    expect(await admin.updateTask(task, { takenBy: "@Owner" }, TAKEN)).toMatchObject({ hold: null });
    await refused(run.comment(task, "Still here"), "UNAUTHENTICATED");
    expect((await admin.runs(task)).map(({ status }) => status)).toEqual(["CANCELLED", "CANCELLED"]);
    await admin.updateTask(task, { takenBy: null });
    expect(await queuedOn(admin, task)).toEqual({ engineer: ["ASSIGNED"] });
    await admin.updateTask(task, { takenBy: "owner" });
    expect(await admin.updateTask(task, { assignee: "captain" }, TAKEN)).toMatchObject({ takenBy: null });
    expect(await queuedOn(admin, task)).toEqual({ captain: ["ASSIGNED"] });
  });

  it("can be sent for review, and comes back to the person", async () => {
    const { team, ada, task } = await taken();
    await ada.updateTask(task, { status: "IN_REVIEW" });
    await (await team.reviewer.claim(task)).updateTask(task, { status: "IN_PROGRESS" });
    expect(await itemsOf(ada, task)).toEqual([`TAKEN @reviewer sent ${task.key} back to you.`]);
    expect(await queuedOn(ada, task)).toEqual({});
  });

  it("gives a hand-back to the person, who cancels it without one", async () => {
    const { ada, task, admin } = await taken({ status: "IN_PROGRESS" });
    await admin.ask(`mutation { requestCancellation(task: "${task.key}", reason: "Not needed") { id } }`);
    expect((await ada.inbox(task)).map(({ kind }) => kind)).toContain("HAND_BACK");
    expect(await admin.runs(task)).toEqual([]);
    await ada.updateTask(task, { status: "CANCELLED" });
    expect(await ada.inbox(task)).toEqual([]);
  });

  it("passes to whoever asked for it when its person leaves, and goes to no viewer or stranger", async () => {
    const { team, ada, task, admin } = await taken();
    await dugout.setRole(team.key, ada.id, "VIEWER");
    expect(await admin.task(task, TAKEN)).toMatchObject({ takenBy: { handle: "owner" } });
    expect(await itemsOf(admin, task)).toEqual([`TAKEN ${task.key} is yours to do.`]);
    await refused(admin.updateTask(task, { takenBy: ada.handle }), "BAD_INPUT");
    await refused(admin.updateTask(task, { takenBy: (await dugout.person()).handle }), "NOT_FOUND");
    await refused(admin.updateTask(task, { takenBy: "engineer" }), "NOT_FOUND");
  });
});

it("shows every agent that is running on a task", async () => {
  const team = await dugout.team();
  const task = await team.task({ assignee: "engineer", status: "IN_REVIEW" });
  await team.reviewer.claim(task);
  expect((await dugout.admin.task(task, "runState { badge runningAgents { handle } }")).runState).toEqual({
    badge: "IDLE",
    runningAgents: [{ handle: "reviewer" }],
  });
});

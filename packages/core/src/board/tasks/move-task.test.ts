import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { describe, expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;

const reasons = async (task) =>
  (await admin.runs(task)).filter((run) => run.status === "QUEUED").flatMap((run) => run.reasons);
const move = (task, parent, more = {}) => admin.updateTask(task, { parent: parent?.key ?? null, ...more });

/** A task, its sub-task, and that one's. */
async function branch(team) {
  const top = await team.task();
  const middle = await team.task({ parent: top.key });
  return { top, middle, leaf: await team.task({ parent: middle.key }) };
}

describe("the hierarchy", () => {
  it("goes two levels below a task and no further", async () => {
    const team = await dugout.team();
    const { leaf } = await branch(team);
    await refused(team.task({ parent: leaf.key }), "TOO_DEEP");
    await refused(move(await team.task(), leaf), "TOO_DEEP");
  });

  it("calls it a cycle to put a task under itself or a descendant, even where that is also too deep or closed", async () => {
    const { top, middle, leaf } = await branch(await dugout.team());
    await admin.updateTask(leaf, { status: "DONE" });
    for (const parent of [top, middle, leaf]) await refused(move(top, parent), "PARENT_CYCLE");
  });

  it("refuses another project before depth, and does not name one that the caller cannot see", async () => {
    const [team, other] = [await dugout.team(), await dugout.team()];
    const [task, { leaf }] = [await team.task(), await branch(other)];
    await refused(move(task, leaf), "OTHER_PROJECT");
    await refused(team.task({ parent: leaf.key }), "OTHER_PROJECT");
    await refused(
      (await dugout.person(team.key, "MEMBER")).updateTask(task, { parent: leaf.id }),
      "NOT_FOUND",
    );
  });

  it("measures the whole moved branch, closed parts too, before it looks whether the parent is closed", async () => {
    const team = await dugout.team();
    const { top, middle, leaf } = await branch(team);
    await admin.updateTask(leaf, { status: "DONE" });
    const closed = await team.task({ status: "DONE" });
    await refused(move(top, closed), "TOO_DEEP");
    await refused(move(middle, closed), "PARENT_CLOSED");
    expect((await move(middle, await team.task())).parent).not.toEqual({ key: top.key });
    expect((await move(middle, null)).parent).toBeNull();
  });

  it("lets closed work, and no open work, under a closed task", async () => {
    const team = await dugout.team();
    const closed = await team.task({ status: "CANCELLED" });
    await refused(team.task({ parent: closed.key, status: "BACKLOG" }), "PARENT_CLOSED");
    const child = await move(await team.task(), closed, { status: "DONE" });
    await refused(admin.updateTask(child, { status: "TODO" }), "PARENT_CLOSED");
    expect((await move(child, null, { status: "TODO" })).status).toBe("TODO");
  });

  it("counts a task's sub-tasks through creating, closing, moving and reopening", async () => {
    const team = await dugout.team();
    const [parent, other] = [await team.task(), await team.task()];
    const counts = async (task) => Object.values(await admin.task(task, "openSubtaskCount subtaskCount"));
    const [done, open] = [
      await team.task({ parent: parent.key, status: "DONE" }),
      await team.task({ parent: parent.key }),
    ];
    expect(await counts(parent)).toEqual([1, 2]);
    await move(done, other, { status: "TODO" });
    await admin.updateTask(open, { status: "CANCELLED" });
    expect([await counts(parent), await counts(other)]).toEqual([
      [0, 1],
      [1, 1],
    ]);
  });

  it.each([
    ["is finished", { status: "DONE" }],
    ["is cancelled", { status: "CANCELLED" }],
    ["is moved away", { parent: null }],
    ["is finished and moved away", { status: "DONE", parent: null }],
  ])("wakes the parent's assignee when the last open sub-task %s", async (_, change) => {
    const team = await dugout.team();
    const parent = await team.task();
    await team.engineer.work(parent);
    const [first, last] = [await team.task({ parent: parent.key }), await team.task({ parent: parent.key })];
    await admin.updateTask(first, change);
    expect([await reasons(parent), (await admin.task(parent)).waitingOn]).toEqual([[], "SUBTASKS"]);
    await admin.updateTask(last, change);
    expect(await reasons(parent)).toEqual(["SUBTASKS_CLOSED"]);
  });
});

describe("blockers", () => {
  it("keep a task from starting until the last is closed or removed", async () => {
    const team = await dugout.team();
    const [a, b] = [await team.task(), await team.task()];
    const task = await team.task({ blockedBy: [a.key, b.id, a.id] });
    expect(task).toMatchObject({ waitingOn: "BLOCKER", blockedBy: [{ key: a.key }, { key: b.key }] });
    await refused(admin.updateTask(task, { status: "IN_PROGRESS" }), "CONFLICT");
    await admin.updateTask(a, { status: "CANCELLED" });
    await dugout.advance({ minutes: 30 });
    expect(await reasons(task)).toEqual([]);
    await admin.updateTask(task, { blockedBy: [a.key] });
    expect(await reasons(task)).toEqual(["UNBLOCKED"]);
  });

  it("hold it back again when one is reopened", async () => {
    const team = await dugout.team();
    const blocker = await team.task({ status: "DONE" });
    const task = await team.task({ blockedBy: [blocker.key] });
    expect(await reasons(task)).toEqual(["ASSIGNED"]);
    await admin.updateTask(blocker, { status: "TODO" });
    expect(await reasons(task)).toEqual([]);
    await admin.updateTask(blocker, { status: "DONE" });
    expect(await reasons(task)).toEqual(["UNBLOCKED"]);
  });

  it("are of the same project", async () => {
    const foreign = await admin.createTask({ project: "HQ" });
    await refused((await dugout.team()).task({ blockedBy: [foreign.key] }), "OTHER_PROJECT");
  });

  it("may form no circle, directly or through parents", async () => {
    const team = await dugout.team();
    const { top, leaf } = await branch(team);
    const after = await team.task({ blockedBy: [top.key] });
    for (const blocker of [leaf, top, after]) {
      await refused(admin.updateTask(leaf, { blockedBy: [blocker.key] }), "BLOCKER_CYCLE");
    }
    await refused(team.task({ parent: top.key, blockedBy: [after.key] }), "BLOCKER_CYCLE");
    await admin.updateTask(top, { blockedBy: [leaf.key] });
  });

  it("refuse a move or a reopening that would close a circle", async () => {
    const team = await dugout.team();
    const first = await team.task();
    const second = await team.task({ blockedBy: [first.key] });
    await refused(move(second, first), "BLOCKER_CYCLE");
    await admin.updateTask(first, { status: "DONE", blockedBy: [second.key] });
    await refused(admin.updateTask(first, { status: "TODO" }), "BLOCKER_CYCLE");
    await admin.updateTask(first, { status: "TODO", blockedBy: null });
  });

  it("are never standing tasks, whichever came first", async () => {
    const team = await dugout.team();
    const [standing, blocker] = [await team.task({ cadence: "0 9 * * 1" }), await team.task()];
    await refused(team.task({ blockedBy: [standing.key] }), "BLOCKER_CYCLE");
    await team.task({ blockedBy: [blocker.key] });
    await refused(admin.updateTask(blocker, { cadence: "P1W" }), "BLOCKER_CYCLE");
  });
});

import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { queuedOn, runNow, stopRun, updateAgent } from "@dugout/testkit/runs";
import { describe, expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;

const request = (client, task, reason = "Do NOT send") =>
  client.ask(`mutation { requestCancellation(task: "${task.key}", reason: "${reason}") { status } }`);
const answer = (client, task, answer) =>
  client.ask(
    `mutation { answerCancellation(task: "${task.key}", answer: ${answer}, note: "My note") { status } }`,
  );
const withdraw = (client, task) =>
  client.ask(`mutation { withdrawCancellation(task: "${task.key}") { handBack { reason } } }`);
const reasonOn = async (task) => (await admin.task(task)).handBack?.reason;

async function running() {
  const team = await dugout.team();
  const task = await team.task();
  return {
    team,
    task,
    member: await dugout.person(team.key, "MEMBER"),
    run: await team.engineer.claim(task),
  };
}

describe("an open hand-back", () => {
  it("keeps every agent from finishing, however often it tries, and is quoted", async () => {
    const { team, task, member, run } = await running();
    const other = await team.captain.claim(await team.task({ assignee: "captain" }));
    await request(member, task);
    for (const finish of [
      () => run.updateTask(task, { status: "DONE" }),
      () => run.updateTask(task, { status: "DONE" }),
      () => run.comment(task, "Sent.", { status: "DONE" }),
      () => other.updateTask(task, { status: "DONE" }),
    ])
      expect((await refused(finish(), "CONFLICT")).message).toContain("Do NOT send");
    expect((await admin.task(task)).waitingOn).toBe("HAND_BACK");

    await answer(run, task, "KEEP");
    expect(await queuedOn(admin, task)).toEqual({});
    await run.updateTask(task, { status: "DONE" });
  });

  it("of a person is replaced or withdrawn by no agent and no other member", async () => {
    const { team, task, member } = await running();
    await request(member, task);
    const captain = await team.captain.claim(await team.task({ assignee: "captain" }));
    for (const client of [captain, await dugout.person(team.key, "MEMBER")]) {
      await refused(request(client, task, "Mine"), "CONFLICT");
      await refused(withdraw(client, task), "FORBIDDEN");
    }
    expect(await reasonOn(task)).toBe("Do NOT send");
    expect(await withdraw(admin, task)).toEqual({ handBack: null });
    await refused(withdraw(member, task), "CONFLICT");
  });

  it("goes with the task to its next assignee", async () => {
    const { team, task, member, run } = await running();
    await run.finish();
    await request(member, task);
    await team.engineer.work(task, (next) => next.updateTask(task, { assignee: "captain" }));
    expect((await queuedOn(admin, task)).captain).toContain("HAND_BACK");
    expect(await member.inbox(task)).toEqual([]);
  });

  it("that is withdrawn calls the reviewer whom it turned away", async () => {
    const { team, task, member, run } = await running();
    await run.updateTask(task, { status: "IN_REVIEW" });
    await run.finish();
    await team.reviewer.work(task, async (review) => {
      await request(member, task);
      await refused(review.updateTask(task, { status: "DONE" }), "CONFLICT");
    });
    await withdraw(member, task);
    expect(await queuedOn(admin, task)).toEqual({ reviewer: ["READY_FOR_REVIEW"] });
  });
});

describe("a hand-back that is not answered", () => {
  async function ignored() {
    const { team, task, member, run } = await running();
    await request(member, task);
    await run.finish();
    expect(await member.inbox(task)).toEqual([]);
    await team.engineer.work(task);
    expect(await member.inbox(task)).toMatchObject([{ kind: "HAND_BACK" }]);
    return { team, task, member };
  }

  it.each(["VIEWER", null])("goes to the admins when whoever asked for it becomes %s", async (role) => {
    const { team, task, member } = await ignored();
    await dugout.setRole(team.key, member.id, role);
    expect(await admin.inbox(task)).toMatchObject([{ kind: "HAND_BACK" }]);
  });

  it("comes to whoever asked, once, who may then cancel the task", async () => {
    const { team, task, member } = await ignored();
    await runNow(member, task);
    await team.engineer.work(task);
    await dugout.advance({ hours: 1 });
    expect([await member.inbox(task), await queuedOn(admin, task)]).toMatchObject([
      [{ kind: "HAND_BACK" }],
      {},
    ]);
    await member.updateTask(task, { status: "CANCELLED" });
    expect(await member.inbox(task)).toEqual([]);
  });

  it("can be withdrawn, and the work goes on", async () => {
    const { task, member } = await ignored();
    await withdraw(member, task);
    expect(await member.inbox(task)).toEqual([]);
    expect(await queuedOn(admin, task)).toEqual({ engineer: ["ASSIGNED"] });
  });

  it("passes on when whoever asked has left the project", async () => {
    const { team, task, member } = await ignored();
    await dugout.setRole(team.key, member.id, null);
    await dugout.advance({ minutes: 30 });
    expect(await admin.inbox(task)).toMatchObject([{ kind: "HAND_BACK" }]);
  });

  it("is reported where the assignee is paused", async () => {
    const { team, task, member, run } = await running();
    await run.finish();
    await updateAgent(admin, team.engineer, { paused: true });
    await request(member, task);
    await dugout.advance({ minutes: 30 });
    expect(await member.inbox(task)).toMatchObject([{ text: expect.stringContaining("it is paused") }]);
  });

  it.each(["the run before it", "its own run"])("outlasts a Stop of %s", async (which) => {
    const { team, task, member, run } = await running();
    await request(member, task);
    if (which === "its own run") await run.finish();
    await stopRun(member, (which === "its own run" ? await team.engineer.claim(task) : run).run);
    expect(await member.inbox(task)).toMatchObject([{ kind: "HAND_BACK" }]);
    await runNow(member, task);
    expect((await queuedOn(admin, task)).engineer).toContain("HAND_BACK");
    await team.engineer.work(task, (next) => answer(next, task, "WOUND_DOWN"));
    expect(await member.inbox(task)).toEqual([]);
  });
});

describe("a parent's hand-back", () => {
  async function family() {
    const { team, task: parent, member, run } = await running();
    const child = await team.task({ parent: parent.key, assignee: "captain" });
    const grandchild = await team.task({ parent: child.key, assignee: "reviewer" });
    await run.finish();
    const below = await team.reviewer.claim(grandchild);
    await request(member, parent);
    return { team, member, parent, child, grandchild, below };
  }

  it("winds the sub-tasks down first, and troubles nobody meanwhile", async () => {
    const { team, member, parent, child, grandchild, below } = await family();
    expect((await refused(below.updateTask(grandchild, { status: "DONE" }), "CONFLICT")).message).toContain(
      "Do NOT send",
    );
    await team.engineer.work(parent, (run) => refused(answer(run, parent, "WOUND_DOWN"), "OPEN_SUBTASKS"));
    await team.captain.work(child);
    await answer(below, grandchild, "WOUND_DOWN");
    await team.captain.work(child, (run) => answer(run, child, "WOUND_DOWN"));
    expect(await member.inbox()).toEqual([]);
    await team.engineer.work(parent, (run) => answer(run, parent, "WOUND_DOWN"));
    expect((await admin.task(parent)).status).toBe("CANCELLED");
  });

  it("covers what comes under it later and what leaves, until it is withdrawn", async () => {
    const { team, member, parent, child, grandchild, below } = await family();
    const filed = await below.createTask({ project: team.key, parent: parent.key });
    const moved = await admin.updateTask(await team.task(), { parent: parent.key });
    await below.updateTask(grandchild, { parent: null });
    const tasks = [child, grandchild, filed, moved];
    expect(await Promise.all(tasks.map(reasonOn))).toEqual(tasks.map(() => "Do NOT send"));
    await withdraw(member, parent);
    expect(await Promise.all(tasks.map(reasonOn))).toEqual(tasks.map(() => undefined));
    await below.updateTask(grandchild, { status: "DONE" });
  });

  it("comes to a person when a sub-task is kept", async () => {
    const { team, member, parent, child, grandchild } = await family();
    await team.engineer.work(parent);
    await team.captain.work(child, (run) => answer(run, child, "KEEP"));
    expect(await reasonOn(grandchild)).toBeUndefined();
    expect(await member.inbox(parent)).toMatchObject([{ kind: "HAND_BACK" }]);
  });
});

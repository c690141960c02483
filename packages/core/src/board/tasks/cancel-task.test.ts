import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { describe, expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;

const cancel = (client, task) => client.updateTask(task, { status: "CANCELLED" });
const request = (client, task) =>
  client.ask(`mutation { requestCancellation(task: "${task.key}", reason: "Not needed") { status } }`);
const answer = (client, task, answer) =>
  client.ask(
    `mutation { answerCancellation(task: "${task.key}", answer: ${answer}, note: "My note") { status handBack { reason } } }`,
  );
const offers = async (client, task) =>
  Object.values(await client.task(task, "viewerCanCancel viewerCanRequestCancellation"));
const statuses = (...tasks) => Promise.all(tasks.map(async (task) => (await admin.task(task)).status));

async function setUp() {
  const team = await dugout.team();
  return { team, member: await dugout.person(team.key, "MEMBER") };
}

describe("cancelling outright", () => {
  it.each(["an admin", "the CEO"])(
    "by %s stops the runs and takes the open sub-tasks with it",
    async (who) => {
      const team = await dugout.team();
      const top = await team.task();
      const middle = await team.task({ parent: top.key });
      const [leaf, done] = [
        await team.task({ parent: middle.key }),
        await team.task({ parent: top.key, status: "DONE" }),
      ];
      const run = await team.engineer.claim(leaf);
      await run.comment(leaf, "@admin may I?");
      const client =
        who === "an admin"
          ? await dugout.person(team.key, "ADMIN")
          : await (await dugout.agent("HQ", "ceo")).claim(await admin.createTask({ project: "HQ" }));

      await cancel(client, top);
      expect(await statuses(top, middle, leaf, done)).toEqual([
        "CANCELLED",
        "CANCELLED",
        "CANCELLED",
        "DONE",
      ]);
      await refused(run.comment(leaf, "Still here"), "UNAUTHENTICATED");
      for (const task of [top, middle, leaf])
        expect(await admin.runs(task)).toMatchObject([{ status: "CANCELLED" }]);
      expect(await admin.inbox(leaf)).toEqual([]);
    },
  );
});

describe("for everyone else", () => {
  it("the right is a member's, the creator's and that of the managers above the assignee", async () => {
    const { team, member } = await setUp();
    const backlog = () => team.task({ status: "BACKLOG" });
    const [captain, engineer, reviewer] = await Promise.all(
      [team.captain, team.engineer, team.reviewer].map(async (agent) =>
        agent.claim(await team.task({ assignee: agent.handle })),
      ),
    );
    const task = await backlog();
    for (const client of [engineer, reviewer, await dugout.person(team.key, "VIEWER")]) {
      expect(await offers(client, task)).toEqual([false, false]);
      await refused(cancel(client, task), "FORBIDDEN");
      await refused(request(client, task), "FORBIDDEN");
    }
    await cancel(member, await backlog());
    await cancel(reviewer, await reviewer.createTask({ project: team.key, status: "BACKLOG" }));
    await admin.mutate("updateAgent", { agent: team.engineer.id, manager: "reviewer" }, "id");
    await cancel(reviewer, await backlog());
    await cancel(captain, await backlog());
  });

  it("sub-tasks must be closed first, and an agent cannot cancel past a question", async () => {
    const { team, member } = await setUp();
    const parent = await team.task({ status: "BACKLOG" });
    const child = await team.task({ parent: parent.key, status: "BACKLOG" });
    await refused(cancel(member, parent), "OPEN_SUBTASKS");
    await team.captain.work(await team.task({ assignee: "captain" }), async (run) => {
      await run.comment(child, "@admin is this needed?");
      await refused(cancel(run, child), "AWAITING_ADMIN");
    });
    await cancel(member, child);
    await cancel(member, parent);
  });

  it("work under way is not pulled away, while a queued run is simply dropped", async () => {
    const { team, member } = await setUp();
    const visited = await team.task({ status: "BACKLOG" });
    await admin.comment(visited, "@reviewer look");
    await team.reviewer.claim(visited);
    for (const task of [
      await team.task({ status: "IN_PROGRESS" }),
      await team.task({ status: "IN_REVIEW" }),
      visited,
    ]) {
      expect(await offers(member, task)).toEqual([false, true]);
      await refused(cancel(member, task), "HAND_BACK_REQUIRED");
    }
    const queued = await team.task();
    expect(await offers(member, queued)).toEqual([true, true]);
    expect((await cancel(member, queued)).runState.badge).toBe("IDLE");
  });

  it("a member needs no hand-back where the assignee is not connected, but an agent does", async () => {
    const { team, member } = await setUp();
    const task = await team.task({ status: "IN_PROGRESS" });
    await admin.mutate("updateAgent", { agent: team.engineer.id, paused: true }, "id");
    await team.captain.work(await team.task({ assignee: "captain" }), (run) =>
      refused(cancel(run, task), "HAND_BACK_REQUIRED"),
    );
    await cancel(member, task);
  });

  it("a member cancels a standing task together with its open round", async () => {
    const { team, member } = await setUp();
    const standing = await team.task({ cadence: "P1W" });
    const round = `${team.key}-2`;
    const run = await team.engineer.claim(round);
    await cancel(member, standing);
    expect(await statuses(standing, round)).toEqual(["CANCELLED", "CANCELLED"]);
    await refused(run.comment(round, "Still here"), "UNAUTHENTICATED");
  });
});

describe("a hand-back", () => {
  it("wakes the assignee, whose WOUND_DOWN cancels the task once its sub-tasks are closed", async () => {
    const { team, member } = await setUp();
    const task = await team.task();
    const child = await team.engineer.work(task, (run) =>
      run.createTask({ project: team.key, parent: task.key, status: "BACKLOG" }),
    );
    expect((await request(member, task)).status).toBe("IN_PROGRESS");
    expect((await admin.task(task)).handBack).toEqual({
      reason: "Not needed",
      requestedBy: { handle: member.handle },
    });
    await refused(answer(member, task, "WOUND_DOWN"), "FORBIDDEN");
    await team.engineer.work(task, async (run) => {
      expect([run.run.reasons, run.briefing]).toEqual([["HAND_BACK"], expect.stringContaining("Not needed")]);
      await refused(answer(run, task, "WOUND_DOWN"), "OPEN_SUBTASKS");
      await cancel(run, child);
      expect(await answer(run, task, "WOUND_DOWN")).toEqual({ status: "CANCELLED", handBack: null });
    });
    expect((await admin.thread(task)).filter(({ body }) => body === "My note")).toHaveLength(1);
    expect(await team.engineer.queuedRun(task)).toBeUndefined();
    await refused(request(member, task), "CONFLICT");
  });

  it("that is kept leaves the task open, and tells a person or wakes an agent who asked", async () => {
    const { team, member } = await setUp();
    const task = await team.task();
    await request(member, task);
    await team.engineer.work(task, async (run) => {
      expect(await answer(run, task, "KEEP")).toEqual({ status: "IN_PROGRESS", handBack: null });
      await refused(answer(run, task, "WOUND_DOWN"), "CONFLICT");
    });
    expect(await member.inbox(task)).toHaveLength(1);

    await team.captain.work(await team.task({ assignee: "captain" }), (run) => request(run, task));
    await team.engineer.work(task, (run) => answer(run, task, "KEEP"));
    expect(await team.captain.queuedRun(task)).toMatchObject({
      reasons: ["HAND_BACK"],
      triggers: [{ body: "My note" }],
    });
  });

  it("between agents is no way to close a task that has become a standing one", async () => {
    const team = await dugout.team();
    const task = await team.task();
    await team.captain.work(await team.task({ assignee: "captain" }), (run) => request(run, task));
    await admin.updateTask(task, { cadence: "P1W" });
    await team.engineer.work(task, (run) => refused(answer(run, task, "WOUND_DOWN"), "STANDING_TASK"));
  });
});

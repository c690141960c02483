import { useDugout } from "@dugout/testkit/dugout";
import { queuedOn } from "@dugout/testkit/runs";
import { describe, expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;
const REVIEWING = { reviewer: ["READY_FOR_REVIEW"] };

async function inReview() {
  const team = await dugout.team();
  const task = await team.task();
  await team.engineer.work(task, (run) => run.updateTask(task, { status: "IN_REVIEW" }));
  const runNow = () => admin.ask(`mutation { runNow(task: "${task.key}") { id } }`);
  const stop = async (agent) =>
    admin.ask(`mutation { stopRun(run: "${(await agent.claim(task)).run.id}") { id } }`);
  return { team, task, runNow, stop };
}

describe("a task in review", () => {
  it("goes back to its reviewer when the reviewer's stopped run is released", async () => {
    const { team, task, runNow, stop } = await inReview();
    await stop(team.reviewer);
    await runNow();
    expect(await queuedOn(admin, task)).toEqual(REVIEWING);
  });

  it("goes back to its assignee, and then to its reviewer, when the assignee's stopped run is released", async () => {
    const { team, task, runNow, stop } = await inReview();
    await team.reviewer.work(task, (run) => run.comment(task, "@engineer why this way?"));
    await stop(team.engineer);
    await runNow();
    expect(await queuedOn(admin, task)).toEqual({ engineer: ["RUN_NOW"] });
    await team.engineer.work(task);
    expect(await queuedOn(admin, task)).toEqual(REVIEWING);
  });

  it("goes back to its reviewer when a comment that wakes nobody releases it", async () => {
    const { team, task, stop } = await inReview();
    const member = await dugout.person(team.key, "MEMBER");
    await stop(team.reviewer);
    await admin.comment(task, `@${member.handle} for your information`);
    expect((await admin.task(task)).hold).toBe("STOPPED");
    await admin.comment(task, "@owner a note to myself");
    expect(await queuedOn(admin, task)).toEqual(REVIEWING);
  });

  it("reaches a person as soon as its reviewer ends without a verdict, and says so", async () => {
    const { team, task, runNow } = await inReview();
    await team.reviewer.work(task);
    expect(await admin.inbox(task)).toMatchObject([
      { kind: "REVIEW", text: expect.stringMatching(/left .* in review/) },
    ]);
    expect(await admin.task(task, "waitingOnText")).toEqual({
      waitingOnText: "Waiting for a person to finish it or send it back.",
    });
    await runNow();
    await team.reviewer.work(task);
    expect(await admin.inbox(task)).toHaveLength(1);
  });

  it("is not left waiting behind a wake of its paused assignee", async () => {
    const { team, task } = await inReview();
    await admin.mutate("updateAgent", { agent: team.engineer.id, paused: true }, "id");
    await team.reviewer.work(task, (run) => run.comment(task, "@engineer why this way?"));
    expect(await admin.inbox(task)).toMatchObject([{ kind: "REVIEW" }]);
  });

  it("is held when its agents only pass it to and fro", async () => {
    const { team, task } = await inReview();
    await admin.mutate("updateProject", { project: team.key, limits: { handOffs: 4 } }, "id");
    for (const _ of [1, 2]) {
      await team.reviewer.work(task, (run) => run.comment(task, "@engineer why this way?"));
      await team.engineer.work(task);
    }
    expect((await admin.task(task)).hold).toBe("HAND_OFF_LIMIT");
  });
});

it("calls the reviewer of a task that no longer recurs once its last round closes", async () => {
  const team = await dugout.team();
  const task = await team.task({ cadence: "P1W" });
  const [round] = (await dugout.admin.task(task, "subtasks { nodes { key } }")).subtasks.nodes;
  await dugout.admin.updateTask(task, { cadence: null, status: "IN_REVIEW" });
  await team.reviewer.work(task);
  await dugout.admin.updateTask(round, { status: "DONE" });
  expect(await team.reviewer.queuedRun(task)).toMatchObject({ reasons: ["READY_FOR_REVIEW"] });
});

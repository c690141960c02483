import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { queuedOn, runNow } from "@dugout/testkit/runs";
import { statementsOf } from "@dugout/testkit/statements";
import { expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;

async function withBlocker() {
  const team = await dugout.team();
  return { team, blocker: await team.task({ status: "BACKLOG" }) };
}

it("lets no blocked task into progress or review, and no agent finish one", async () => {
  const { team, blocker } = await withBlocker();
  const task = await team.task({ blockedBy: [blocker.key] });
  await runNow(admin, task);
  const run = await team.engineer.claim(task);
  for (const status of ["IN_PROGRESS", "IN_REVIEW"]) {
    await refused(team.task({ status, blockedBy: [blocker.key] }), "CONFLICT");
    await refused(admin.updateTask(task, { status }), "CONFLICT");
    await refused(run.comment(task, "On it.", { status }), "CONFLICT");
  }
  expect((await refused(run.updateTask(task, { status: "DONE" }), "CONFLICT")).message).toContain(
    blocker.key,
  );
  await admin.updateTask(task, { status: "DONE" });
  await refused(admin.updateTask(task, { status: "IN_REVIEW" }), "CONFLICT");
});

it.each(["IN_PROGRESS", "TODO"])(
  "has work that was blocked in review and sent back to %s wait for its blocker",
  async (status) => {
    const { team, blocker } = await withBlocker();
    const task = await team.task({ status: "IN_REVIEW" });
    await team.reviewer.work(task, (run) => run.updateTask(task, { addBlockers: [blocker.key], status }));
    expect(await admin.task(task)).toMatchObject({ status: "TODO", waitingOn: "BLOCKER" });
    expect(await queuedOn(admin, task)).toEqual({});
    await admin.updateTask(blocker, { status: "DONE" });
    expect(await queuedOn(admin, task)).toEqual({ engineer: ["UNBLOCKED"] });
  },
);

it("calls the reviewer again once work in review is no longer blocked", async () => {
  const { team, blocker } = await withBlocker();
  const task = await team.task({ status: "IN_REVIEW" });
  await team.reviewer.work(task, (run) => run.updateTask(task, { addBlockers: [blocker.key] }));
  await admin.updateTask(blocker, { status: "DONE" });
  expect(await queuedOn(admin, task)).toEqual({ reviewer: ["READY_FOR_REVIEW"] });
});

it("does not start a blocked parent when its last sub-task closes", async () => {
  const { team, blocker } = await withBlocker();
  const task = await team.task({ blockedBy: [blocker.key] });
  await admin.updateTask(await team.task({ parent: task.key }), { status: "DONE" });
  expect(await queuedOn(admin, task)).toEqual({});
});

it("finds a circle through a long chain without a query for each link", async () => {
  const project = await dugout.project();
  const file = (input = {}) => admin.createTask({ project, status: "BACKLOG", ...input });
  const chain = [await file()];
  while (chain.length < 40) {
    const task = await file({ blockedBy: [chain.at(-1).key] });
    const parent = await file();
    await admin.updateTask(task, { parent: parent.key });
    chain.push(task, parent);
  }
  await dugout.restart();
  const circleTo = (last) =>
    statementsOf(() => refused(admin.updateTask(chain[0], { blockedBy: [last.key] }), "BLOCKER_CYCLE"));
  expect((await circleTo(chain.at(-1))).length).toBe((await circleTo(chain[10])).length);
});

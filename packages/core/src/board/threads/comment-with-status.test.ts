import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { noticesOn, queuedOn } from "@dugout/testkit/runs";
import { expect, it } from "vitest";

const dugout = useDugout();

async function inReview() {
  const team = await dugout.team();
  const task = await team.task();
  await team.engineer.work(task, (run) => run.updateTask(task, { status: "IN_REVIEW" }));
  await team.reviewer.work(task);
  return { team, task };
}

it("sends work back with a comment in one run, and not again when repeated", async () => {
  const { task } = await inReview();
  const send = () =>
    dugout.admin.comment(task, "In euros.", { status: "IN_PROGRESS", idempotencyKey: "once" });
  await send();
  expect((await queuedOn(dugout.admin, task)).engineer.toSorted()).toEqual(["COMMENT", "SENT_BACK"]);
  await dugout.admin.updateTask(task, { status: "IN_REVIEW" });
  await send();
  expect((await dugout.admin.task(task)).status).toBe("IN_REVIEW");
});

it("approves with a comment, and wakes no assignee", async () => {
  const { task } = await inReview();
  await dugout.admin.comment(task, "Thank you.", { status: "DONE" });
  expect((await dugout.admin.task(task)).status).toBe("DONE");
  expect(await queuedOn(dugout.admin, task)).toEqual({});
});

it("posts nothing where the status is refused, be it for a gate that the comment itself sets", async () => {
  const team = await dugout.team();
  const task = await team.task();
  const run = await team.engineer.claim(task);
  const before = await dugout.admin.thread(task);
  await refused(run.comment(task, "@admin which currency?", { status: "DONE" }), "AWAITING_ADMIN");
  expect(await dugout.admin.thread(task)).toEqual(before);
});

it.each(["DONE", "CANCELLED", "BACKLOG"])(
  "wakes whom a person mentions while setting %s, and nobody else",
  async (status) => {
    const { team, task } = await inReview();
    await dugout.admin.comment(task, "@captain please announce it", { status });
    expect(await queuedOn(dugout.admin, task)).toEqual({ captain: ["MENTION"] });
    expect((await team.captain.claim(task)).run.triggers).toMatchObject([
      { body: "@captain please announce it" },
    ]);
  },
);

it("starts no run with the comment that puts a task in the backlog", async () => {
  const { task } = await inReview();
  await dugout.admin.comment(task, "Not this month.", { status: "BACKLOG" });
  expect(await queuedOn(dugout.admin, task)).toEqual({});
});

it("says why an agent's mention woke nobody as it finished, and keeps a person's earlier one", async () => {
  const team = await dugout.team();
  const task = await team.task();
  await dugout.admin.comment(task, "@captain what did this cost?");
  await team.engineer.work(task, (run) => run.comment(task, "@reviewer have a look", { status: "DONE" }));
  expect(await noticesOn(dugout.admin, task)).toContain("@reviewer was not woken: the task is closed");
  expect(await queuedOn(dugout.admin, task)).toEqual({ captain: ["MENTION"] });
});

it("gives the Coach, who may only comment, no way to move a task", async () => {
  const team = await dugout.team();
  const coach = await dugout.agent("HQ", "coach");
  const task = await team.task({ status: "BACKLOG" });
  await dugout.admin.comment(task, "@coach have a look");
  const run = await coach.claim(task);
  await refused(run.comment(task, "Go ahead.", { status: "TODO" }), "FORBIDDEN");
  await run.comment(task, "Go ahead.");
});

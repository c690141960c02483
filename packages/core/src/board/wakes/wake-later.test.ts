import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { queuedOn, runNow, updateProject } from "@dugout/testkit/runs";
import { expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;

const wakeLater = (client, task, at, reason = "the DNS change") =>
  client.ask(
    "mutation ($task: ID!, $at: String!, $reason: String) { wakeLater(task: $task, at: $at, reason: $reason) { wakeAt } }",
    {
      task: task.key,
      at,
      reason,
    },
  );

it("leaves a task alone until the time that its assignee named, in the team's zone, and then says why", async () => {
  const team = await dugout.team({ timeZone: "Europe/Paris" });
  expect(await admin.ask('{ project(key: "HQ") { timeZone } }')).toEqual({ timeZone: "Europe/Paris" });
  const task = await team.task();
  const { wakeAt } = await team.engineer.work(task, (run) => wakeLater(run, task, "2030-01-07T15:00"));
  expect(wakeAt).toBe("2030-01-07T14:00:00.000Z");
  await dugout.advance({ hours: 4, minutes: 59 });
  expect(await queuedOn(admin, task)).toEqual({});
  expect(await admin.task(task, "waitingOn waitingOnText")).toEqual({
    waitingOn: "TIME",
    waitingOnText: "@engineer waits until Mon 7 Jan 2030, 15:00 (Europe/Paris): the DNS change",
  });
  await dugout.restart();
  await dugout.advance({ minutes: 1 });
  expect(await queuedOn(admin, task)).toEqual({ engineer: ["WAKE_LATER"] });
  expect((await team.engineer.claim(task)).briefing).toContain('asked to be woken now: "the DNS change"');
  expect(await admin.task(task, "waitingOn wakeAt")).toEqual({ waitingOn: null, wakeAt: null });
});

it("refuses a time that is none, past or far off, and anybody but the assignee", async () => {
  const team = await dugout.team();
  const task = await team.task();
  const run = await team.engineer.claim(task);
  for (const at of ["soon", "2020-01-01", "PT5S", "P1Y", "-PT1H"])
    await refused(wakeLater(run, task, at), "BAD_INPUT");
  await refused(wakeLater(run, task, "PT1H", null), "BAD_INPUT");
  await refused(wakeLater(admin, task, "PT1H"), "FORBIDDEN");
  await run.updateTask(task, { status: "IN_REVIEW" });
  await refused(wakeLater(run, task, "PT1H"), "CONFLICT");
});

it.each([
  ["Run now", (task) => runNow(admin, task)],
  ["another assignee", (task) => admin.updateTask(task, { assignee: "captain" })],
  ["the backlog", (task) => admin.updateTask(task, { status: "BACKLOG" })],
  ["a person's taking it", (task) => admin.updateTask(task, { takenBy: "owner" })],
])("ends the wait on %s", async (_, act) => {
  const team = await dugout.team();
  const task = await team.task();
  await team.engineer.work(task, (run) => wakeLater(run, task, "P1D"));
  await act(task);
  expect(await admin.task(task, "wakeAt")).toEqual({ wakeAt: null });
});

it("holds a task that its agent keeps putting off", async () => {
  const team = await dugout.team();
  await updateProject(admin, team.key, { limits: { handOffs: 2 } });
  const task = await team.task();
  for (let times = 0; times < 3; times++) {
    await team.engineer.work(task, (run) => wakeLater(run, task, "PT1M"));
    await dugout.advance({ minutes: 1 });
  }
  expect((await admin.task(task)).hold).toBe("HAND_OFF_LIMIT");
});

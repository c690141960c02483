import { useDugout } from "@dugout/testkit/dugout";
import { ended, settled, useProvider } from "@dugout/testkit/models";
import { call } from "@dugout/testkit/provider";
import { stopRun, updateProject } from "@dugout/testkit/runs";
import { expect, it } from "vitest";

const dugout = useDugout();
const provider = useProvider(dugout);
const { admin } = dugout;

it("calls no model for a week while tasks wait on a person, a blocker and their next round", async () => {
  const project = await dugout.project();
  // Look-alike titles would give the Coach's retrospective a signal to judge.
  const titles = [
    "Pick a colour",
    "Paint the footer",
    "Send invoices",
    "Audit sign-in",
    "Tidy logs",
    "Rename it",
    "Go mobile",
  ];
  const create = (fields = {}) =>
    admin.createTask({ project, assignee: "engineer", title: titles.shift(), ...fields });
  provider.script({ task: `${project}-1` }, call("add_comment", { body: "@admin which colour?" }));
  const asking = await create();
  const blocked = await create({ blockedBy: [asking.key] });
  const standing = await create({ cadence: "0 9 15 * *" });
  const inReview = await create({ status: "IN_REVIEW", reviewer: "owner" });
  const resting = await create();
  for (const task of [asking, resting]) await ended(dugout, task);
  await updateProject(admin, project, { dailyRunLimit: 0 });
  const [stopped, backlog] = [await create(), await create({ status: "BACKLOG" })];
  await stopRun(admin, (await admin.runs(stopped))[0]);
  await updateProject(admin, project, { dailyRunLimit: 500 });

  const tasks = [asking, blocked, standing, inReview, resting, stopped, backlog];
  const state = () => Promise.all(tasks.map((task) => admin.task(task, "waitingOn runs { totalCount }")));
  const [before, requests] = [await state(), provider.requests.length];
  expect(before.map((task) => task.waitingOn)).toEqual([
    "QUESTION",
    "BLOCKER",
    "NEXT_ROUND",
    "REVIEWER",
    "NOTHING_TO_DO",
    "HOLD",
    null,
  ]);
  // The first day's heartbeats pass every limit that counts them. After those, only the time itself can matter.
  for (let beat = 0; beat < 48; beat++) await dugout.advance({ minutes: 30 });
  for (let beat = 0; beat < 6 * 4; beat++) await dugout.advance({ hours: 6 });
  expect(await state()).toEqual(before);
  expect(provider.requests.slice(requests).map((request) => request.agent)).toEqual([]);
  expect((await admin.task(standing)).lastCheckedAt).toBe(dugout.now.toISOString());

  await dugout.advance({ days: 1 });
  const [round] = (await admin.task(standing, "subtasks { nodes { key } }")).subtasks.nodes;
  await ended(dugout, round);
  expect(provider.requests.slice(requests).map((request) => request.task)).toEqual([round.key]);
});

it("stops two models that mention each other for ever", async () => {
  const project = await dugout.project();
  const task = `${project}-1`;
  provider.script({ task, agent: "engineer" }, "@reviewer your turn");
  provider.script({ task, agent: "reviewer" }, "@engineer your turn");
  await admin.createTask({ project, assignee: "engineer" });
  for (const runs of [9, 18]) {
    await ended(dugout, task, runs);
    expect(await settled(dugout, task)).toHaveLength(runs);
    expect(await admin.inbox(task)).toMatchObject([{ kind: "HOLD" }]);
    if (runs === 9) await admin.comment(task, "@reviewer carry on");
  }
});

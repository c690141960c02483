import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;

async function memberOf(...teams) {
  const member = await dugout.person(teams[0].key, "MEMBER");
  for (const { key } of teams.slice(1)) await dugout.setRole(key, member.id, "VIEWER");
  return member;
}

it("lists the runs of every project that the caller can see, newest first, by status and by project", async () => {
  const [one, two, hidden] = [await dugout.team(), await dugout.team(), await dugout.team()];
  const member = await memberOf(one, two);
  const [failed, running, queued] = [await one.task(), await two.task(), await one.task()];
  await hidden.task();
  await (await one.engineer.claim(failed)).finish("FAILED", "Broken");
  await (await two.engineer.claim(running)).report({ inputTokens: 10, cost: 0.25 });
  const runs = async (args) =>
    (await member.ask(`{ runs(${args}) { nodes { cost task { key } } } }`)).nodes.map(({ task, cost }) => [
      task.key,
      cost,
    ]);

  expect(await runs("first: 10")).toEqual([
    [queued.key, null],
    [running.key, 0.25],
    [failed.key, null],
  ]);
  expect(await runs("status: [RUNNING, QUEUED]")).toEqual([
    [queued.key, null],
    [running.key, 0.25],
  ]);
  expect(await runs("status: [FAILED]")).toEqual([[failed.key, null]]);
  expect(await runs(`project: "${two.key}"`)).toEqual([[running.key, 0.25]]);
  const { pageInfo } = await member.ask("{ runs(first: 2) { pageInfo { endCursor } } }");
  expect(await runs(`after: "${pageInfo.endCursor}"`)).toEqual([[failed.key, null]]);
  await refused(runs(`project: "${hidden.key}"`), "NOT_FOUND");
});

it("says what is stuck and why, with a cause that stops many tasks listed once", async () => {
  const [team, paused, poor, hidden] = [
    await dugout.team(),
    await dugout.team(),
    await dugout.team(),
    await dugout.team(),
  ];
  const member = await memberOf(team, paused, poor);
  const ask = async (from) => {
    const task = await from.task();
    await from.engineer.work(task, (run) => run.comment(task, "@admin May I?"));
    return task;
  };
  const [asking] = [await ask(team), await ask(hidden)];
  const [failing, resting, fine] = [await team.task(), await team.task(), await team.task()];
  await (await team.engineer.claim(failing)).finish("FAILED", "Broken");
  await (await team.engineer.claim(resting)).finish("NOTHING_TO_DO");
  await team.task({ blockedBy: [fine.key] });
  await admin.mutate("updateAgent", { agent: paused.engineer.id, paused: true }, "id");
  for (const each of [paused, paused, poor]) await each.task();
  await admin.mutate("updateProject", { project: poor.key, dailyRunLimit: 0 }, "id");

  const stuck = async () =>
    (await member.ask("{ stuck { text project { key } task { key } agent { handle } } }")).map(
      ({ text, project, task, agent }) => `${task?.key ?? agent?.handle ?? project.key}: ${text}`,
    );
  expect(await stuck()).toEqual([
    `${poor.key}: The daily budget is 0, so no run starts until an admin raises it.`,
    `engineer: Work in ${paused.key} waits for @engineer, who is paused.`,
    `${asking.key}: Waiting for a person to answer @engineer.`,
    `${failing.key}: Its last run has failed. It is tried again.`,
    `${resting.key}: Waiting for a person: @engineer found nothing to do.`,
  ]);
  await member.comment(asking, "Yes.");
  await admin.updateTask(failing, { status: "CANCELLED" });
  expect(await stuck()).toHaveLength(3);
});

it("adds up the day and the month in each project's own time zone, and never takes unknown for free", async () => {
  const [here, ahead, hidden] = [await dugout.team(), await dugout.team(), await dugout.team()];
  await admin.mutate("updateProject", { project: ahead.key, timeZone: "Pacific/Auckland" }, "id");
  const member = await memberOf(here, ahead);
  const spend = async (team, usage) => team.engineer.work(await team.task(), (run) => run.report(usage));
  const spending = () =>
    member.ask(`{ spending(days: 2) {
      today { cost unpricedTokens } month { cost unpricedTokens } byProject { project { key } cost } days { day cost runs } } }`);
  dugout.now = new Date("2030-01-31T09:00:00Z");
  await spend(here, { inputTokens: 100 });
  expect((await spending()).today).toEqual({ cost: null, unpricedTokens: 100 });
  for (const [team, cost] of [
    [here, 1],
    [ahead, 2],
    [hidden, 64],
  ])
    await spend(team, { inputTokens: 1, cost });

  // February has begun in Auckland.
  dugout.now = new Date("2030-01-31T12:00:00Z");
  await spend(ahead, { inputTokens: 1, cost: 4 });
  expect(await spending()).toEqual({
    today: { cost: 5, unpricedTokens: 100 },
    month: { cost: 5, unpricedTokens: 100 },
    byProject: [
      { project: { key: ahead.key }, cost: 4 },
      { project: { key: here.key }, cost: 1 },
    ],
    days: [
      { day: "2030-01-31", cost: 3, runs: 3 },
      { day: "2030-02-01", cost: 4, runs: 1 },
    ],
  });
});

it("tells of activity in the caller's projects, spending included, and in no others", async () => {
  const [team, hidden] = [await dugout.team(), await dugout.team()];
  const member = await memberOf(team);
  const run = await team.engineer.claim(await team.task());
  const activity = member.subscribe("subscription { activity { key } }");
  expect(await activity.next()).toEqual([]);
  await hidden.task();
  await run.report({ inputTokens: 5 });
  expect(await activity.next((projects) => projects.length > 0)).toEqual([{ key: team.key }]);
});

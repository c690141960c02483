import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { noticesOn, updateAgent, updateProject } from "@dugout/testkit/runs";
import { expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;

const project = (key, selection) => admin.ask(`{ project(key: "${key}") { ${selection} } }`);
const items = async (key) => {
  const { nodes } = await admin.ask("{ inbox(first: 200) { nodes { kind text open project { key } } } }");
  return nodes.filter((item) => item.open && item.project.key === key && item.kind.startsWith("BUDGET"));
};
const kinds = async (key) => (await items(key)).map((item) => item.kind);
const use = (agent, task, usage) => agent.work(task, (run) => run.report(usage));

it("adds up a task's runs with those of all the tasks under it, and says what had no price", async () => {
  const team = await dugout.team();
  const top = await team.task({ assignee: "captain" });
  const spent = (task) => admin.task(task, "cost tokens unpricedTokens");
  expect(await spent(top)).toEqual({ cost: null, tokens: 0, unpricedTokens: 0 });
  await use(team.captain, top, { inputTokens: 100, outputTokens: 10, cachedTokens: 1000 });
  expect(await spent(top)).toEqual({ cost: null, tokens: 210, unpricedTokens: 210 });

  const part = await team.task({ parent: top.key });
  await use(team.engineer, part, { inputTokens: 1000, cost: 0.5 });
  await use(team.engineer, await team.task({ parent: part.key }), { inputTokens: 2000, cost: 1 });
  await use(team.engineer, await team.task(), { inputTokens: 4000, cost: 2 });
  expect(await spent(part)).toEqual({ cost: 1.5, tokens: 3000, unpricedTokens: 0 });
  expect(await spent(top)).toEqual({ cost: 1.5, tokens: 3210, unpricedTokens: 210 });

  const month = "monthSpending { month cost byAgent { agent { handle } cost } byModel { model tokens } }";
  expect((await project(team.key, month)).monthSpending).toEqual({
    month: "2030-01",
    cost: 3.5,
    byAgent: [
      { agent: { handle: "engineer" }, cost: 3.5 },
      { agent: { handle: "captain" }, cost: null },
    ],
    byModel: [{ model: null, tokens: 7210 }],
  });
  await refused(project(team.key, 'monthSpending(month: "May") { cost }'), "BAD_INPUT");
});

it("warns at 80% of a project's limit, cuts a run short at 100%, and goes on once it is raised or removed", async () => {
  const team = await dugout.team();
  await refused(updateProject(admin, team.key, { monthlyCostLimit: -1 }), "BAD_INPUT");
  await updateProject(admin, team.key, { monthlyCostLimit: 10 });
  const task = await team.task();
  const run = await team.engineer.claim(task);
  expect((await run.report({ inputTokens: 1, cost: 8 })).status).toBe("RUNNING");
  expect(await kinds(team.key)).toEqual(["BUDGET_WARNING"]);
  expect((await run.report({ inputTokens: 1, cost: 2 })).status).toBe("CANCELLED");
  expect(await items(team.key)).toMatchObject([{ kind: "BUDGET", text: expect.stringContaining("$10.00") }]);
  expect(await noticesOn(admin, task)).toContain("monthly limit of $10.00 is spent");
  expect(await admin.task(task)).toMatchObject({
    waitingOn: "BUDGET",
    runState: { queueReason: "OVER_BUDGET" },
  });
  await refused(team.engineer.claim(task), "CONFLICT");

  await updateProject(admin, team.key, { monthlyCostLimit: 11 });
  expect(await kinds(team.key)).toEqual([]);
  await (await team.engineer.claim(task)).report({ inputTokens: 1, cost: 1 });
  expect((await project(team.key, "budgetLevel")).budgetLevel).toBe("SPENT");
  await updateProject(admin, team.key, { monthlyCostLimit: null });
  expect((await team.engineer.claim(task)).run.status).toBe("RUNNING");
});

it("keeps back only the agent whose own limit is spent", async () => {
  const team = await dugout.team();
  await updateAgent(admin, team.engineer, { monthlyCostLimit: 2 });
  const task = await team.task();
  expect((await (await team.engineer.claim(task)).report({ inputTokens: 1, cost: 2 })).status).toBe(
    "CANCELLED",
  );
  expect((await admin.task(task, "waitingOnText")).waitingOnText).toContain("has spent its monthly limit");
  expect([await kinds(team.key), (await admin.task(task)).waitingOn]).toEqual([["BUDGET"], "BUDGET"]);
  await refused(team.engineer.start(task), "CONFLICT");
  await use(team.captain, await team.task({ assignee: "captain" }), { inputTokens: 1, cost: 50 });

  await updateAgent(admin, team.engineer, { monthlyCostLimit: 20 });
  expect(await kinds(team.key)).toEqual([]);
  expect((await team.engineer.claim(task)).run.status).toBe("RUNNING");
});

it("counts the CEO's limit over all projects, and keeps it from those who cannot see HQ", async () => {
  const ceo = await dugout.agent("HQ", "ceo");
  await updateAgent(admin, ceo, { monthlyCostLimit: 5 });
  const [one, other] = [await dugout.team(), await dugout.team()];
  await use(ceo, await one.task({ assignee: "ceo" }), { inputTokens: 1, cost: 3 });
  const run = await ceo.claim(await other.task({ assignee: "ceo" }));
  expect((await run.report({ inputTokens: 1, cost: 3 })).status).toBe("CANCELLED");
  expect([await kinds("HQ"), await kinds(other.key)]).toEqual([["BUDGET"], []]);
  const query = `{ project(key: "${one.key}") { agent(handle: "ceo") { monthlyCostLimit monthSpending { cost } } } }`;
  expect((await admin.ask(query)).agent).toEqual({ monthlyCostLimit: 5, monthSpending: { cost: 6 } });
  const outsider = await dugout.person(one.key, "ADMIN");
  expect((await outsider.ask(query)).agent).toEqual({ monthlyCostLimit: null, monthSpending: null });
});

it("tells the admins once that a limit leaves out tokens without a price", async () => {
  const team = await dugout.team();
  const run = await team.engineer.claim(await team.task());
  await run.report({ inputTokens: 1 });
  expect(await items(team.key)).toEqual([]);
  await updateProject(admin, team.key, { monthlyCostLimit: 10 });
  await run.report({ inputTokens: 1 });
  await run.report({ inputTokens: 1 });
  expect(await items(team.key)).toMatchObject([
    { text: expect.stringContaining("does not count what @engineer") },
  ]);
});

it("begins a month at the project's own midnight", async () => {
  const team = await dugout.team();
  await updateProject(admin, team.key, { monthlyCostLimit: 1, timeZone: "Asia/Tokyo" });
  await updateAgent(admin, team.engineer, { monthlyCostLimit: 1 });
  const task = await team.task();
  await (await team.engineer.claim(task)).report({ inputTokens: 1, cost: 1 });
  await dugout.advance({ seconds: (Date.parse("2030-01-31T14:59:00Z") - dugout.now.getTime()) / 1000 });
  expect(await kinds(team.key)).toEqual(["BUDGET", "BUDGET"]);
  await dugout.advance({ minutes: 1 });
  expect(await kinds(team.key)).toEqual([]);
  expect((await team.engineer.claim(task)).run.status).toBe("RUNNING");
  expect(
    await project(team.key, 'monthSpending { cost } last: monthSpending(month: "2030-01") { cost }'),
  ).toEqual({
    monthSpending: { cost: 0 },
    last: { cost: 1 },
  });
});

import { useDugout } from "@dugout/testkit/dugout";
import { useProvider } from "@dugout/testkit/models";
import { startReceiver } from "@dugout/testkit/receiver";
import { queuedOn, runNow, stopRun, updateAgent, updateProject } from "@dugout/testkit/runs";
import { describe, expect, it, onTestFinished } from "vitest";

const dugout = useDugout();
const { admin } = dugout;

async function setUp() {
  const team = await dugout.team();
  const receiver = await startReceiver(admin, { project: team.key });
  onTestFinished(receiver.stop);
  const boss = await dugout.person(team.key, "ADMIN");
  const items = async () =>
    (await boss.ask("{ inbox { nodes { id kind text agent { handle } run { id } } } }")).nodes;
  return {
    team,
    boss,
    items,
    member: await dugout.person(team.key, "MEMBER"),
    heard: () => receiver.messages,
  };
}

async function pass(seconds: number) {
  for (let passed = 0; passed < seconds; passed += 15) await dugout.advance({ seconds: 15 });
}

describe("the budget", () => {
  it("warns at 80%, and when spent says so on the waiting tasks and in one item, until the next day", async () => {
    const { team, items, heard } = await setUp();
    await updateProject(admin, team.key, { dailyRunLimit: 5 });
    const spend = async () => team.engineer.claim(await team.task());
    for (let runs = 0; runs < 3; runs++) await spend();
    expect(await items()).toEqual([]);
    await spend();
    expect(await items()).toMatchObject([
      { kind: "BUDGET_WARNING", text: expect.stringContaining("4 of 5 runs") },
    ]);

    const last = await spend();
    const inReview = await team.task({ status: "IN_REVIEW" });
    const tasks = [await team.task(), inReview, last.run.task, await team.task({ status: "BACKLOG" })];
    const waits = () => Promise.all(tasks.map(async (task) => (await admin.task(task)).waitingOn));
    expect(await waits()).toEqual(["BUDGET", "BUDGET", null, null]);
    expect((await admin.task(inReview, "waitingOnText")).waitingOnText).toMatch(/budget is spent.*midnight/);
    await pass(30);
    expect(await items()).toMatchObject([{ kind: "BUDGET" }]);
    await expect
      .poll(() => heard().map(({ type }) => type))
      .toEqual(["inbox.budget_warning", "inbox.budget"]);

    await dugout.advance({ days: 1 });
    expect([await items(), await waits()]).toEqual([[], [null, "REVIEWER", null, null]]);
  });

  it("follows tokens, and an admin's change at once", async () => {
    const { team, items } = await setUp();
    const level = async () =>
      (await admin.ask(`{ project(key: "${team.key}") { budgetLevel } }`)).budgetLevel;
    await updateProject(admin, team.key, { dailyTokenLimit: 1000 });
    const task = await team.task();
    await (await team.engineer.claim(task)).report({ outputTokens: 1000 });
    expect([await level(), (await admin.task(task)).waitingOn]).toEqual(["SPENT", "BUDGET"]);
    await updateProject(admin, team.key, { dailyTokenLimit: 1100 });
    expect([await level(), await items()]).toEqual(["LOW", []]);
    await updateProject(admin, team.key, { dailyRunLimit: 0 });
    expect(await items()).toMatchObject([{ kind: "BUDGET", text: expect.stringContaining("is 0") }]);
  });
});

describe("a hold's item", () => {
  it("keeps the error though somebody commented during the run, and reaches whoever filed the task", async () => {
    const { team, member, items } = await setUp();
    await updateProject(admin, team.key, { limits: { attempts: 1 } });
    const task = await member.createTask({ project: team.key, assignee: "engineer" });
    const run = await team.engineer.claim(task);
    await member.comment(task, "How is it going?");
    await run.finish("FAILED", "No disk left.");
    const item = { kind: "HOLD", text: expect.stringContaining("No disk left.") };
    expect(await items()).toMatchObject([{ ...item, run: { id: run.run.id } }]);
    expect(await member.inbox(task)).toMatchObject([item]);
    await runNow(member, task);
    expect([await items(), await member.inbox()]).toEqual([[], []]);
  });

  it("is not left open by a write that both places and releases the hold", async () => {
    const { team } = await setUp();
    await updateProject(admin, team.key, { limits: { handOffs: 1 } });
    const task = await team.task();
    await team.engineer.work(task, (run) => run.comment(task, "@reviewer look"));
    await team.reviewer.work(task);
    await team.engineer.work(await team.task(), (run) =>
      run.updateTask(task, { assignee: "captain", status: "DONE" }),
    );
    expect((await admin.thread(task)).map(({ text }) => text).join()).toContain("On hold.");
    expect((await admin.task(task)).hold).toBeNull();
    expect((await admin.inbox(task)).map(({ kind }) => kind)).not.toContain("HOLD");
  });

  it("comes once for a stopped task that nobody has picked up by the next heartbeat", async () => {
    const { team, member } = await setUp();
    const task = await member.createTask({ project: team.key, assignee: "engineer" });
    await stopRun(admin, await team.engineer.queuedRun(task));
    for (const _ of [1, 2]) await dugout.advance({ minutes: 30 });
    for (const person of [member, admin]) expect(await person.inbox(task)).toMatchObject([{ kind: "HOLD" }]);
  });
});

describe("an agent that is away", () => {
  it("has one item however many tasks wait, which webhooks carry, until it is back", async () => {
    const { team, items, heard } = await setUp();
    await pass(60);
    const underWay = await team.task();
    await team.engineer.work(underWay);
    for (const agent of [team.engineer, team.reviewer, team.captain])
      await updateAgent(admin, agent, { paused: true });
    for (const _ of [1, 2]) await team.task({ status: "IN_REVIEW" });
    await team.task({ assignee: "captain", status: "BACKLOG" });
    await pass(45);
    const away = async () => (await items()).map(({ agent }) => agent.handle).sort();
    expect(await away()).toEqual(["engineer", "reviewer"]);
    await expect
      .poll(() =>
        heard()
          .map(({ type, data }) => `${type} ${data.agent}`)
          .sort(),
      )
      .toEqual(["inbox.connection engineer", "inbox.connection reviewer"]);
    await updateAgent(admin, team.reviewer, { paused: false });
    expect(await away()).toEqual(["engineer"]);
    await admin.updateTask(underWay, { assignee: "reviewer" });
    await pass(15);
    expect(await away()).toEqual([]);
  });

  it("that claims nothing keeps its one item through new wakes, until it subscribes", async () => {
    const { team, items } = await setUp();
    const task = await team.task();
    await pass(90);
    const first = await items();
    expect(first).toMatchObject([{ kind: "CONNECTION", text: expect.stringContaining("claims no runs") }]);
    await admin.comment(task, "Hello?");
    await pass(90);
    expect(await items()).toEqual(first);
    await team.engineer.subscribe("subscription { assignedRuns { id } }").next();
    expect([await items(), await queuedOn(admin, task)]).toMatchObject([[], { engineer: expect.anything() }]);
  });

  it("is told of only once in the first minute of a project that has no credential", async () => {
    const project = await dugout.project();
    const boss = await dugout.person(project, "ADMIN");
    for (const assignee of ["captain", "engineer", "reviewer"]) await admin.createTask({ project, assignee });
    await pass(45);
    expect(await boss.inbox()).toHaveLength(1);
    await pass(30);
    expect(await boss.inbox()).toHaveLength(3);
  });
});

describe("a Coach", () => {
  const dugout = useDugout();

  it("is missed only once it is connected and claims no review, and until it subscribes", async () => {
    const team = await dugout.team();
    const boss = await dugout.person(team.key, "ADMIN");
    const missed = async () => {
      for (let sweeps = 0; sweeps < 6; sweeps++) await dugout.advance({ seconds: 15 });
      const { nodes } = await boss.ask("{ inbox { nodes { kind text } } }");
      return nodes.filter(({ kind }) => kind === "CONNECTION").map(({ text }) => text);
    };
    const task = await team.task();
    await team.engineer.work(task);
    await dugout.admin.updateTask(task, { status: "DONE" });
    expect(await missed()).toEqual([]);
    const coach = await dugout.agent("HQ", "coach");
    expect(await missed()).toEqual([expect.stringContaining("waits for @coach, who claims no runs")]);
    await coach.subscribe("subscription { assignedRuns { id } }").next();
    expect(await boss.inbox()).not.toContainEqual(expect.objectContaining({ kind: "CONNECTION" }));
  });
});

describe("a credential that its provider refuses", () => {
  const dugout = useDugout();
  const provider = useProvider(dugout);

  it("is heard of at once by the webhook of the project whose work it stops", async () => {
    const project = await dugout.project();
    const receiver = await startReceiver(dugout.admin, { project });
    onTestFinished(receiver.stop);
    provider.apiKey = "sk-another-0123456789";
    await dugout.admin.createTask({ project, assignee: "engineer" });
    await expect
      .poll(() => receiver.messages)
      .toMatchObject([{ type: "inbox.connection", data: { agent: "engineer", project } }]);
  });
});

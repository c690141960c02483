import { useDugout } from "@dugout/testkit/dugout";
import { ended, useProvider } from "@dugout/testkit/models";
import { hang } from "@dugout/testkit/provider";
import { startReceiver } from "@dugout/testkit/receiver";
import { queuedOn, updateProject } from "@dugout/testkit/runs";
import { describe, expect, it, onTestFinished, vi } from "vitest";

describe("with a clock that is set by hand", () => {
  const dugout = useDugout();
  const provider = useProvider(dugout);
  const { admin } = dugout;
  const statuses = async (task) => (await admin.runs(task)).map((run) => run.status);
  const pass = async (seconds: number, each: () => unknown = () => {}) => {
    for (let passed = 0; passed < seconds; passed += 15) {
      await each();
      await dugout.advance({ seconds: 15 });
    }
  };

  it("a jump ahead does not count towards a run's time limit, which still holds", async () => {
    const team = await dugout.team();
    await updateProject(admin, team.key, { limits: { runMinutes: 3 } });
    const task = await team.task();
    const run = await team.engineer.claim(task);
    dugout.now = new Date(dugout.now.getTime() + 2 * 3_600_000);
    await pass(150, () => run.report());
    expect(await statuses(task)).toEqual(["RUNNING"]);
    await pass(45, () => run.report());
    expect((await admin.runs(task))[0].error).toMatch(/time limit/);
  });

  it("set back, a dead run ends, a retry comes and an unclaimed run is noticed", async () => {
    const team = await dugout.team();
    const [dead, failed, unclaimed] = [
      await team.task(),
      await team.task(),
      await team.task({ assignee: "captain" }),
    ];
    await team.engineer.claim(dead);
    await (await team.engineer.claim(failed)).finish("FAILED");
    await pass(15);
    await dugout.advance({ hours: -5 });
    expect([await statuses(dead), await queuedOn(admin, failed)]).toEqual([
      ["RUNNING"],
      { engineer: ["ASSIGNED"] },
    ]);
    await pass(75);
    for (const task of [dead, unclaimed]) expect(await statuses(task)).toEqual(["FAILED"]);
  });

  it("set back, a provider's pause ends", async () => {
    const project = await dugout.project();
    const error = {
      status: 429,
      body: { error: { message: "Slow down" } },
      headers: { "retry-after": "600" },
    };
    provider.script({ task: `${project}-1` }, { error });
    const task = await admin.createTask({ project });
    await ended(dugout, task);
    expect((await admin.task(task)).runState.queueReason).toBe("RATE_LIMITED");
    provider.script({ task: task.key }, "Done.");
    await dugout.advance({ hours: -5 });
    await ended(dugout, task, 2);
  });

  it("a webhook's message outlasts a year ahead, and is sent once that is corrected", async () => {
    const team = await dugout.team();
    const receiver = await startReceiver(admin, { project: team.key });
    onTestFinished(receiver.stop);
    receiver.status = 500;
    await admin.comment(await team.task({ status: "BACKLOG" }), "@admin hello");
    const tried = (times: number) =>
      expect.poll(() => dugout.advance({}).then(() => receiver.requests)).toBeGreaterThanOrEqual(times);
    await tried(1);
    await expect
      .poll(async () => (await admin.ask("{ webhooks { backlog { lastError } } }"))[0].backlog.lastError)
      .toMatch(/500/);
    await dugout.advance({ days: 365 });
    await tried(2);
    receiver.status = 204;
    await dugout.advance({ days: -365 });
    await expect
      .poll(() => dugout.advance({}).then(() => receiver.messages))
      .toMatchObject([{ type: "inbox.mention" }]);
  });

  it.each(["P1D", "0 6 * * *"])(
    "rounds of %s go on after a year ahead, also of a task made then",
    async (cadence) => {
      const team = await dugout.team();
      const old = await team.task({ cadence });
      await dugout.advance({ days: 365 });
      const made = await team.task({ cadence });
      const openRounds = async (task) =>
        (await admin.task(task, "subtasks { nodes { key status } }")).subtasks.nodes.filter(
          ({ status }) => status === "TODO",
        );
      const closeRounds = async () => {
        for (const task of [old, made])
          for (const round of await openRounds(task)) await admin.updateTask(round, { status: "CANCELLED" });
      };
      await closeRounds();
      await dugout.advance({ minutes: 30 });
      await closeRounds();
      await dugout.advance({ days: -365 });
      await dugout.advance({ days: 1 });
      for (const task of [old, made]) expect(await openRounds(task)).toHaveLength(1);

      await closeRounds();
      const { nextRoundAt } = await admin.task(old);
      await dugout.advance({ hours: -2 });
      expect((await admin.task(old)).nextRoundAt).toBe(nextRoundAt);
    },
  );
});

describe("retrospectives", () => {
  const dugout = useDugout();

  it("go on after a year ahead, at their usual pace", async () => {
    const team = await dugout.team();
    const work = async () =>
      team.engineer.work(await team.task(), (run) => run.updateTask(run.run.task, { status: "DONE" }));
    const count = async () =>
      (await dugout.admin.ask(`{ project(key: "${team.key}") { retrospectives { id } } }`)).retrospectives
        .length;
    await dugout.advance({ days: 365 });
    await work();
    await dugout.advance({ minutes: 30 });
    expect(await count()).toBe(1);
    await dugout.advance({ days: -365 });
    await work();
    for (const step of [{ days: 2 }, { hours: 1 }, { hours: 1 }]) await dugout.advance(step);
    expect(await count()).toBe(2);
  });
});

describe("on the machine's own clock", () => {
  const dugout = useDugout({ clock: undefined, leaseSeconds: 4, heartbeatSeconds: 1 });
  const provider = useProvider(dugout);
  const { admin } = dugout;

  it("a hosted run outlives two hours of sleep", async () => {
    const project = await dugout.project();
    provider.script({ task: `${project}-1` }, hang);
    const task = await admin.createTask({ project });
    const standing = await admin.createTask({ project, cadence: "0 0 29 2 *" });
    await expect.poll(() => provider.requestsOf({ task: task.key })).toHaveLength(1);

    const wokeAt = Date.now() + 2 * 3_600_000;
    vi.useFakeTimers({ toFake: ["Date"], now: wokeAt, shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
    await expect
      .poll(async () => Date.parse((await admin.task(standing)).lastCheckedAt))
      .toBeGreaterThan(wokeAt + 5000);
    expect(await admin.runs(task)).toMatchObject([{ status: "RUNNING" }]);
  });
});

import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { upload } from "@dugout/testkit/files";
import { describe, expect, it } from "vitest";

const ROUNDS =
  "subtasks(first: 200) { nodes { key kind status createdAt description rules assignee { handle } } }";
const HOUR = 3_600_000;

function on(dugout) {
  const { admin } = dugout;
  const rounds = async (standing) => (await admin.task(standing, ROUNDS)).subtasks.nodes;
  const finish = async (standing) => {
    const { nodes } = (await admin.task(standing, "subtasks(status: [TODO, IN_PROGRESS]) { nodes { key } }"))
      .subtasks;
    for (const round of nodes) await admin.updateTask(round, { status: "DONE" }, "id");
  };
  const goTo = (time) =>
    dugout.advance({ seconds: (new Date(time).getTime() - dugout.now.getTime()) / 1000 });
  const inZone = async (timeZone) => {
    const project = await dugout.project();
    await admin.mutate("updateProject", { project, timeZone }, "id");
    return project;
  };
  return { admin, rounds, finish, goTo, inZone };
}

describe("a standing task", () => {
  const dugout = useDugout();
  const { admin, rounds, finish } = on(dugout);

  it("opens its first round at once, with its assignee and texts, and does not run itself", async () => {
    const team = await dugout.team();
    const standing = await team.task({ cadence: " p1w ", description: "Report", rules: "Briefly" });
    expect(standing).toMatchObject({ kind: "STANDING", cadence: "P1W", waitingOn: "NEXT_ROUND" });
    const [round] = await rounds(standing);
    expect(round).toMatchObject({
      kind: "ROUND",
      description: "Report",
      rules: "Briefly",
      assignee: { handle: "engineer" },
    });
    await team.engineer.work(round, (run) => run.updateTask(round, { status: "DONE" }));
    await dugout.advance({ hours: 1 });
    expect(await admin.runs(standing)).toEqual([]);
    expect((await admin.task(standing)).lastCheckedAt).toBe(dugout.now.toISOString());
    await admin.comment(standing, "@engineer make it shorter");
    expect(await admin.runs(standing)).toMatchObject([{ reasons: ["MENTION"] }]);
  });

  it("that gains its cadence later has its next round one cadence away, whatever question is open", async () => {
    const team = await dugout.team();
    const task = await team.task();
    await team.engineer.work(task, async (run) => {
      await run.updateTask(task, { cadence: "P1D" });
      await run.comment(task, "@admin is daily right?");
    });
    await dugout.advance({ hours: 23 });
    expect(await rounds(task)).toEqual([]);
    await dugout.advance({ hours: 1 });
    expect(await rounds(task)).toHaveLength(1);
  });

  it("stays at the top level", async () => {
    const team = await dugout.team();
    const [parent, standing] = [await team.task(), await team.task({ cadence: "0 9 * * 1" })];
    await refused(team.task({ parent: parent.key, cadence: "P1W" }), "STANDING_TASK");
    await refused(
      admin.updateTask(await team.task({ parent: parent.key }), { cadence: "P1W" }),
      "STANDING_TASK",
    );
    await refused(admin.updateTask(standing, { parent: parent.key }), "STANDING_TASK");
  });

  it.each([
    "weekly",
    "P",
    "P0D",
    "-P1D",
    "P-1D",
    "P999Y",
    "PT0.1S",
    "0 9 * *",
    "0 0 9 * * 1",
    "61 * * * *",
    "0 0 30 2 *",
    "2031-01-01T09:00:00",
  ])("takes %j for no cadence", (cadence) =>
    refused(admin.createTask({ project: "HQ", cadence }), "BAD_INPUT"),
  );

  it("takes no cadence under an hour from an agent", async () => {
    const team = await dugout.team();
    const task = await team.task();
    await team.engineer.work(task, async (run) => {
      for (const cadence of ["PT59M", "*/30 * * * *", "0,5 9 1 1 *"])
        await refused(run.updateTask(task, { cadence }), "BAD_INPUT");
      for (const cadence of ["PT1H", "0 * * * *"]) await run.updateTask(task, { cadence });
    });
    await admin.updateTask(task, { cadence: "PT5M" });
  });

  it("is closed by no agent, except that the CEO may cancel it", async () => {
    const team = await dugout.team();
    const standing = await team.task({ cadence: "0 9 1 1 *" });
    const captain = await team.captain.claim(await team.task({ assignee: "captain" }));
    const ceo = await (await dugout.agent("HQ", "ceo")).claim(await admin.createTask({ project: "HQ" }));
    for (const status of ["DONE", "CANCELLED"])
      await refused(captain.updateTask(standing, { status }), "STANDING_TASK");
    await refused(ceo.updateTask(standing, { status: "DONE" }), "STANDING_TASK");
    expect((await ceo.updateTask(standing, { status: "CANCELLED" })).nextRoundAt).toBeNull();
  });

  it("loses its cadence to an agent only in a run that a person caused", async () => {
    const team = await dugout.team();
    const standing = await team.task({ cadence: "0 9 1 1 *" });
    const unasked = await team.engineer.start(standing);
    await refused(unasked.updateTask(standing, { cadence: null }), "STANDING_TASK");
    await unasked.finish();
    await admin.comment(standing, "@engineer stop repeating this");
    const cleared = await team.engineer.work(standing, (run) => run.updateTask(standing, { cadence: null }));
    expect(cleared).toMatchObject({ kind: "WORK", nextRoundAt: null });
  });

  it.each([{ status: "DONE" }, { parent: null }])(
    "raises one item for a round that is overdue, until %j",
    async (change) => {
      const standing = await admin.createTask({ project: await dugout.project(), cadence: "P1D" });
      for (let day = 0; day < 3; day++) await dugout.advance({ days: 1 });
      const [round, ...others] = await rounds(standing);
      expect([others, await admin.inbox(round)]).toMatchObject([[], [{ kind: "OVERDUE" }]]);
      await admin.updateTask(round, change);
      expect(await admin.inbox(round)).toEqual([]);
      await dugout.advance({ minutes: 30 });
      expect((await rounds(standing)).filter(({ status }) => status === "TODO")).toHaveLength(1);
    },
  );

  it("never has a second open round, also by reopening", async () => {
    const standing = await admin.createTask({ project: await dugout.project(), cadence: "P1D" });
    await finish(standing);
    await dugout.advance({ days: 1 });
    await refused(admin.updateTask((await rounds(standing))[0], { status: "TODO" }), "CONFLICT");
  });
});

describe("a year of weekly rounds", () => {
  const dugout = useDugout();
  const { admin, rounds, finish, goTo, inZone } = on(dugout);

  it("has one for each Monday morning through both clock changes, and one for all that downtime missed", async () => {
    const project = await inZone("Europe/London");
    const byDuration = await admin.createTask({ project, cadence: "P1W" });
    const byCron = await admin.createTask({ project, cadence: "0 9 * * 1" });
    // In 2030 Britain has summer time from 31 March to 27 October.
    const mondays = Array.from({ length: 53 }, (_, week) => {
      const day = Date.UTC(2030, 0, 7 + 7 * week, 9);
      return day > Date.UTC(2030, 2, 31) && day < Date.UTC(2030, 9, 27) ? day - HOUR : day;
    });
    const expected: number[] = [];
    for (const [week, due] of mondays.entries()) {
      if (week === 0 || (week >= 20 && week < 22)) continue;
      await Promise.all([finish(byDuration), finish(byCron)]);
      if (week === 22) {
        await dugout.restart(() => (dugout.now = new Date(due + 50 * HOUR)));
        await dugout.advance({});
      } else {
        await goTo(due - HOUR / 2);
        await goTo(due);
      }
      expected.push(dugout.now.getTime());
      if (week !== 30) continue;
      // The machine's clock is set back to before the round, and passes its time again.
      await Promise.all([finish(byDuration), finish(byCron)]);
      await dugout.restart();
      for (const hours of [-2, 0, 1]) await goTo(due + hours * HOUR);
    }
    const opened = async (standing) => (await rounds(standing)).map(({ createdAt }) => Date.parse(createdAt));
    expect(expected).toHaveLength(50);
    expect(await opened(byCron)).toEqual(expected);
    expect(await opened(byDuration)).toEqual([mondays[0], ...expected]);
  });
});

describe("awkward calendars", () => {
  const dugout = useDugout();
  const { admin, rounds, finish, goTo, inZone } = on(dugout);

  it("does not drift after a short month", async () => {
    await goTo("2030-01-31T09:00:00Z");
    const standing = await admin.createTask({ project: "HQ", cadence: "P1M" });
    expect(standing.nextRoundAt).toBe("2030-02-28T09:00:00.000Z");
    await finish(standing);
    await goTo("2030-03-02T00:00:00Z");
    expect((await admin.task(standing)).nextRoundAt).toBe("2030-03-31T09:00:00.000Z");
  });

  it.each([
    ["is skipped", "Europe/London", "2030-03-30T23:10:00Z"],
    ["comes twice", "Europe/London", "2030-10-26T23:10:00Z"],
    ["comes twice", "America/New_York", "2030-11-03T04:10:00Z"],
  ])("opens one round for a time of day that %s in %s", async (_, zone, evening) => {
    await goTo(evening);
    const project = await inZone(zone);
    const tasks = await Promise.all(
      ["0 1 * * *", "20 1 * * *", "45 1 * * *"].map((cadence) => admin.createTask({ project, cadence })),
    );
    for (let beat = 0; beat < 10; beat++) {
      await dugout.advance({ minutes: 30 });
      await Promise.all(tasks.map(finish));
    }
    expect(await Promise.all(tasks.map(async (task) => (await rounds(task)).length))).toEqual([1, 1, 1]);
  });
});

describe("a standing task", () => {
  const dugout = useDugout();
  const { admin } = dugout;

  it("shows no next round in the backlog, and opens the one that fell due as it leaves", async () => {
    const team = await dugout.team();
    const standing = await team.task({ cadence: "P1D", status: "BACKLOG" });
    await dugout.advance({ days: 3 });
    expect(await admin.task(standing)).toMatchObject({ nextRoundAt: null, waitingOn: null });
    const started = await admin.updateTask(standing, { status: "TODO" }, "nextRoundAt openSubtaskCount");
    expect(started.openSubtaskCount).toBe(1);
    expect(Date.parse(started.nextRoundAt)).toBeGreaterThan(dugout.now.getTime());
  });

  it("gives a round the standing task's files, which last while any task has them", async () => {
    const team = await dugout.team();
    const { id } = await upload(admin, team.key, "checklist.txt", "Check the logs");
    const standing = await team.task({ cadence: "P1W", attachments: [id] });
    const round = `${team.key}-2`;
    await team.engineer.work(round, (run) => expect(run.briefing).toContain("checklist.txt"));
    const download = async () =>
      (
        await fetch(`${dugout.url}/files/${id}/checklist.txt`, {
          headers: { authorization: `Bearer ${admin.token}` },
        })
      ).status;
    for (const [task, status] of [
      [standing, 200],
      [round, 404],
    ]) {
      await admin.updateTask(task, { attachments: [] });
      await dugout.advance({ days: 2 });
      expect(await download()).toBe(status);
    }
  });
});

import { refused } from "@dugout/testkit/client";
import { runSql } from "@dugout/testkit/cluster";
import { useDugout } from "@dugout/testkit/dugout";
import pg from "pg";
import { expect, it, vi } from "vitest";

const dugout = useDugout();
const updateAll = (tasks, input, selection = "key status") =>
  dugout.admin.mutate("updateTasks", { tasks: tasks.map(({ key }) => key), ...input }, selection);

it("changes 200 tasks in one write, with no query for each", async () => {
  const project = await dugout.project();
  const tasks = await Promise.all(
    Array.from({ length: 200 }, () => dugout.admin.createTask({ project, status: "BACKLOG" }, "key")),
  );
  const writes = async () =>
    (
      await runSql(
        dugout.settings.databaseUrl,
        `SELECT writes FROM "Sequence" JOIN "Project" USING (id) WHERE key = '${project}'`,
      )
    )[0].writes;
  const before = await writes();
  const input = {
    status: "TODO",
    priority: "HIGH",
    addLabels: ["Bug"],
    dueOn: "2031-03-01",
    takenBy: "owner",
  };
  const changed = await updateAll(tasks, input, "key priority labels { name } takenBy { handle }");
  expect(changed).toEqual(
    tasks.map(({ key }) => ({
      key,
      priority: "HIGH",
      labels: [{ name: "Bug" }],
      takenBy: { handle: "owner" },
    })),
  );
  expect((await writes()) - before).toBe(1);
  const changes = [{ takenBy: null }, { status: "CANCELLED" }, { status: "TODO" }];
  for (const change of changes) {
    const query = vi.spyOn(pg.Client.prototype, "query");
    await updateAll(tasks, change);
    expect(query.mock.calls.length, JSON.stringify(change)).toBeLessThan(100);
    query.mockRestore();
  }
  await refused(updateAll([...tasks, tasks[0]], { priority: "LOW" }), "TOO_LARGE");
});

it("changes none where one is refused, names that one, and closes sub-tasks before their parents", async () => {
  const { admin } = dugout;
  const project = await dugout.project();
  const plain = await admin.createTask({ project });
  const parent = await admin.createTask({ project });
  const child = await admin.createTask({ project, parent: parent.key });
  for (const status of ["DONE", "CANCELLED"]) {
    const refusal = await refused(
      updateAll([plain, parent], { status, addLabels: ["Old"] }),
      "OPEN_SUBTASKS",
    );
    expect(refusal.extensions.task).toBe(parent.key);
  }
  expect(await admin.task(plain, "status project { labels { name } }")).toEqual({
    status: "TODO",
    project: { labels: [] },
  });
  for (const status of ["DONE", "TODO"])
    expect(await updateAll([parent, child], { status }, "status")).toEqual([{ status }, { status }]);
  const other = await admin.createTask({ project: await dugout.project() });
  await refused(updateAll([plain, other], { priority: "LOW" }), "OTHER_PROJECT");
  await refused(updateAll([plain, { key: `${project}-99` }], { priority: "LOW" }), "NOT_FOUND");
});

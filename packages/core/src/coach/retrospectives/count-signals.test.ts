import { Coached } from "@dugout/testkit/coach";
import { useDugout } from "@dugout/testkit/dugout";
import { describe, expect, it } from "vitest";

const dugout = useDugout();

const SUBJECTS =
  `Add dark mode, Fix the login redirect, Upgrade PostgreSQL, Export invoices as CSV, Speed up search, Translate emails,
  Rotate signing keys, Remove dead feature flags, Document webhooks, Cache avatars, Paginate audit log, Validate phone numbers`.split(
    /,\s+/,
  );

async function project() {
  const c = await Coached.start(dugout);
  let count = 0;
  const file = (fields = {}) =>
    c.team.task({ title: SUBJECTS[count++ % SUBJECTS.length], status: "BACKLOG", ...fields });
  const runs = async (task, times, act?) => {
    for (let n = 0; n < times; n++) {
      await dugout.admin.comment(task, "@engineer go on");
      await c.team.engineer.work(task, act);
    }
  };
  const move = async (task, ...statuses) => {
    for (const status of statuses) await dugout.admin.updateTask(task, { status });
  };
  const write = (task, ...names) =>
    runs(task, 1, (run) =>
      c.memory.as(run).write(Object.fromEntries(names.map((name) => [`docs/${name}.md`, `# ${name}\n`]))),
    );
  const signals = async () => (await c.retrospective()).signals;
  return { c, file, runs, move, write, signals };
}

it("counts EFFORT over an open branch, from 20 runs and over half", async () => {
  const { file, runs, move, signals } = await project();
  const top = await file();
  const middle = await file({ parent: top.key });
  const leaf = await file({ parent: middle.key });
  await runs(await file(), 5);
  await runs(top, 4);
  await runs(leaf, 15);
  expect(await signals()).toEqual([]);
  await runs(middle, 1);
  expect(await signals()).toMatchObject([
    {
      kind: "EFFORT",
      task: { key: top.key },
      value: 20,
      figure: "20 runs since Monday 31 December, 80% of the project's",
    },
  ]);
  await move(top, "CANCELLED");
  expect(await signals()).toEqual([]);
});

it("counts FAN_OUT once five new sub-tasks, filed or moved, have gained their own", async () => {
  const { file, signals } = await project();
  const [top, older] = [await file(), await file()];
  await dugout.advance({ days: 8 });
  const parts: any[] = [];
  for (let n = 0; n < 4; n++) parts.push(await file({ parent: top.key }));
  for (const part of parts.slice(2)) await file({ parent: part.key });
  expect(await signals()).toEqual([]);
  await dugout.admin.updateTask(older, { parent: top.key });
  expect(await signals()).toMatchObject([
    {
      kind: "FAN_OUT",
      task: { key: top.key },
      value: 5,
      figure: expect.stringMatching(/^5 new sub-tasks since .*, which gained 2 of their own$/),
    },
  ]);
});

it("counts REWORK within the week only", async () => {
  const { file, move, signals } = await project();
  const task = await file();
  await move(task, "IN_REVIEW", "TODO", "IN_REVIEW", "TODO", "BACKLOG");
  await dugout.advance({ days: 8 });
  await move(task, "IN_REVIEW", "IN_PROGRESS", "IN_REVIEW", "TODO", "DONE");
  expect(await signals()).toEqual([]);
  await move(task, "TODO");
  expect(await signals()).toMatchObject([{ kind: "REWORK", task: { key: task.key }, value: 3 }]);
});

describe("LOOK_ALIKE", () => {
  it("finds the same work filed anew once a week, and forgets it after twelve", async () => {
    const { file, signals } = await project();
    await file({ title: "Prepare the weekly sales report" });
    await dugout.advance({ days: 80 });
    const tasks: any[] = [];
    for (const title of [
      "Prepare the weekly sales report (week 2)",
      "prepare weekly sales report",
      "Prepare the weekly sales report, week 4",
    ]) {
      await dugout.advance({ days: 7 });
      tasks.unshift({ key: (await file({ title })).key });
      await file();
      if (tasks.length < 3) expect(await signals()).toEqual([]);
    }
    expect(await signals()).toMatchObject([
      {
        kind: "LOOK_ALIKE",
        task: tasks[0],
        tasks,
        value: 2,
        figure: "nearly repeats 2 tasks of the last twelve weeks",
      },
    ]);
  });

  it("finds descriptions in any script, also one that was edited after it was first counted", async () => {
    const { file, signals } = await project();
    const description = (n) =>
      `请从仪表板导出上周的全部订单，按地区汇总销售额和退款，与前一周比较，并把结果发给财务团队审核。第${n}次。`;
    const edited = await file();
    for (const n of [1, 2]) await file({ description: description(n) });
    expect(await signals()).toEqual([]);
    await dugout.admin.updateTask(edited, { description: description(3) });
    expect(await signals()).toMatchObject([{ kind: "LOOK_ALIKE", value: 2 }]);
  });

  it("makes one signal of a large group, with its full count", async () => {
    const { file, signals } = await project();
    for (let n = 0; n < 30; n++) await file({ title: "Restart the stuck import job" });
    expect(await signals()).toMatchObject([{ kind: "LOOK_ALIKE", value: 29 }]);
  });
});

it("counts UNREAD_OUTPUT, and every way of opening a document takes it off", async () => {
  const { c, file, runs, write, signals } = await project();
  const [task, other] = [await file(), await file()];
  await write(task, "a", "b", "c", "d", "e", "f", "g", "h", "i");
  await write(other, "j");
  const head = await c.memory.head();
  await runs(task, 1, (run) => c.memory.as(run).read("docs/a.md"));
  await c.memory.as(c.coach).read("docs/a.md");
  await c.memory.project("documents { nodes { path size } }");
  expect(await signals()).toMatchObject([
    {
      kind: "UNREAD_OUTPUT",
      task: { key: task.key },
      value: 10,
      figure: expect.stringMatching(/^10 new documents since .*: 10 by @engineer$/),
    },
  ]);

  const unread = async () => (await signals())[0]?.documents.map((path) => path.at(-4)).join("");
  await c.memory.read("docs/a.md");
  await c.memory.file("docs/b.md", "base64");
  await c.memory.write({ "docs/c.md": "Edited.\n" });
  const seed = (await c.memory.history()).at(-1).oid;
  await dugout.admin.ask(
    `{ memoryDiff(from: "${seed}", to: "${head}", path: "${c.memory.path("docs/d.md")}") { patch } }`,
  );
  const params = { name: "read_memory", arguments: { path: c.memory.path("docs/e.md") } };
  const answer = await fetch(`${dugout.url}/mcp`, {
    method: "POST",
    headers: {
      authorization: `Bearer ${c.team.reviewer.token}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
  });
  expect(await answer.text()).toContain("# e");
  expect(await unread()).toBe("fghij");
  await c.memory.write({ "docs/f.md": null });
  expect(await unread()).toBeUndefined();
});

it("counts each signal from the project's own threshold", async () => {
  const { c, file, runs, move, write, signals } = await project();
  const [top, other] = [await file(), await file()];
  await file({ parent: (await file({ parent: top.key })).key });
  await write(top, "a");
  await runs(top, 1);
  await runs(other, 3);
  await move(other, "IN_REVIEW", "BACKLOG", "DONE", "BACKLOG", "CANCELLED");
  for (let n = 0; n < 13; n++) await file({ title: "Restart the stuck import job" });
  const kinds = async (limits) => {
    await dugout.admin.mutate("updateProject", { project: c.team.key, limits }, "id");
    return (await signals()).map(({ kind }) => kind);
  };

  expect(await kinds({ lookAlikeTasks: 13, effortRuns: 2, effortPercent: 40 })).toEqual([]);
  expect(
    await kinds({
      lookAlikeTasks: 12,
      effortPercent: 39,
      fanOutSubtasks: 1,
      unreadDocuments: 1,
      reworkTimes: 1,
    }),
  ).toEqual(["EFFORT", "FAN_OUT", "LOOK_ALIKE", "UNREAD_OUTPUT", "REWORK"]);
});

it("finds nothing in a busy, healthy project with a standing task", async () => {
  const { c, file, runs, move, write, signals } = await project();
  const standing = await file({
    title: "Check the error log",
    description: "Read the last hour of errors and file whatever is new.",
    cadence: "PT1H",
    status: "TODO",
  });
  for (let n = 0; n < 7; n++) {
    const [round] = (await dugout.admin.task(standing, "subtasks(status: [TODO]) { nodes { key } }")).subtasks
      .nodes;
    await move(await file({ parent: round.key, title: "Group the errors by their cause" }), "DONE");
    await runs(round, 3);
    await move(round, "DONE");
    await dugout.advance({ hours: 1 });
  }
  const feature = await file();
  for (let n = 0; n < 6; n++) {
    const part = await file({ parent: feature.key });
    await write(part, `note-${n}`);
    if (n % 2) await c.memory.read(`docs/note-${n}.md`);
    await move(part, "IN_REVIEW", "IN_PROGRESS", "IN_REVIEW", "DONE");
  }
  expect(await signals()).toEqual([]);
});

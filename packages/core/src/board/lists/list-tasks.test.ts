import { refused } from "@dugout/testkit/client";
import { runSql } from "@dugout/testkit/cluster";
import { useDugout } from "@dugout/testkit/dugout";
import { updateProject } from "@dugout/testkit/runs";
import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";

const dugout = useDugout();
const FIELDS = `key status priority dueOn rank createdAt updatedAt closedAt project { key timeZone } labels { name }
  takenBy { handle } creator { handle } reviewer { handle } assignee { handle }`;
const PRIORITIES = ["URGENT", "HIGH", "NORMAL", "LOW"];

function page(by, variables, selection = "key") {
  return by.ask(
    `query ($filter: TaskFilter, $orderBy: TaskOrder, $first: Int, $after: String) {
      tasks(filter: $filter, orderBy: $orderBy, first: $first, after: $after) {
        totalCount pageInfo { hasNextPage endCursor } nodes { ${selection} } } }`,
    variables,
  );
}

async function allKeys(variables, by = dugout.admin): Promise<string[]> {
  const { nodes, pageInfo } = await page(by, variables);
  const rest = pageInfo.hasNextPage ? await allKeys({ ...variables, after: pageInfo.endCursor }, by) : [];
  return [...nodes.map(({ key }) => key), ...rest];
}

describe("lists of tasks", () => {
  let projects: string[], tasks: any[], ada;
  const dayOf = (task, time) =>
    time && new Date(time).toLocaleDateString("sv", { timeZone: task.project.timeZone });

  beforeAll(async () => {
    const { admin } = dugout;
    projects = [await dugout.project({ template: "software" }), await dugout.project({ template: "blank" })];
    await updateProject(admin, projects[1], { timeZone: "Pacific/Auckland" });
    ada = await dugout.person(projects[0], "MEMBER", { handle: "ada" });
    const leaver = await dugout.person(projects[0], "MEMBER", { handle: "bo" });
    for (const { id } of [ada, leaver]) await dugout.setRole(projects[1], id, "MEMBER");
    const input = fc.record({
      project: fc.constantFrom(...projects),
      status: fc.constantFrom("BACKLOG", "TODO", "DONE"),
      priority: fc.constantFrom(...PRIORITIES),
      labels: fc.subarray(["Bug", "Design", "API"]),
      dueOn: fc.constantFrom(null, null, "2031-03-01", "2031-03-02", "2031-04-01"),
      takenBy: fc.constantFrom(null, null, "ada", "owner"),
      reviewer: fc.constantFrom(null, null, "ada", "bo", "captain"),
    });
    const made: any[] = [];
    for (const [index, each] of fc.sample(input, { seed: 7, numRuns: 36, unbiased: true }).entries()) {
      const assignee = each.project === projects[0] && index % 4 === 0 ? "reviewer" : "captain";
      made.push(await (index % 3 ? admin : ada).createTask({ ...each, assignee }, "key"));
      if (index % 6 < 5) continue;
      await dugout.advance({ hours: 17 });
      await admin.updateTask(made[index - 4], { title: "Changed" }, "key");
    }
    await dugout.setRole(projects[0], leaver.id, null);
    tasks = [];
    for (const task of made) tasks.unshift(await admin.task(task, FIELDS));
  });

  it("hold what passes every filter, in each order, whatever the size of the pages", async () => {
    const days = [...new Set(tasks.map((task) => dayOf(task, task.createdAt)))];
    const range = (name, days, read) => [
      ...days.map((day) => [{ [`${name}From`]: day }, (task) => read(task) && read(task) >= day]),
      ...days.map((day) => [{ [`${name}To`]: day }, (task) => read(task) && read(task) <= day]),
    ];
    const handles = (name, all) =>
      all.map((handle) => [{ [name]: handle }, (task) => task[name]?.handle === handle]);
    const kinds = [
      [[{ status: ["TODO", "DONE"] }, (task) => task.status !== "BACKLOG"]],
      [[{ labels: ["bug", "api"] }, (task) => task.labels.some(({ name }) => name !== "Design")]],
      [true, false].map((taken) => [{ taken }, (task) => Boolean(task.takenBy) === taken]),
      [true, false].map((hasDueDate) => [{ hasDueDate }, (task) => Boolean(task.dueOn) === hasDueDate]),
      handles("takenBy", ["ada", "owner"]),
      handles("creator", ["ada", "owner"]),
      handles("assignee", ["captain"]),
      handles("reviewer", ["ada", "bo", "owner", "captain"]),
      range("due", ["2031-03-02"], (task) => task.dueOn),
      ...["created", "updated", "closed"].map((name) =>
        range(name, days, (task) => dayOf(task, task[`${name}At`])),
      ),
    ];
    const orders = {
      NEWEST: () => 0,
      UPDATED: (a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt),
      PRIORITY: (a, b) => PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority),
      DUE: (a, b) => (a.dueOn ?? "9").localeCompare(b.dueOn ?? "9"),
      MANUAL: (a, b) => projects.indexOf(a.project.key) - projects.indexOf(b.project.key) || b.rank - a.rank,
    };
    const filters = fc
      .subarray(kinds, { maxLength: 2 })
      .chain((some) => fc.tuple(...some.map((kind) => fc.constantFrom(...kind))));
    await fc.assert(
      fc.asyncProperty(
        filters,
        fc.subarray(projects, { minLength: 1 }),
        fc.constantFrom(...Object.keys(orders)),
        fc.constantFrom(4, 7, 50),
        async (chosen: any[], keys, orderBy, first) => {
          const filter = Object.assign({ projects: keys }, ...chosen.map(([input]) => input));
          const passing = tasks.filter(
            (task) => keys.includes(task.project.key) && chosen.every(([, passes]) => passes(task)),
          );
          expect(await allKeys({ filter, orderBy, first })).toEqual(
            passing.sort(orders[orderBy]).map(({ key }) => key),
          );
        },
      ),
      { seed: 1, numRuns: 80 },
    );
  });

  it.each(["reviewer", "ada", "bo", "owner", "captain"])(
    "find what @%s reviews, named or not",
    async (reviewer) => {
      const theirs = tasks.filter((task) => task.reviewer?.handle === reviewer).map(({ key }) => key);
      expect(theirs).not.toEqual([]);
      expect(await allKeys({ filter: { projects, reviewer } })).toEqual(theirs);
    },
  );

  it("count days from today, and count all that passes", async () => {
    const filter = { projects, createdFrom: "-P1D" };
    const recent = tasks.filter(
      (task) => dayOf(task, task.createdAt) >= dayOf(task, dugout.now.getTime() - 86_400_000),
    );
    expect(recent.length).toBeGreaterThan(1);
    expect((await page(dugout.admin, { filter, first: 1 })).totalCount).toBe(recent.length);
  });

  it("refuse a day that is none, a stranger's handle and another order's cursor", async () => {
    await refused(page(ada, { filter: { dueTo: "2031-02-30" } }), "BAD_INPUT");
    await refused(page(ada, { filter: { takenBy: "nobody" } }), "NOT_FOUND");
    const { endCursor } = (await page(ada, { orderBy: "DUE", first: 1 })).pageInfo;
    for (const after of [endCursor, "12", "W10"])
      await refused(page(ada, { orderBy: "UPDATED", after }), "BAD_INPUT");
    expect(await allKeys({ filter: { labels: ["none such"] } })).toEqual([]);
    expect(await allKeys({}, await dugout.person())).toEqual([]);
  });

  it("look up several by key or id, with null for what is missing or hidden", async () => {
    const hidden = await dugout.admin.createTask({ project: await dugout.project() });
    const { id } = await ada.task(tasks[1], "id");
    const ids = [tasks[0].key.toLowerCase(), "NONE-1", hidden.key, hidden.id, id];
    expect(await ada.ask("query ($ids: [ID!]!) { tasksById(ids: $ids) { key } }", { ids })).toEqual([
      { key: tasks[0].key },
      ...[null, null, null],
      { key: tasks[1].key },
    ]);
  });
});

it("keeps the order by hand through any moves, with new tasks first", async () => {
  const { admin } = dugout;
  const project = await dugout.project();
  let order: string[] = [];
  const create = async () =>
    order.unshift((await admin.createTask({ project, status: "BACKLOG" }, "key")).key);
  const place = async (key, side, other) => {
    expect((await admin.updateTask(key, { [side]: other }, "version")).version).toBe(1);
    order = order.filter((each) => each !== key);
    order.splice(order.indexOf(other) + Number(side === "placeBelow"), 0, key);
  };
  const check = async () =>
    expect(await allKeys({ filter: { projects: [project] }, orderBy: "MANUAL" })).toEqual(order);
  for (let count = 0; count < 5; count++) await create();
  // Often enough at one spot to use up the room there.
  for (const [side, at] of [
    ["placeAbove", 0],
    ["placeBelow", 1],
  ] as const) {
    for (let count = 0; count < 24; count++) await place(order.at(-1), side, order[at]).then(check);
    await create().then(check);
  }
  await place(order[0], "placeBelow", order.at(-1)).then(check);
  await refused(admin.updateTask(order[0], { placeAbove: order[0] }), "BAD_INPUT");
});

it("says what a task blocks, and when it was closed", async () => {
  const { admin } = dugout;
  const project = await dugout.project();
  const blocker = await admin.createTask({ project });
  const blocked = await admin.createTask({ project, blockedBy: [blocker.key] });
  expect(
    await admin.updateTask(blocker, { status: "DONE" }, "closedAt blocks { key blocks { key } }"),
  ).toEqual({
    closedAt: dugout.now.toISOString(),
    blocks: [{ key: blocked.key, blocks: [] }],
  });
  expect(await admin.updateTask(blocker, { status: "TODO" }, "closedAt")).toEqual({ closedAt: null });
});

it("lets the database know of a new project that has outgrown a page, so that no page sorts all its tasks", async () => {
  const query = (text) => runSql(dugout.settings.databaseUrl, text);
  await dugout.admin.createTask({ project: await dugout.project() });
  await query(`ALTER TABLE "Task" SET (autovacuum_enabled = off); ANALYZE "Task"`);
  const project = await dugout.project();
  const { id } = await dugout.admin.ask(`{ project(key: "${project}") { id } }`);
  const expected = async () =>
    (await query(`EXPLAIN (FORMAT JSON) SELECT FROM "Task" WHERE "projectId" = '${id}'`))[0]["QUERY PLAN"][0]
      .Plan["Plan Rows"];
  for (let count = 0; count < 63; count++) await dugout.admin.createTask({ project });
  expect(await expected()).toBeLessThan(20);
  await dugout.admin.createTask({ project });
  await expect.poll(expected).toBe(64);
});

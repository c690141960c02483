import { type Team, useDugout } from "@dugout/testkit/dugout";
import { statementsOf } from "@dugout/testkit/statements";
import { beforeAll, expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;
let small: Awaited<ReturnType<typeof fill>>, large: typeof small;

/** Tasks that each have a blocker, sub-tasks, replies, runs and an item in the inbox of the project's one member. */
async function fill(size: number) {
  const team: Team = await dugout.team();
  const person = await dugout.person(team.key, "MEMBER");
  const tasks: any[] = [];
  for (let index = 0; index < size; index++) {
    const task = await team.task({ title: `Needle ${index}` });
    for (let child = 0; child < 2; child++) {
      const blocker = await team.task();
      await team.task({ parent: task.key, blockedBy: [blocker.key] });
    }
    const { id } = await admin.comment(task, `@${person.handle} @reviewer look`);
    await team.reviewer.work(task, (run) => run.comment(task, `Seen ${index}`, { replyTo: id }));
    tasks.push(task);
  }
  return { team, person, tasks };
}

beforeAll(async () => {
  small = await fill(2);
  large = await fill(7);
});

const STATE = "key title runState { badge queueReason assigneeLock }";
const THREAD = `thread(last: 2) { totalCount nodes { task { ${STATE} } ... on Comment { body replyTo { body task { key } } } } }`;
const RUNS = `runs(first: 1) { totalCount nodes { queueReason briefing triggers { body task { ${STATE} } } task { ${STATE} } } }`;
const TASK = `${STATE} viewerCanCancel branch { name } reviews { id } blockedBy { ${STATE} } parent { ${STATE} } ${THREAD} ${RUNS}`;

const requests = {
  tasks: (key) =>
    `{ project(key: "${key}") { tasks { totalCount nodes { ${TASK} subtasks(first: 2) { totalCount nodes { ${TASK} } } } } } }`,
  runs: (key) => `{ project(key: "${key}") { runs { nodes { status task { ${TASK} } } } } }`,
  inbox: () => `{ inbox { nodes { text task { ${TASK} } entry { task { ${STATE} } } } } }`,
  search: (key) => `{ search(text: "needle", project: "${key}") { task { ${TASK} } } }`,
};

it.each(Object.keys(requests))("reads %s with no statement for each row, at any depth", async (name) => {
  const [few, many] = [
    await statementsOf(() => small.person.ask(requests[name](small.team.key))),
    await statementsOf(() => large.person.ask(requests[name](large.team.key))),
  ];
  // Loads that become ready at different moments are gathered apart, so the number varies a little.
  expect(many.length).toBeLessThanOrEqual(few.length + 4);
});

const fromPrisma = (table: string) =>
  expect.stringMatching(new RegExp(`^SELECT .* FROM "public"."${table}"`));

it("reads a board with its badges in one Prisma query, without the long texts", async () => {
  const statements = await statementsOf(() =>
    admin.ask(`{ project(key: "${large.team.key}") { tasks { nodes { key title runState { badge } } } } }`),
  );
  expect(statements).toEqual([fromPrisma("Task")]);
  expect(statements[0]).toContain('"title"');
  expect(statements[0]).not.toContain('"description"');
});

it("reads a task and its thread in one Prisma query each", async () => {
  const statements = await statementsOf(() =>
    admin.task(large.tasks[0], "title parent { key } thread { nodes { ... on Comment { body } } }"),
  );
  expect(statements).toEqual([fromPrisma("Task"), fromPrisma("Entry")]);
});

it("reads the newest entry of each task's thread in one query that the database limits", async () => {
  let answer;
  const statements = await statementsOf(async () => {
    answer = await admin.ask(`{ project(key: "${large.team.key}") { tasks { nodes { title
      thread(last: 1) { pageInfo { hasPreviousPage } nodes { ... on Comment { body } } } } } } }`);
  });
  expect(statements).toEqual([fromPrisma("Task"), expect.stringMatching(/LATERAL .*"Entry".* LIMIT /)]);
  expect(answer.tasks.nodes.filter(({ title }) => title.startsWith("Needle")).reverse()).toEqual(
    large.tasks.map(({ title }, index) => ({
      title,
      thread: { pageInfo: { hasPreviousPage: true }, nodes: [{ body: `Seen ${index}` }] },
    })),
  );
});

it("reads nothing more for the columns of a mutation's answer or of a search hit", async () => {
  const columns = "key title description status waitingOnText viewerCanReopen assignee { handle }";
  const { team } = await fill(2);
  const create = (selection) => admin.createTask({ project: team.key, status: "BACKLOG" }, selection);
  const search = (selection) =>
    admin.ask(`{ search(text: "needle", project: "${team.key}") { task { ${selection} } } }`);
  expect(await statementsOf(() => search(columns))).toHaveLength(
    (await statementsOf(() => search("id"))).length,
  );
  const byPrisma = (await statementsOf(() => create(columns))).filter((text) =>
    text.includes('"public"."Task"'),
  );
  expect(byPrisma.filter((text) => !text.includes('"rules"'))).toEqual([]);
});

it("shows an event's task and entry as they were written, with no query for any subscriber", async () => {
  const team = await dugout.team();
  const task = await team.task({ title: "Watched" });
  const comment = () => admin.comment(task, "Hello");
  const unwatched = await statementsOf(comment);
  const streams = ["title", "title status", "title waitingOnText"].map((fields) =>
    admin.subscribe(`subscription { taskEvents(project: "${team.key}", after: "0") {
      task { ${fields} } entry { id ... on Comment { body } } } }`),
  );
  const heard = async () => {
    const { id } = await comment();
    for (const stream of streams) {
      const event = await stream.next(({ entry }) => entry?.id === id);
      expect(event).toMatchObject({ task: { title: "Watched" }, entry: { body: "Hello" } });
    }
  };
  await heard();
  expect(await statementsOf(heard)).toHaveLength(unwatched.length);
});

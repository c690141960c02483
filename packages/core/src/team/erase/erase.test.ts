import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { refused } from "@dugout/testkit/client";
import { runSql } from "@dugout/testkit/cluster";
import { crawl } from "@dugout/testkit/crawl";
import { useDugout } from "@dugout/testkit/dugout";
import { upload } from "@dugout/testkit/files";
import { queuedOn, updateProject } from "@dugout/testkit/runs";
import { twoProjects } from "@dugout/testkit/two-projects";
import { buildClientSchema, getIntrospectionQuery } from "graphql";
import { describe, expect, it } from "vitest";

const dugout = useDugout();
const deleteTask = (key, by = dugout.admin, confirm = key) =>
  by.ask(`mutation { deleteTask(task: "${key}", confirm: "${confirm}") { key } }`);
const deleteProject = (key, by = dugout.admin, confirm = key) =>
  by.ask(`mutation { deleteProject(project: "${key}", confirm: "${confirm}") }`);

/** Every row of every table, so that a new table is checked with no change here. */
async function allRows(): Promise<{ table: string; row: any }[]> {
  const url = dugout.settings.databaseUrl;
  const tables = await runSql(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
  const each = tables.map(
    ({ tablename }) => `SELECT '${tablename}' AS table, to_jsonb(t) AS row FROM "${tablename}" t`,
  );
  return runSql(url, each.join(" UNION ALL "));
}

/** Where the id of a row that `deleting` took is still found. The records of the deletion and Git's texts aside. */
async function danglingAfter(deleting: () => Promise<unknown>): Promise<string[]> {
  const OWN_IDS = [
    "Project",
    "Actor",
    "Task",
    "Entry",
    "Run",
    "Review",
    "Proposal",
    "Attachment",
    "Label",
    "Retrospective",
  ];
  const idsIn = (rows) => rows.filter(({ table }) => OWN_IDS.includes(table)).map(({ row }) => row.id);
  const before = idsIn(await allRows());
  await deleting();
  const rows = await allRows();
  const gone = before.filter((id) => !idsIn(rows).includes(id));
  expect(gone).not.toEqual([]);
  const found = rows
    .filter(({ table, row }) => table !== "Deletion" && row.type !== "DELETED")
    .flatMap(({ table, row }) =>
      Object.keys(row)
        .filter((column) => gone.some((id) => JSON.stringify(row[column]).includes(id)))
        .map((column) => `${table}.${column}`),
    );
  return [...new Set(found)].filter((place) => place !== "Commit.message");
}

/** The errors that a global admin meets on any chain of fields from these roots. */
async function errorsFrom(roots: string[]): Promise<string[]> {
  const { admin } = dugout;
  const schema = buildClientSchema((await admin.raw(getIntrospectionQuery())).data);
  const result = { answers: new Map(), visited: new Set<string>(), seen: new Set<string>() };
  for (const root of roots)
    await crawl(
      schema,
      schema.getQueryType().getFields()[root],
      (selection) => admin.raw(`{ ${root} ${selection} }`),
      result,
    );
  return [...result.answers].filter(([, answer]) => answer.includes('"UNAVAILABLE"')).map(([path]) => path);
}

it("leaves nothing of deleted tasks or of a deleted project in any table, and all else readable", async () => {
  const { admin } = dugout;
  const { open, vault } = await twoProjects(dugout);
  const { tasks } = await admin.ask('{ project(key: "VAULT") { tasks(topLevel: true) { nodes { key } } } }');
  const all = async () => {
    for (const { key } of [...tasks.nodes, { key: "HQ-1" }]) await deleteTask(key);
  };
  expect(await danglingAfter(all)).toEqual([]);
  await refused(vault.run.comment(vault.names.task, "Still here"), "UNAUTHENTICATED");
  expect(await danglingAfter(() => deleteProject("OPEN"))).toEqual([]);
  await refused(open.team.captain.ask("{ viewer { id } }"), "UNAUTHENTICATED");
  await refused(admin.comment(open.names.task, "Anybody?"), "NOT_FOUND");
  await refused(dugout.project({ key: "OPEN" }), "CONFLICT");
  expect(await admin.ask('{ search(text: "plain") { excerpt } }')).toEqual([]);
  await dugout.advance({ days: 8 });
  expect(await errorsFrom(["projects", "commits", "inbox"])).toEqual([]);
});

describe("deleting a task", () => {
  it("takes its sub-tasks and files, frees what waited for it, and tells subscribers now and later", async () => {
    const { admin } = dugout;
    const team = await dugout.team();
    const parent = await team.task({ status: "BACKLOG" });
    const task = await team.task({ parent: parent.key });
    const child = await team.task({ parent: task.key, status: "DONE" });
    const blocked = await team.task({ blockedBy: [task.key] });
    const file = await upload(admin, team.key, "notes.txt", "Notes");
    await admin.comment(child, "With a file", { attachments: [file.id] });
    const folder = join(
      dugout.settings.dataDir,
      "workspaces",
      (await admin.task(task, "project { id }")).project.id,
      task.id,
    );
    await mkdir(folder, { recursive: true });
    const { eventCursor } = await admin.ask(`{ project(key: "${team.key}") { eventCursor } }`);
    const deletions = async (stream) => {
      const keys: string[] = [];
      while (keys.length < 2) {
        const event = await stream.next();
        if (event.type === "DELETED") keys.push(event.task.key);
      }
      return keys;
    };
    const events = () =>
      admin.subscribe(
        `subscription { taskEvents(project: "${team.key}", after: "${eventCursor}") { type task { key runState { badge } } } }`,
      );
    const live = events();
    await admin.comment(parent, "So that the subscription is known to be live");
    await live.next();

    await deleteTask(task.key);
    for (const stream of [live, events()]) expect(await deletions(stream)).toEqual([task.key, child.key]);
    for (const each of [task, child]) await refused(admin.comment(each, "Hello"), "NOT_FOUND");
    expect(await admin.task(parent, "subtaskCount openSubtaskCount")).toEqual({
      subtaskCount: 0,
      openSubtaskCount: 0,
    });
    expect((await admin.task(blocked)).blockedBy).toEqual([]);
    expect(await queuedOn(admin, blocked)).toEqual({ engineer: ["UNBLOCKED"] });
    expect(
      await runSql(dugout.settings.databaseUrl, `SELECT FROM "Attachment" WHERE id = '${file.id}'`),
    ).toEqual([]);
    await expect.poll(() => existsSync(folder), { timeout: 20_000 }).toBe(false);
  });

  it("takes an admin and the key, as a project takes a global admin", async () => {
    const team = await dugout.team();
    const task = await team.task();
    await refused(deleteTask(task.key, await dugout.person(team.key, "MEMBER")), "FORBIDDEN");
    await refused(deleteTask(task.key, dugout.admin, "yes"), "BAD_INPUT");
    await refused(deleteProject(team.key, await dugout.person(team.key, "ADMIN")), "FORBIDDEN");
    await refused(deleteProject(team.key, dugout.admin, "yes"), "BAD_INPUT");
    await refused(deleteProject("HQ"), "BAD_INPUT");
    expect(await dugout.admin.task(task, "status project { archived }")).toEqual({
      status: "TODO",
      project: { archived: false },
    });
  });
});

it("runs and changes nothing in an archived project, and goes on where it was once that is brought back", async () => {
  const { admin } = dugout;
  const team = await dugout.team();
  const ada = await dugout.person(team.key, "MEMBER");
  const [running, queued] = [await team.task(), await team.task({ assignee: "captain" })];
  const standing = await team.task({ cadence: "0 9 * * *" });
  const run = await team.engineer.claim(running);
  await admin.comment(queued, `@${ada.handle} look`);
  await updateProject(admin, team.key, { archived: true });

  await refused(run.comment(running, "Still here"), "UNAUTHENTICATED");
  await refused(team.engineer.start(running), "FORBIDDEN");
  expect((await refused(admin.comment(running, "Hello"), "FORBIDDEN")).message).toContain("archived");
  await dugout.advance({ days: 2 });
  expect([await queuedOn(admin, running), await queuedOn(admin, queued)]).toEqual([{}, {}]);
  expect(await ada.task(standing, "subtaskCount viewerCanEdit")).toEqual({
    subtaskCount: 0,
    viewerCanEdit: false,
  });
  expect(
    (await ada.raw("{ projects { key } all: projects(includeArchived: true) { key } tasks { totalCount } }"))
      .data,
  ).toEqual({
    projects: [],
    all: [{ key: team.key }],
    tasks: { totalCount: 0 },
  });
  expect(await ada.inbox()).toEqual([]);

  await updateProject(admin, team.key, { archived: false });
  expect([await queuedOn(admin, running), await queuedOn(admin, queued)]).toEqual([
    { engineer: ["ASSIGNED"] },
    { captain: ["ASSIGNED"] },
  ]);
  expect(await ada.inbox()).toHaveLength(1);
  await refused(updateProject(admin, "HQ", { archived: true }), "BAD_INPUT");
});

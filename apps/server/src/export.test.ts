import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { gunzipSync, gzipSync } from "node:zlib";
import { type Client, dataOf, refused } from "@dugout/testkit/client";
import { localServer } from "@dugout/testkit/code";
import { removeTemporaryFolders, runCommand, temporaryFolder } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { upload } from "@dugout/testkit/files";
import { git, MemoryClient } from "@dugout/testkit/memory";
import { parse } from "csv-parse/sync";
import { pack } from "tar-stream";
import { afterAll, beforeAll, describe, expect, test } from "vitest";

const [old, fresh] = [useDugout(), useDugout()];
afterAll(removeTemporaryFolders);

const SECRET = "a-granted-sécret-0123456789";
const PICTURE = Buffer.from(Array.from({ length: 300_000 }, (_, at) => (at * 7) % 256));
const LONG_NAME = `${"é".repeat(150)}.txt`;
type Files = Record<string, Buffer>;

function get(client: Client, path: string): Promise<Response> {
  return fetch(client.server.url + path, { headers: { authorization: `Bearer ${client.token}` } });
}

async function exported(client: Client, project: string): Promise<Buffer> {
  const response = await get(client, `/export?project=${project}`);
  return response.ok ? Buffer.from(await response.arrayBuffer()) : dataOf(await response.json());
}

async function imported(client: Client, project: string, body: Buffer, more = ""): Promise<any> {
  const headers = { authorization: `Bearer ${client.token}` };
  const response = await fetch(`${client.server.url}/import?project=${project}&name=web.tar.gz${more}`, {
    method: "POST",
    headers,
    body,
  });
  const answer: any = await response.json();
  return answer.report ?? dataOf(answer);
}

/** By the system's own tar. */
async function unpacked(archive: Buffer): Promise<Files> {
  const folder = temporaryFolder();
  writeFileSync(join(folder, "archive"), archive);
  await promisify(execFile)("tar", ["-xzf", "archive"], { cwd: folder });
  const root = join(folder, readdirSync(folder).find((name) => name !== "archive") as string);
  const paths = (readdirSync(root, { recursive: true }) as string[]).filter((path) =>
    statSync(join(root, path)).isFile(),
  );
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(root, path))]));
}

async function packed(
  files: Record<string, Buffer | string | undefined>,
  ...more: object[]
): Promise<Buffer> {
  const tar = pack();
  for (const [path, bytes] of Object.entries(files))
    if (bytes !== undefined) tar.entry({ name: `./web/${path}` }, bytes);
  for (const header of more) tar.entry(header as never, "");
  tar.finalize();
  return gzipSync(await buffer(tar as never));
}

const contents = ({ "dugout.json": _, "memory.bundle": __, ...files }: Files) =>
  Object.fromEntries(Object.entries(files).map(([path, bytes]) => [path, bytes.toString("latin1")]));

let archive: Buffer;
let files: Files;
let memberToken: string;

beforeAll(async () => {
  const { admin } = old;
  await old.project({ key: "OTHER" });
  const team = await old.team({ key: "WEB" });
  const member = await old.person("WEB", "MEMBER");
  memberToken = member.token;
  const memory = new MemoryClient(admin, "WEB");
  await admin.ask(
    `mutation { setAgentSecret(agent: "${team.engineer.id}", name: "KEY", value: "${SECRET}") { id } }`,
  );

  const [picture, twin, note] = [
    await upload(admin, "WEB", "mock.png", PICTURE),
    await upload(admin, "WEB", "mock.png", "another"),
    await upload(member, "WEB", LONG_NAME, `KEY=${SECRET}\n`),
  ];
  const parent = await team.task({
    title: "Checkout *in* cents",
    description: "```\nAn open fence",
    rules: "No floats.",
    labels: ["money"],
    dueOn: "2030-02-01",
    priority: "HIGH",
    attachments: [picture.id, twin.id],
  });
  const gone = await team.task({ labels: ["unused"] });
  const child = await team.task({ parent: parent.key, reviewer: "reviewer", status: "BACKLOG" });
  const blocker = await team.task({ takenBy: member.handle });
  await admin.updateTask(child, { blockedBy: [blocker.key] });
  await team.task({ title: "Weekly", cadence: "P1W" });
  await admin.ask(`mutation { deleteTask(task: "${gone.key}", confirm: "${gone.key}") { id } }`);
  await old.advance({ seconds: 5 });
  const asked = await member.comment(parent, `Use ${SECRET} or ${member.token}`, { attachments: [note.id] });
  await team.engineer.work(parent, (run) => run.comment(parent, "Done, 日本語 🙂", { replyTo: asked.id }));
  await admin.editComment(await admin.comment(child, "A first wording"), "A second wording");
  await admin.deleteComment(await admin.comment(child, "Regretted words"));
  await admin.updateTask(await team.task(), { status: "DONE", summary: "Shipped." });
  await imported(admin, "WEB", Buffer.from("Key,Title,Status\nOLD-70,From a sheet,Done\n"));

  const long = "A line of a long document.\n".repeat(2000);
  await memory.write({
    "docs/long.md": long,
    "docs/draft.md": `Was ${SECRET}`,
    "agents/engineer/rules/cents.md": "Keep money in cents.\n",
  });
  await new MemoryClient(admin, "OTHER").write(
    { "docs/plan.md": "Another project's plan" },
    { message: "Hush" },
  );
  await memory.write(
    { "docs/long.md": `${long}The end.\n`, "docs/draft.md": null },
    { message: "Finish it" },
  );
  await old.advance({ seconds: 5 });
  fresh.now = old.now;
  archive = await exported(admin, "WEB");
  files = await unpacked(archive);
});

describe("a project's archive", () => {
  test("has tasks as JSON and Markdown with their files, and no secret or deleted word", () => {
    const task = JSON.parse(files["tasks/WEB-1.json"].toString());
    expect(task).toMatchObject({ key: "WEB-1", priority: "HIGH", labels: ["money"], assignee: "engineer" });
    expect(task.files.map(({ path }) => files[path])).toEqual([PICTURE, Buffer.from("another")]);
    const [asked, answer] = task.thread.filter(({ kind }) => kind === "COMMENT");
    expect(asked.body).toBe("Use [secret] or [secret]");
    expect(files[asked.files[0].path].toString()).toBe("KEY=[secret]\n");
    expect(answer).toMatchObject({ author: "Engineer (@engineer)", replyTo: asked.id });
    expect(JSON.parse(files["tasks/WEB-3.json"].toString())).toMatchObject({
      parent: "WEB-1",
      blockedBy: ["WEB-4"],
    });
    expect(files["tasks/WEB-1.md"].toString()).toMatch(
      /^# WEB-1: Checkout \\\*in\\\* cents\n[\s\S]*\n> ```\n> An open fence\n[\s\S]*\(<..\/files\/WEB-1\/1\/mock.png>\)[\s\S]*> Done, 日本語 🙂/,
    );
    const all = gunzipSync(archive).toString();
    for (const hidden of [SECRET, memberToken, "Regretted", "A first wording", "@example.com"])
      expect(all).not.toContain(hidden);
  });

  test("has the memory's history as a bundle that Git clones, with nothing of another project", async () => {
    const folder = temporaryFolder();
    writeFileSync(join(folder, "memory.bundle"), files["memory.bundle"]);
    await git(folder, "clone", "-q", "memory.bundle", "clone");
    const clone = join(folder, "clone");
    await git(clone, "fsck", "--strict");
    const subjects = (await git(clone, "log", "--format=%s")).trim().split("\n");
    expect(subjects).toEqual(["Finish it", "Edit", expect.any(String)]);
    const paths = (await git(clone, "ls-files")).trim().split("\n");
    expect(paths.map((path) => `memory/${path}`).sort()).toEqual(
      Object.keys(files)
        .filter((path) => path.startsWith("memory/"))
        .sort(),
    );
    for (const path of paths) expect(readFileSync(join(clone, path))).toEqual(files[`memory/${path}`]);
    const objects = await git(clone, "cat-file", "--batch-all-objects", "--batch");
    expect(objects).toContain("Was [secret]");
    expect(objects).not.toMatch(/Another project|Hush|You are the Coach|a-granted/);
  });

  test("is for the project's admins, and is recorded", async () => {
    await refused(exported(await old.person("WEB", "MEMBER"), "WEB"), "FORBIDDEN");
    await refused(exported(await old.person("OTHER", "ADMIN"), "WEB"), "NOT_FOUND");
    expect((await old.admin.ask('{ auditLog(text: "Exported") { nodes { text } } }')).nodes).toEqual([
      { text: "Exported the project WEB." },
    ]);
  });

  test("comes back the same from a new instance, wakes nobody there, and adds nothing a second time", async () => {
    const { admin } = fresh;
    await fresh.project({ key: "WEB", template: "blank" });
    await fresh.agent("WEB", "captain");
    const preview = await imported(admin, "WEB", archive, "&preview=true");
    const report = await imported(admin, "WEB", archive);
    expect(report.added).toMatchObject({ files: 3, agents: 2, parents: 2, blockers: 1 });
    expect(preview.added).toEqual(report.added);

    const again = await unpacked(await exported(admin, "WEB"));
    expect(contents(again)).toEqual(contents(files));
    const [before, after] = [files, again].map((each) => JSON.parse(each["dugout.json"].toString()));
    expect([after.labels, after.agents]).toEqual([before.labels, before.agents]);

    await fresh.advance({ days: 8 });
    const { tasks, runs } = await admin.ask(
      '{ project(key: "WEB") { tasks { nodes { status } } runs { nodes { id } } } }',
    );
    expect([...new Set(tasks.nodes.map(({ status }) => status))].sort()).toEqual(["BACKLOG", "DONE"]);
    expect([runs.nodes, await admin.inbox()]).toEqual([[], []]);
    const { attachments } = await admin.task("WEB-1", "attachments { id }");
    expect(Buffer.from(await (await get(admin, `/files/${attachments[0].id}`)).arrayBuffer())).toEqual(
      PICTURE,
    );

    // What has been done here since stays.
    const memory = new MemoryClient(admin, "WEB");
    await memory.write({ "docs/long.md": null });
    const pointer = { "memory/shared/hq/docs/plan.md": "projects/hq/docs/plan.md\n" };
    const second = await imported(admin, "WEB", await packed({ ...files, ...pointer }));
    expect(Object.values(second.added).filter(Boolean)).toEqual([]);
    expect(second.notes.flatMap(({ where }) => where)).toEqual(
      expect.arrayContaining(["projects/web/docs/long.md", "projects/web/shared/hq/docs/plan.md"]),
    );
    expect(await memory.read("docs/long.md")).toBeNull();
    await admin.updateTask("WEB-4", { status: "TODO" });
    await admin.updateTask("WEB-4", { status: "BACKLOG" });
    expect(
      JSON.parse((await unpacked(await exported(admin, "WEB")))["tasks/WEB-4.json"].toString()).status,
    ).toBe("BACKLOG");
    await refused(imported(old.admin, "WEB", archive), "CONFLICT");

    await admin.ask('mutation { deleteTask(task: "WEB-1", confirm: "WEB-1") { id } }');
    expect(Object.values((await imported(admin, "WEB", archive)).added).filter(Boolean)).toEqual([]);
  });

  test("is refused where it is damaged or hostile, and changes nothing", async () => {
    const key = await fresh.project({ template: "blank" });
    const state = async () => {
      const all = await unpacked(await exported(fresh.admin, key));
      return [
        contents(all),
        JSON.parse(all["dugout.json"].toString()).labels,
        await fresh.core.db.prisma.attachment.count(),
      ];
    };
    const before = await state();
    const edited = (path: string, change: (value: any) => unknown) => {
      const value = JSON.parse(files[path].toString());
      change(value);
      return packed({ ...files, [path]: JSON.stringify(value) });
    };
    const flipped = Buffer.from(archive);
    flipped[flipped.length - 6] ^= 1;
    const cases: [Buffer | Promise<Buffer>, string][] = [
      [archive.subarray(0, -4), "cut short"],
      [archive.subarray(0, archive.length / 2), "cut short"],
      [flipped, "damaged"],
      [gzipSync("Title\nA sheet\n"), "no export of Dugout's"],
      [packed({ ...files, "dugout.json": undefined }), "has no dugout.json"],
      [packed({ ...files, "../../outside": "x" }), "outside its folder"],
      [packed(files, { name: "web/memory/docs/a.md", type: "symlink", linkname: "elsewhere" }), "is a link"],
      [packed({ ...files, [`files/${"n".repeat(5000)}`]: "" }), "longer names"],
      [packed({ ...files, "memory/.git/hooks/post-checkout": "x" }), ".git"],
      [packed({ ...files, "memory/agents/nobody/prompt.md": "x" }), "no agent of the roster"],
      [packed({ ...files, "files/WEB-1/1/mock.png": undefined }), "lacks"],
      [packed({ ...files, "tasks/WEB-99.json": "{" }), "not JSON"],
      [edited("dugout.json", (about) => (about.version = 2)), "newer Dugout"],
      [edited("dugout.json", (about) => (about.agents[1].handle = "admin")), "reserved"],
      [edited("tasks/WEB-7.json", (task) => (task.status = "GONE")), "`status`"],
      [edited("tasks/WEB-5.json", (task) => (task.cadence = "P0D")), "`cadence`"],
      [edited("tasks/WEB-1.json", (task) => task.files.push(task.files[0])), "twice"],
    ];
    for (const [body, cause] of cases)
      expect((await refused(imported(fresh.admin, key, await body), "BAD_INPUT")).message).toContain(cause);
    expect(await state()).toEqual(before);
  });

  test("stops being read when its reader leaves, and never ends well when a file is missing", async () => {
    const key = await old.project();
    const file = await upload(old.admin, key, "noise.bin", randomBytes(8_000_000));
    await old.admin.createTask({ project: key, attachments: [file.id] });
    const reader = (await get(old.admin, `/export?project=${key}`)).body?.getReader();
    await reader?.read();
    await reader?.cancel();
    await old.core.db.prisma.attachmentChunk.deleteMany({ where: { attachmentId: file.id, number: 2 } });
    await expect(exported(old.admin, key)).rejects.toThrow(/terminated/);
  });

  test("is written by the command, whole or not at all", async () => {
    const folder = temporaryFolder();
    const file = join(folder, "web.tar.gz");
    const run = (url: string, project = "WEB") =>
      runCommand(["export", "--project", project, file], {
        env: { DUGOUT_URL: url, DUGOUT_TOKEN: old.admin.token },
      });
    const cutOff = await localServer(old, (_, response) =>
      response.writeHead(200, { "content-type": "application/gzip" }).end(archive.subarray(0, -100)),
    );
    const [broken, unknown] = await Promise.all([run(cutOff.url), run(old.url, "NOPE")]);
    expect([broken.code, broken.output]).toEqual([1, expect.stringContaining("broke off")]);
    expect(unknown.output).toContain("NOPE");
    expect(readdirSync(folder)).toEqual([]);
    expect((await run(old.url)).code).toBe(0);
    expect(readdirSync(folder)).toEqual(["web.tar.gz"]);
    expect(contents(await unpacked(readFileSync(file)))).toEqual(contents(files));
  });
});

describe("a list as CSV", () => {
  const sheet = (client: Client, filter: object, more = "") =>
    get(client, `/tasks.csv?${new URLSearchParams({ filter: JSON.stringify(filter) })}${more}`);

  test("masks what the archive masks", async () => {
    await old.admin.createTask({ project: "WEB", title: `Use ${SECRET}`, description: `Or ${memberToken}` });
    expect(await (await sheet(old.admin, {})).text()).toMatch(/"Use \[secret\]".*"Or \[secret\]"/);
  });

  test("has every page of the filter, and its text stays text", async () => {
    const key = await old.project({ key: "MAR", timeZone: "Asia/Tokyo" });
    const risky = [
      '=HYPERLINK("x")',
      "+1",
      "-2",
      "@SUM(A1)",
      "007",
      "1/2",
      "1E5",
      "3 March",
      "TRUE",
      "12345678901234567890",
    ];
    const plain = ['Say "when", then stop', "3 apples", "日本語", "Marketing 1"];
    for (const title of [...risky, ...plain])
      await old.admin.createTask({ project: key, title, description: "Two\nlines", priority: "URGENT" });
    await imported(
      old.admin,
      key,
      Buffer.from(`Title\n${Array.from({ length: 400 }, (_, at) => `Row ${at}`).join("\n")}`),
    );
    const viewer = await old.person(key, "VIEWER");
    const rowsOf = async (filter: object): Promise<any[]> =>
      parse(Buffer.from(await (await sheet(viewer, filter, "&orderBy=PRIORITY")).arrayBuffer()), {
        bom: true,
        columns: true,
      });

    expect(new Set((await rowsOf({})).map(({ Key }) => Key)).size).toBe(414);
    const rows = (await rowsOf({ projects: [key], priority: ["URGENT"] })).reverse();
    expect(rows.map(({ Title }) => Title)).toEqual([...risky.map((title) => `'${title}`), ...plain]);
    expect(rows[0]).toMatchObject({
      Key: "'MAR-1",
      Status: "TODO",
      Description: "Two\nlines",
      Created: "2030-01-07 18:00:10",
    });
    const again = await old.project();
    await imported(
      old.admin,
      again,
      Buffer.from(await (await sheet(viewer, { projects: [key], priority: ["URGENT"] })).arrayBuffer()),
    );
    const { tasks } = await old.admin.ask(`{ project(key: "${again}") { tasks { nodes { title } } } }`);
    expect(tasks.nodes.map(({ title }) => title).sort()).toEqual([...risky, ...plain].sort());
    expect((await sheet(viewer, { projects: ["WEB"] })).status).toBe(404);
    expect((await sheet(viewer, { stauts: ["DONE"] })).status).toBe(400);
  });
});

test("writes a thread that is too long to hold as it writes any other", async () => {
  const [project, { admin }] = [await old.project(), old];
  const file = await upload(admin, project, "mock.png", PICTURE);
  const tasks = [];
  for (let count = 0; count < 3; count++) tasks.push(await admin.createTask({ project, status: "BACKLOG" }));
  const long = (index) => `<${index}> ${"x".repeat(99_000)}語`;
  const first = await admin.comment(tasks[1], "First");
  for (let index = 0; index < 45; index++) await admin.comment(tasks[1], long(index));
  await admin.comment(tasks[1], "Last", { replyTo: first.id, attachments: [file.id] });
  await admin.comment(tasks[2], "After it");

  const files = await unpacked(await exported(admin, project));
  const text = (name) =>
    String(Object.entries(files).find(([path]) => path.endsWith(`tasks/${project}-${name}`))[1]);
  const task = JSON.parse(text("2.json"));
  expect(task.thread.map(({ body }) => body)).toEqual([
    "First",
    ...Array.from({ length: 45 }, (_, index) => long(index)),
    "Last",
  ]);
  expect(task.thread.at(-1)).toMatchObject({ replyTo: task.thread[0].id, files: [{ name: "mock.png" }] });
  expect(text("2.json") === `${JSON.stringify(task, null, 2)}\n`).toBe(true);
  expect(text("2.md")).toMatch(/[^\n]\n\n## Thread\n\n\*\*[^\n]*\n\n> First\n\n\*\*/);
  expect(text("2.md").match(/語\n\n\*\*/g)).toHaveLength(45);
  expect([JSON.parse(text("1.json")).thread, JSON.parse(text("3.json")).thread]).toMatchObject([
    [],
    [{ body: "After it" }],
  ]);
});

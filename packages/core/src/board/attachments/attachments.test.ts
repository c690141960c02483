import { hash, randomBytes } from "node:crypto";
import { request } from "node:http";
import { Readable } from "node:stream";
import { refused } from "@dugout/testkit/client";
import { runSql } from "@dugout/testkit/cluster";
import { useDugout } from "@dugout/testkit/dugout";
import { upload } from "@dugout/testkit/files";
import { expect, it } from "vitest";

const dugout = useDugout();
const { admin } = dugout;

const FILES = "attachments { id name mediaType size url }";
const LIMIT = 25 * 1024 * 1024;
const get = (path, client?) =>
  fetch(dugout.url + path, { headers: client ? { authorization: `Bearer ${client.token}` } : {} });
const stored = async (name) =>
  (await runSql(dugout.settings.databaseUrl, 'SELECT id FROM "Attachment" WHERE name = $1', [name])).length;

it("attaches files to a task and to a comment, and gives them back through a link that needs no token", async () => {
  const project = await dugout.project();
  const notes = await upload(admin, project.toLowerCase(), "ノート (1).txt", "こんにちは");
  const task = await admin.createTask({ project, attachments: [notes.id] }, `key ${FILES}`);
  expect(task.attachments).toMatchObject([{ name: "ノート (1).txt", mediaType: "text/plain", size: 15 }]);
  expect(await (await get(task.attachments[0].url)).text()).toBe("こんにちは");

  const picture = await upload(admin, project, "C:\\shots\\a.png", randomBytes(100));
  const input = { task: task.key, body: "", attachments: [picture.id] };
  const [shown] = (await admin.mutate("addComment", input, FILES)).attachments;
  const { headers } = await get(shown.url);
  expect(headers.get("content-type")).toBe("image/png");
  expect(headers.get("content-disposition")).toBe("inline; filename*=UTF-8''a.png");
  expect((await admin.task(task, FILES)).attachments).toHaveLength(1);
});

it.each([0, 256 * 1024, 256 * 1024 + 1, LIMIT])("keeps a file of %i bytes exactly", async (size) => {
  const bytes = randomBytes(size);
  const { url } = await upload(admin, "HQ", "data", bytes);
  expect(hash("sha1", Buffer.from(await (await get(url)).arrayBuffer()))).toBe(hash("sha1", bytes));
});

it("refuses a file past the limit, announced or not, and keeps nothing of it", async () => {
  const bytes = Buffer.alloc(LIMIT + 1);
  for (const body of [bytes, Readable.from([bytes, bytes.subarray(0, 1e6)])]) {
    expect((await refused(upload(admin, "HQ", "big", body), "TOO_LARGE")).message).toContain("25 MB");
  }
  expect(await stored("big")).toBe(0);
});

it("keeps nothing of an upload that breaks off, and takes a download that does in its stride", async () => {
  const headers = { authorization: `Bearer ${admin.token}`, "content-length": 1e6 };
  const broken = request(`${dugout.url}/files?project=HQ&name=broken`, { method: "POST", headers });
  broken.on("error", () => {}).write(Buffer.alloc(400_000));
  await expect.poll(() => stored("broken")).toBe(1);
  broken.destroy();
  await expect.poll(() => stored("broken")).toBe(0);
  await (await get((await upload(admin, "HQ", "long", Buffer.alloc(8e6))).url)).body?.cancel();
});

it.each([
  ["page.html", undefined, "text/plain; charset=utf-8", "attachment"],
  ["page.png", "text/html", "text/plain; charset=utf-8", "attachment"],
  ["page.xhtml", undefined, "text/plain; charset=utf-8", "attachment"],
  ["logo.svg", undefined, "image/svg+xml", "attachment"],
  ["app.js", "text/javascript", "text/plain; charset=utf-8", "inline"],
  ["app.ts", "video/mp2t", "text/plain; charset=utf-8", "inline"],
  ["Makefile", undefined, "text/plain; charset=utf-8", "inline"],
  ["odd", "multipart/x-mixed-replace", "application/octet-stream", "attachment"],
])("serves %s (declared %s) so that it cannot run as the app", async (name, declared, type, disposition) => {
  const body = Buffer.from("<script>alert(1)</script>");
  const { headers } = await get(
    (await upload(admin, "HQ", name, body, declared && { "content-type": declared })).url,
  );
  expect(headers.get("content-type")).toBe(type);
  expect(headers.get("content-disposition")?.split(";")[0]).toBe(disposition);
  expect(headers.get("content-security-policy")).toMatch(/default-src 'none'.*sandbox$/);
  expect(headers.get("x-content-type-options")).toBe("nosniff");
});

it("checks uploads and downloads against the project's roles", async () => {
  const team = await dugout.team();
  const [viewer, member] = [await dugout.person(team.key, "VIEWER"), await dugout.person(team.key, "MEMBER")];
  const stranger = await dugout.person();
  await refused(upload(viewer, team.key, "a", "a"), "FORBIDDEN");
  await refused(upload(stranger, team.key, "a", "a"), "NOT_FOUND");
  await refused(upload(team.engineer, team.key, "a", "a"), "FORBIDDEN");
  await refused(upload(member, team.key, " ", "a"), "BAD_INPUT");
  await refused(upload(member, team.key, "a", new FormData()), "BAD_INPUT");

  const { id } = await upload(member, team.key, "a", "a");
  expect((await get(`/files/${id}`, viewer)).status).toBe(404);
  await refused(team.task({ attachments: [id] }), "NOT_FOUND");
  await member.createTask({ project: team.key, attachments: [id] });
  const readers = [viewer, team.engineer, stranger, undefined];
  const statuses = await Promise.all(
    readers.map(async (client) => (await get(`/files/${id}`, client)).status),
  );
  expect(statuses).toEqual([200, 200, 404, 401]);
});

it("attaches an upload once, in its own project, and not at all if the write is refused", async () => {
  const [project, other] = [await dugout.project(), await dugout.project()];
  const { id } = await upload(admin, project, "a", "a");
  await refused(admin.createTask({ project: other, attachments: [id] }), "NOT_FOUND");
  await refused(admin.createTask({ project, attachments: [id], cadence: "often" }), "BAD_INPUT");
  const input = { project, attachments: [id, id], idempotencyKey: "once" };
  const task = await admin.createTask(input, `key ${FILES}`);
  expect(task.attachments).toHaveLength(1);
  expect((await admin.createTask(input)).key).toBe(task.key);
  await refused(admin.comment(task, "Again", { attachments: [id] }), "CONFLICT");
});

it("records who added and removed a task's files", async () => {
  const project = await dugout.project();
  const [a, b] = [await upload(admin, project, "a.txt", "a"), await upload(admin, project, "b.txt", "b")];
  const task = await admin.createTask({ project, attachments: [a.id] });
  for (const attachments of [[a.id, b.id], [a.id, b.id], null]) await admin.updateTask(task, { attachments });
  expect(await admin.thread(task)).toMatchObject([
    { field: "ATTACHMENTS", before: "a.txt", after: "a.txt, b.txt", author: { handle: "owner" } },
    { field: "ATTACHMENTS", before: "a.txt, b.txt", after: null },
  ]);
  expect((await admin.task(task, FILES)).attachments).toEqual([]);
  expect((await admin.updateTask(task, { attachments: [b.id] }, FILES)).attachments).toHaveLength(1);
});

it("lets an agent attach its own file, and names files in a briefing", async () => {
  const team = await dugout.team();
  const [plan, shot] = [
    await upload(admin, team.key, "plan.md", "#"),
    await upload(admin, team.key, "s.png", "s"),
  ];
  const task = await team.task({ attachments: [plan.id] });
  await admin.comment(task, "See this", { attachments: [shot.id] });
  await team.engineer.work(task, async (run) => {
    expect(run.briefing).toContain(`"plan.md" (text/markdown, 1 bytes, id ${plan.id})`);
    expect(run.briefing).toContain(shot.id);
    await run.comment(task, "Result", { attachments: [(await upload(run, team.key, "out.csv", "1,2")).id] });
  });
});

it("ends a link after minutes and an unattached upload after a day", async () => {
  const project = await dugout.project();
  const [kept, left] = [await upload(admin, project, "kept", "a"), await upload(admin, project, "left", "b")];
  const task = await admin.createTask({ project, attachments: [kept.id] });
  expect((await get(kept.url.replace(kept.id, left.id))).status).toBe(403);
  expect((await get(kept.url.replace("expires=1", "expires=2"))).status).toBe(403);
  await dugout.advance({ minutes: 9 });
  expect((await get(kept.url)).status).toBe(200);
  await dugout.advance({ minutes: 7 });
  expect((await get(kept.url)).status).toBe(403);

  await dugout.advance({ hours: 26 });
  await refused(admin.comment(task, "Late", { attachments: [left.id] }), "NOT_FOUND");
  expect(await stored("left")).toBe(0);
  expect(await (await get((await admin.task(task, FILES)).attachments[0].url)).text()).toBe("a");
});

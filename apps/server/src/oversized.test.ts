import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { Client, refused } from "@dugout/testkit/client";
import { runSql } from "@dugout/testkit/cluster";
import { startCommand, temporaryFolder } from "@dugout/testkit/command";
import { git } from "@dugout/testkit/memory";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { WebSocket } from "ws";
import { clusterFolder } from "./data-directory/open-database.ts";
import { clusterSocket } from "./postgres/cluster-socket.ts";

const MB = 1024 * 1024;
let dugout;
let admin: Client;

beforeAll(async () => {
  dugout = await startCommand({ env: { NODE_OPTIONS: "--max-old-space-size=256" } });
  admin = new Client(dugout, dugout.adminToken);
  await admin.mutate("createProject", { key: "WEB", name: "Web" }, "id");
  await admin.createTask({ project: "WEB" });
});
afterAll(() => dugout.stop());

const file = async (path, content) =>
  admin.mutate(
    "writeMemory",
    {
      base: await admin.ask("{ memoryHead }"),
      message: "Large",
      files: [{ path: `projects/web/${path}`, content }],
    },
    "commit { oid }",
  );
const long = (limit) => "語".repeat(limit * 10);

it.each([
  ["title", () => admin.createTask({ project: "WEB", title: long(300) })],
  ["description", () => admin.createTask({ project: "WEB", description: long(100_000) })],
  ["comment", () => admin.comment("WEB-1", long(100_000))],
  ["task rules", () => admin.updateTask("WEB-1", { rules: long(20_000) })],
  ["summary", () => admin.updateTask("WEB-1", { summary: long(20_000) })],
  ["instructions", () => file("agents/engineer/prompt.md", long(40_000))],
  ["learned rule", () => file("agents/engineer/rules/long.md", long(500))],
  ["memory file", () => file("docs/long.md", "x".repeat(10 * MB))],
  ["page", () => admin.task("WEB-1", "thread(first: 2000) { totalCount }")],
  ["query depth", () => admin.task("WEB-1", `${"parent {".repeat(200)} id ${"}".repeat(200)}`)],
])("refuses ten times the limit on a %s", (_, send) => refused(send(), "TOO_LARGE"));

it.each([
  ["/graphql", 80],
  ["/mcp", 80],
  ["/files?project=WEB&name=large.bin", 250],
  ["/auth/sign-in", 80],
])("refuses an endless body at %s, announced or not", async (path, megabytes) => {
  for (const length of [{ "content-length": megabytes * MB }, {}]) {
    const headers = {
      authorization: `Bearer ${admin.token}`,
      origin: dugout.url,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      ...length,
    };
    const outgoing = request(dugout.url + path, {
      method: "POST",
      headers,
      agent: new Agent({ keepAlive: true }),
    });
    Readable.from(Array(megabytes).fill(Buffer.alloc(MB, " "))).pipe(outgoing);
    const response: any = await new Promise((resolve, reject) =>
      outgoing.on("response", resolve).on("error", reject),
    );
    expect(response.statusCode, await text(response)).toBe(413);
    outgoing.destroy();
  }
});

it.each([
  ["/graphql", "application/json", (list) => `{"query":"{ viewer { id } }","variables":{"list":${list}}}`],
  [
    "/graphql",
    "application/x-www-form-urlencoded",
    (list) => `a="&query={viewer{id}}&variables={"list":${list}}`,
  ],
  [
    "/mcp",
    "application/json",
    (list) => `{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{"list":${list}}}`,
  ],
])("refuses millions of small values at %s as %s, before parsing them", async (path, type, body) => {
  const headers = {
    authorization: `Bearer ${admin.token}`,
    "content-type": type,
    accept: "application/json",
  };
  const nested = "[".repeat(1_900_000) + "]".repeat(1_900_000);
  const response = await fetch(dugout.url + path, { method: "POST", headers, body: body(nested) });
  expect([response.status, await response.text()]).toEqual([413, expect.stringContaining("100,000 values")]);
});

it("closes a socket that sends them, and takes a text that only looks like them", async () => {
  const socket = new WebSocket(`${dugout.url.replace("http", "ws")}/graphql`, "graphql-transport-ws");
  await once(socket, "open");
  socket.send(`{"type":"connection_init","payload":{"list":[${"{},".repeat(5 * MB)}{}]}}`);
  expect((await once(socket, "close"))[0]).toBe(1009);
  expect((await file("docs/data.md", '\\"[{,\\\\'.repeat(100_000))).commit.oid).toBeDefined();
});

const IMPORT = `/import?project=WEB&name=large&size=${400 * MB}`;
const PUSH = `${"1".repeat(40)} ${"2".repeat(40)} refs/heads/main\0 report-status`;
it.each([
  ["too many rows", IMPORT, () => `Title\n${"A\n".repeat(400_000)}`, /100,000 tasks/],
  ["an endless cell", IMPORT, () => 'Title,Notes\nÉ,"'.padEnd(7 * MB), /row 2 .* 5 MB/],
  ["a row of endless empty cells", IMPORT, () => "Title,Notes\nA".padEnd(7 * MB, ","), /row 2 .* 5 MB/],
  ["an endless JSON text", IMPORT, () => '[{"number":1,"title":"'.padEnd(7 * MB), /5 MB/],
  ["a JSON object of many long texts", IMPORT, () => `{${`"a":"${" ".repeat(MB)}",`.repeat(7)}`, /5 MB/],
  [
    "a push",
    "/memory.git/git-receive-pack",
    () => `00${(PUSH.length + 4).toString(16)}${PUSH}0000`.padEnd(33 * MB),
    /ng refs\/heads\/main TOO_LARGE/,
  ],
])("refuses %s without waiting for the rest of the upload", async (_, path, start, cause) => {
  const headers = {
    authorization: `Bearer ${admin.token}`,
    "content-type": "application/x-git-receive-pack-request",
  };
  const outgoing = request(dugout.url + path, { method: "POST", headers });
  outgoing.write(start());
  const [response] = await once(outgoing, "response");
  expect(await text(response)).toMatch(cause);
  outgoing.on("error", () => {}).destroy();
});

it("refuses a push with a file of ten times the limit", async () => {
  const clone = temporaryFolder();
  await git(clone, "clone", "-q", `${dugout.url.replace("//", `//git:${admin.token}@`)}/memory.git`, ".");
  writeFileSync(join(clone, "projects/web/custom-prompt.md"), randomBytes(5 * MB).toString("hex"));
  await git(clone, "-c", "user.name=Owner", "-c", "user.email=owner@example.com", "commit", "-qam", "Large");
  await expect(promisify(execFile)("git", ["push"], { cwd: clone })).rejects.toThrow(/MB/);
});

describe("an answer", () => {
  const bodies = (size) => `thread(first: ${size}) { nodes { ... on Comment { body } } }`;
  const everything = `tasks(first: 200) { nodes { ${bodies(200)} } }`;

  // Ten threads of the longest comments: 200 MB that take little room, since PostgreSQL compresses them.
  beforeAll(async () => {
    await admin.mutate("createProject", { key: "LONG", name: "Long" }, "id");
    for (let count = 0; count < 10; count++)
      await admin.comment(await admin.createTask({ project: "LONG" }), `${"x".repeat(99_999)}語`);
    const { url, release } = clusterSocket(clusterFolder(dugout.dataDir));
    await runSql(
      url,
      `CREATE TEMPORARY TABLE copies AS SELECT entry.*, copy FROM "Entry" entry, generate_series(1, 199) copy WHERE kind = 'COMMENT';
       UPDATE copies SET id = gen_random_uuid(), seq = seq + copy * 1000;
       ALTER TABLE copies DROP copy;
       INSERT INTO "Entry" SELECT * FROM copies`,
    ).finally(release);
  });

  it("holds a full page of the longest comments", async () => {
    const { thread } = await admin.task("LONG-1", `${bodies(200)} runs { nodes { error } }`);
    expect(thread.nodes.filter(({ body }) => body?.length === 100_000)).toHaveLength(200);
  });

  it.each([
    ["many long texts", `{ project(key: "LONG") { ${everything} } }`],
    [
      "many small reads",
      `{ ${Array.from({ length: 200 }, (_, index) => `t${index}: task(id: "LONG-1") { ${bodies(index + 1)} }`).join(" ")} }`,
    ],
    [
      "one text many times",
      `{ task(id: "LONG-1") { ${bodies(50).replace("body", Array.from({ length: 400 }, (_, index) => `b${index}: body`).join(" "))} } }`,
    ],
    [
      "a mutation's result",
      `mutation { updateTask(input: { task: "LONG-1", priority: HIGH }) { project { ${everything} } } }`,
    ],
  ])("is refused past 24 MB: %s", async (_, query) => {
    expect((await refused(admin.ask(query), "TOO_LARGE")).extensions.limit).toBe(24 * MB);
  });

  it("is served to some of many who ask for a full page at once, and keeps its room until it is read", async () => {
    const query = `{ task(id: "LONG-1") { ${bodies(200)} } }`;
    const outcomes = await Promise.all(
      Array.from({ length: 8 }, async () => (await admin.raw(query)).errors?.[0].extensions.code ?? "served"),
    );
    expect(new Set([...outcomes, "UNAVAILABLE"])).toEqual(new Set(["served", "UNAVAILABLE"]));

    const headers = { authorization: `Bearer ${admin.token}`, "content-type": "application/json" };
    const unread = request(`${dugout.url}/graphql`, { method: "POST", headers }).end(
      JSON.stringify({ query }),
    );
    await once(unread, "response");
    await refused(admin.ask(query), "UNAVAILABLE");
    unread.destroy();
    await expect.poll(async () => (await admin.raw(query)).errors).toBeUndefined();
  });

  it("is refused to each of many who ask at once, while another's small one is served", async () => {
    const large = Array.from({ length: 12 }, () => admin.raw(`{ project(key: "LONG") { ${everything} } }`));
    expect(await admin.task("LONG-1", "title summary priority")).toMatchObject({ priority: "HIGH" });
    for (const { errors } of await Promise.all(large))
      expect(["TOO_LARGE", "UNAVAILABLE"]).toContain(errors[0].extensions.code);
    expect(dugout.output()).not.toContain('"level":50');
  });
});

// macOS has no /proc, and reports no peak for another process.
it.runIf(process.platform === "linux")(
  "stayed under 512 MB through all of that, and changed nothing",
  async () => {
    const peakKilobytes = Number(
      /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${dugout.pid}/status`, "utf8"))?.[1],
    );
    expect(peakKilobytes).toBeLessThan(512 * 1024);
    expect(await admin.thread("WEB-1")).toEqual([]);
  },
);

import { once } from "node:events";
import { Client, refused } from "@dugout/testkit/client";
import { removeTemporaryFolders, startCommand } from "@dugout/testkit/command";
import { useDugout } from "@dugout/testkit/dugout";
import { subscribeOverSse } from "@dugout/testkit/sse";
import { statementsOf } from "@dugout/testkit/statements";
import { describe, expect, it, vi } from "vitest";
import { WebSocket } from "ws";

const dugout = useDugout();
const { admin } = dugout;

const EVENT = "cursor type task { key } entry { ... on Comment { body } }";
const events = (project, args = "", selection = EVENT) =>
  `subscription { taskEvents(project: "${project}" ${args}) { ${selection} } }`;
const head = async (project, client = admin) =>
  (await client.ask(`{ project(key: "${project}") { eventCursor } }`)).eventCursor;
const cursors = (received) => received.map(({ cursor }) => Number(cursor));
const range = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index);

describe.each([
  ["graphql-ws", async (client, query) => client.subscribe(query)],
  ["SSE", subscribeOverSse],
])("over %s", (_, subscribe) => {
  it("replays what came after the cursor, then goes live", async () => {
    const project = await dugout.project();
    const task = await admin.createTask({ project });
    const cursor = await head(project);
    await admin.comment(task, "Missed");
    const stream = await subscribe(admin, events(project.toLowerCase(), `after: "${cursor}"`));
    expect(await stream.next()).toMatchObject({ type: "COMMENTED", entry: { body: "Missed" } });
    await admin.updateTask(task, { title: "Live" });
    expect(await stream.next()).toMatchObject({ type: "CHANGED", cursor: "3" });
  });

  it("follows one task, and announces nothing of a write that was refused", async () => {
    const project = await dugout.project();
    const [task, other] = [await admin.createTask({ project }), await admin.createTask({ project })];
    const stream = await subscribe(admin, events(project, `task: "${task.key}", after: "0"`));
    await stream.next();
    await admin.comment(other, "Elsewhere");
    await refused(admin.updateTask(task, { title: "Never", cadence: "often" }), "BAD_INPUT");
    await admin.comment(task, "Here");
    expect(await stream.next()).toMatchObject({ cursor: "4", entry: { body: "Here" } });
  });

  it("refuses a cursor that it never gave, and a task of another project", async () => {
    const project = await dugout.project();
    for (const after of ["7", "soon", "-1", ""])
      await refused((await subscribe(admin, events(project, `after: "${after}"`))).next(), "BAD_INPUT");
    const foreign = await admin.createTask({ project: "HQ" });
    await refused((await subscribe(admin, events(project, `task: "${foreign.key}"`))).next(), "NOT_FOUND");
  });

  it.each([
    ["role", /NOT_FOUND/, (project, person) => dugout.setRole(project, person.id, null)],
    [
      "token",
      /UNAUTHENTICATED/,
      (_, person) => admin.ask(`mutation { revokeToken(id: "${person.tokenId}") }`),
    ],
  ])("ends with the loss of a %s, before anything written after it", async (_, reason, lose) => {
    const project = await dugout.project();
    const [task, person] = [await admin.createTask({ project }), await dugout.person(project, "VIEWER")];
    const streams = [
      await subscribe(person, events(project, 'after: "0"')),
      await subscribe(person, `subscription { runState(task: "${task.key}") { badge } }`),
    ];
    for (const stream of streams) await stream.next();
    await lose(project, person);
    await admin.comment(task, "Secret");
    for (const stream of streams) {
      await expect(stream.ended()).rejects.toThrow(reason);
      expect(stream.received).toHaveLength(1);
    }
  });

  it("begins the run state with the present one", async () => {
    const team = await dugout.team();
    const task = await team.task();
    const states = await subscribe(admin, `subscription { runState(task: "${task.key}") { badge } }`);
    expect(await states.next()).toEqual({ badge: "QUEUED" });
    await team.engineer.claim(task);
    expect(await states.next()).toEqual({ badge: "RUNNING" });
  });

  it("shows each subscriber of one event what their own role allows, as it changes", async () => {
    const project = await dugout.project();
    const task = await admin.createTask({ project });
    const [viewer, member] = [await dugout.person(project, "VIEWER"), await dugout.person(project, "MEMBER")];
    const query = events(project, 'after: "0"', "task { viewerCanEdit }");
    const streams = [await subscribe(viewer, query), await subscribe(member, query)];
    const rights = () => Promise.all(streams.map(async (stream) => (await stream.next()).task.viewerCanEdit));
    await rights();
    await admin.comment(task, "One");
    expect(await rights()).toEqual([false, true]);
    await dugout.setRole(project, member.id, "VIEWER");
    await admin.comment(task, "Two");
    expect(await rights()).toEqual([false, false]);
  });
});

it("lets a subscriber that takes nothing hold nobody up, drops it, and lets it resume", async () => {
  const project = await dugout.project();
  const big = await admin.createTask({ project, description: "x".repeat(100_000) });
  const small = await admin.createTask({ project });
  const slow = await subscribeOverSse(
    admin,
    events(project, 'after: "0"', "cursor task { a: description b: description c: description }"),
  );
  await slow.next(({ cursor }) => cursor === "2");
  await admin.comment(small, "It is live now");
  await slow.next();
  slow.response.pause();

  const edits = (task, count) => {
    const edit = (n) =>
      `title: "${n}", description: "${n}", rules: "${n}", summary: "${n}", priority: ${n % 2 ? "LOW" : "HIGH"}`;
    const all = range(1, count).map(
      (n) =>
        `e${n}: updateTask(input: { task: "${task.key}", ${task === big ? `title: "${n}"` : edit(n)} }) { id }`,
    );
    return admin.ask(`mutation { ${all.join(" ")} }`);
  };
  // The first edits fill every buffer on the way; the rest leave it more than 5,000 events behind.
  await edits(big, 150);
  for (let batch = 0; batch < 5; batch++) await edits(small, 220);
  const last = Number(await head(project));

  slow.response.resume();
  await slow.ended().catch((error) => expect(error.code).toBe("UNAVAILABLE"));
  expect(slow.received.length).toBeLessThan(1000);
  const resumed = admin.subscribe(events(project, `after: "${slow.received.at(-1).cursor}"`, "cursor"));
  await resumed.next(({ cursor }) => Number(cursor) === last);
  expect(cursors([...slow.received, ...resumed.received])).toEqual(range(1, last));
});

it("cuts off an event stream that is not read, and leaves a quiet one alone", async ({ onTestFinished }) => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const project = await dugout.project();
  const task = await admin.createTask({ project, description: "x".repeat(100_000) });
  const copies = range(1, 5).map((n) => `copy${n}: description`);
  const stalled = await subscribeOverSse(admin, events(project, "", `task { ${copies} }`));
  const quiet = await subscribeOverSse(admin, events(project));
  stalled.response.pause();
  for (const number of range(1, 80)) await admin.comment(task, `${number}`);
  await quiet.next(({ entry }) => entry.body === "80");
  vi.advanceTimersByTime(30_000);
  stalled.response.resume();
  // The cut may fall within an event.
  await stalled.ended().catch((error) => expect(error).toBeInstanceOf(SyntaxError));
  expect(stalled.received.length).toBeLessThan(80);
  await admin.comment(task, "Still there");
  expect((await quiet.next()).entry.body).toBe("Still there");
});

it("notices a dead socket by ping", async ({ onTestFinished }) => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const socket = new WebSocket(`${dugout.url.replace("http", "ws")}/graphql`, "graphql-transport-ws", {
    autoPong: false,
  });
  await once(socket, "open");
  socket.send(JSON.stringify({ type: "connection_init", payload: { authorization: admin.token } }));
  await once(socket, "message");
  vi.advanceTimersByTime(12_000);
  await once(socket, "ping");
  vi.advanceTimersByTime(12_000);
  expect((await once(socket, "close"))[0]).toBe(1006);
});

it("gives a subscriber that keeps dropping every event of 1,000 concurrent writes once, across a crash", async ({
  onTestFinished,
}) => {
  let server = await startCommand();
  onTestFinished(async () => {
    await server.stop();
    await removeTemporaryFolders();
  });
  const address = { url: server.url };
  const client = new Client(address, server.adminToken);
  const task = await client.createTask({ project: "HQ", status: "BACKLOG" });
  let up = Promise.resolve();
  const crash = async () => {
    await server.kill();
    server = await startCommand({ dataDir: server.dataDir, env: { DUGOUT_ADMIN_TOKEN: client.token } });
    address.url = server.url;
  };

  let next = 0;
  let repeated = 0;
  const writer = async () => {
    for (let number = next++; number < 1000; number = next++) {
      if (number === 500) up = crash();
      const write = () => client.comment(task, `${number}`, { idempotencyKey: `${number}` });
      await write().catch(async () => {
        repeated++;
        await up;
        await write();
      });
    }
  };
  const received: any[] = [];
  const subscriber = async () => {
    while (received.length < 1001) {
      await up;
      const stream = client.subscribe(events("HQ", `after: "${received.at(-1)?.cursor ?? 0}"`));
      try {
        for (let taken = 0; taken < 70 && received.length < 1001; taken++) received.push(await stream.next());
      } catch (error: any) {
        expect(error.code).toBe("SOCKET_CLOSED");
      }
      await stream.close();
    }
  };
  await Promise.all([subscriber(), ...range(1, 16).map(writer)]);

  expect(repeated).toBeGreaterThan(0);
  expect([cursors(received), await head("HQ", client)]).toEqual([range(1, 1001), "1001"]);
  expect(
    received
      .slice(1)
      .map(({ entry }) => Number(entry.body))
      .sort((a, b) => a - b),
  ).toEqual(range(0, 999));
});

describe("clients that replay the same events", () => {
  it("share their reads", async () => {
    const project = await dugout.project();
    const task = await admin.createTask({ project });
    const statements = await statementsOf(async () => {
      await admin.comment(task, "Missed");
      const last = Number(await head(project));
      const streams = range(1, 10).map(() => admin.subscribe(events(project, 'after: "0"')));
      for (const stream of streams) {
        for (const cursor of range(1, last)) expect((await stream.next()).cursor).toBe(String(cursor));
      }
    });
    expect(statements.filter((text) => /FROM "\w+"\."Event"/.test(text))).toHaveLength(1);
  });

  it("see what has changed since an earlier one's read", async () => {
    const project = await dugout.project();
    const task = await admin.createTask({ project });
    const comment = await admin.comment(task, "A secret");
    const replay = async () => {
      const stream = admin.subscribe(
        events(project, 'after: "1"', "task { title } entry { ... on Comment { body } }"),
      );
      return stream.next();
    };
    expect((await replay()).entry).toEqual({ body: "A secret" });
    await admin.updateTask(task, { title: "Renamed" });
    expect((await replay()).task.title).toBe("Renamed");
    await admin.ask(`mutation { deleteComment(comment: "${comment.id}") { id } }`);
    expect((await replay()).entry).toEqual({});
  });
});

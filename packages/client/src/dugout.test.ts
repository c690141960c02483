import { once } from "node:events";
import { createServer } from "node:http";
import { tokenFor } from "@dugout/testkit/agents";
import { refused } from "@dugout/testkit/client";
import { useDugout } from "@dugout/testkit/dugout";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { WebSocket } from "ws";
import { Dugout, type Handler } from "./index.ts";

const dugout = useDugout();

function startWorker(url: string, token: string, handler: Handler) {
  const stopping = new AbortController();
  const errors: any[] = [];
  const client = new Dugout({ url, token, onError: (error) => errors.push(error) });
  const done = client.work(handler, { signal: stopping.signal });
  const stop = () => {
    stopping.abort();
    return done.catch(() => {});
  };
  onTestFinished(stop);
  return { errors, done, stop };
}

const statuses = async (task, server = dugout) => (await server.admin.runs(task)).map((run) => run.status);
const newestRun = async (task, selection) =>
  (await dugout.admin.task(task, `runs(first: 1) { nodes { ${selection} } }`)).runs.nodes[0];

it("works what was queued before it connected, and what comes later", async () => {
  const team = await dugout.team();
  const early = await team.task({ description: "Add a footer" });
  const { errors } = startWorker(`${dugout.url}/graphql/`, ` ${team.engineer.token}\n`, async (run) => {
    run.log("one\r\ntwo");
    run.use({ inputTokens: 5 });
    run.use({ inputTokens: 2, cost: 0.5 });
    await run.comment(`${run.reasons}: ${run.task.description}`);
    await run.createTask({ title: "Later", status: "BACKLOG" });
    await run.updateTask({ status: "DONE" });
  });
  const late = await team.task({ description: "Add a header" });
  for (const task of [early, late]) await expect.poll(() => statuses(task)).toEqual(["SUCCEEDED"]);
  expect((await dugout.admin.thread(early)).map((entry) => entry.body)).toContain("ASSIGNED: Add a footer");
  expect(await newestRun(late, "inputTokens cost log { text } task { status }")).toEqual({
    inputTokens: 7,
    cost: 0.5,
    log: [{ text: "one" }, { text: "two" }],
    task: { status: "DONE" },
  });
  expect(errors).toEqual([]);
});

it("works a backlog by priority within the agent's limit", async () => {
  const team = await dugout.team();
  const agent = await dugout.agent(team.key, "engineer", 1);
  const tasks = [];
  for (const priority of ["LOW", "NORMAL", "URGENT", "NORMAL"]) tasks.push(await team.task({ priority }));
  const order = [];
  startWorker(dugout.url, agent.token, (run) => order.push(run.task.key));
  await expect.poll(() => order).toEqual([2, 1, 3, 0].map((index) => tasks[index].key));
});

it("fails the run of a handler that throws, and goes on", async () => {
  const team = await dugout.team();
  const { errors } = startWorker(dugout.url, team.engineer.token, (run) => {
    if (run.task.title === "bad") throw new Error("No disk left.");
    return run.finish("NOTHING_TO_DO", "All there.");
  });
  const [bad, good] = [await team.task({ title: "bad" }), await team.task()];
  await expect
    .poll(() => newestRun(bad, "status error"))
    .toEqual({ status: "FAILED", error: "No disk left." });
  await expect
    .poll(() => newestRun(good, "status note"))
    .toEqual({ status: "NOTHING_TO_DO", note: "All there." });
  await expect.poll(() => errors.map((error) => error.message)).toEqual(["No disk left."]);
});

it("aborts the handler when a person stops the run, and fails a run that shutting down cuts short", async () => {
  const team = await dugout.team();
  const [started, reasons] = [[], []];
  const worker = startWorker(dugout.url, team.engineer.token, async (run) => {
    started.push(run.id);
    await once(run.signal, "abort");
    reasons.push(run.signal.reason.message);
    run.signal.throwIfAborted();
  });
  await team.task();
  const other = await team.task();
  await expect.poll(() => started).toHaveLength(2);
  await dugout.admin.ask(`mutation { stopRun(run: "${started[0]}") { id } }`);
  await expect.poll(() => reasons).toEqual([expect.stringMatching(/CANCELLED.*stopped @engineer's run/)]);
  await worker.stop();
  expect(await newestRun(other, "status error")).toEqual({
    status: "FAILED",
    error: "The worker shut down.",
  });
  expect(worker.errors).toEqual([]);
});

it("carries a run, its offers and its events across a restart", async () => {
  const team = await dugout.team();
  const client = new Dugout({ url: dugout.url, token: dugout.admin.token, onError: () => {} });
  const cursors = [];
  const listening = (async () => {
    for await (const { cursor, entry } of client.events({ project: team.key, after: "0" })) {
      cursors.push(Number(cursor));
      if (entry?.__typename === "Comment" && entry.body === "last") break;
    }
  })();
  let [release, waiting] = [(_?) => {}, false];
  const down = new Promise((resolve) => (release = resolve));
  const worker = startWorker(dugout.url, team.engineer.token, async (run) => {
    waiting = true;
    await down;
    await run.comment("done");
  });
  const first = await team.task();
  await expect.poll(() => waiting && cursors.length > 0).toBe(true);
  await dugout.restart(async () => {
    release();
    await expect.poll(() => worker.errors.length).toBeGreaterThan(1);
  });
  const second = await team.task();
  for (const task of [first, second]) await expect.poll(() => statuses(task)).toEqual(["SUCCEEDED"]);
  await dugout.admin.comment(first, "last");
  await listening;
  expect(cursors).toEqual(cursors.map((_, index) => index + 1));
});

it("does everything once when the first answer to every request is lost", async () => {
  const seen = new Set();
  const proxy = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    const headers = { authorization: request.headers.authorization, "content-type": "application/json" };
    const answer = await (await fetch(`${dugout.url}/graphql`, { method: "POST", headers, body })).text();
    if (seen.has(body)) response.end(answer);
    else response.writeHead(502).end("Bad gateway");
    seen.add(body);
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  onTestFinished(() => void proxy.close().closeAllConnections());

  const team = await dugout.team();
  const task = await team.task();
  const url = `http://127.0.0.1:${(proxy.address() as any).port}`;
  await new Dugout({ url, token: team.reviewer.token, onError: () => {} }).start(task.key, async (run) => {
    run.log("a line");
    await run.use({ outputTokens: 10 });
    await run.comment("once");
  });
  expect(await newestRun(task, "status outputTokens log { text }")).toEqual({
    status: "SUCCEEDED",
    outputTokens: 10,
    log: [{ text: "a line" }],
  });
  expect((await dugout.admin.thread(task)).filter((entry) => entry.body)).toHaveLength(1);
});

it("gives up, with the reason, on what no retry can mend", async () => {
  const team = await dugout.team();
  const work = (token, url = dugout.url) => new Dugout({ url, token }).work(() => {});
  await refused(work("dgt_wrong"), "UNAUTHENTICATED");
  await refused(work(dugout.admin.token), "FORBIDDEN");
  await refused(work(team.engineer.token, `${dugout.url}/auth/elsewhere`), "BAD_INPUT");
  expect(() => new Dugout({ url: "localhost:4000", token: "x" })).toThrow(/DUGOUT_URL/);
  expect(() => new Dugout({ url: dugout.url, token: "" })).toThrow(/DUGOUT_TOKEN/);

  const token = await tokenFor(dugout.admin, team.engineer.id);
  const revoked = refused(work(token.secret), "UNAUTHENTICATED");
  const task = await team.task();
  await expect.poll(() => statuses(task)).toEqual(["SUCCEEDED"]);
  await dugout.admin.ask(`mutation { revokeToken(id: "${token.id}") }`);
  await revoked;
});

describe("with a short lease", () => {
  const brisk = useDugout({ leaseSeconds: 1 });

  it("renews it while the handler is silent", async () => {
    const team = await brisk.team();
    const task = await team.task();
    let renewals = 0;
    const { fetch } = globalThis;
    onTestFinished(() => void Object.assign(globalThis, { fetch }));
    globalThis.fetch = (url, init) =>
      fetch(url, init).finally(() => String(init?.body).includes("reportRun") && renewals++);
    startWorker(brisk.url, team.engineer.token, (run) => once(run.signal, "abort"));
    await expect.poll(() => statuses(task, brisk)).toEqual(["RUNNING"]);
    for (let step = 0; step < 2; step++) {
      const earlier = renewals;
      await expect.poll(() => renewals).toBeGreaterThan(earlier + 1);
      await brisk.advance({ seconds: 0.9 });
    }
    expect(await statuses(task, brisk)).toEqual(["RUNNING"]);
  });
});

it("tells a handler at its next report that the task was handed back", async () => {
  const team = await dugout.team();
  const task = await team.task();
  const seen = [];
  await new Dugout({ url: dugout.url, token: team.engineer.token }).start(task.key, async (run) => {
    seen.push(run.handBack);
    await dugout.admin.ask(
      `mutation { requestCancellation(task: "${task.key}", reason: "Do NOT send") { id } }`,
    );
    await run.log("Sending soon");
    seen.push(run.handBack?.reason);
  });
  expect(seen).toEqual([null, "Do NOT send"]);
});

it("lists tasks through all their pages, and changes many at once", async () => {
  const project = await dugout.project();
  const input = { project, status: "BACKLOG", labels: ["Old"] };
  await Promise.all(Array.from({ length: 51 }, () => dugout.admin.createTask(input, "id")));
  const client = new Dugout({ url: dugout.url, token: dugout.admin.token });
  const tasks: string[] = [];
  for await (const { key } of client.tasks({ projects: [project], labels: ["old"] }, "PRIORITY"))
    tasks.push(key);
  const changed = await client.updateTasks({ tasks, dueOn: "2031-03-14", takenBy: "owner" });
  expect(changed).toHaveLength(51);
  expect(changed[50]).toMatchObject({
    dueOn: "2031-03-14",
    takenBy: { handle: "owner" },
    labels: [{ name: "Old" }],
  });
});

it("edits the agent's own comment, and nobody else's", async () => {
  const team = await dugout.team();
  const task = await team.task();
  const theirs = await dugout.admin.comment(task, "Mine.");
  await new Dugout({ url: dugout.url, token: team.reviewer.token }).start(task.key, async (run) => {
    await run.editComment((await run.comment("1 of 2 done")).id, "2 of 2 done");
    await refused(run.editComment(theirs.id, "Not yours."), "FORBIDDEN");
  });
  expect((await dugout.admin.thread(task)).flatMap(({ body }) => body ?? [])).toEqual([
    "Mine.",
    "2 of 2 done",
  ]);
});

it.each([
  ["long", 50, "x".repeat(100_000)],
  ["many", 1010, "x"],
])("leaves %s events on the server while its reader stalls, and loses none", async (_, count, body) => {
  const project = await dugout.project();
  const task = await dugout.admin.createTask({ project, status: "BACKLOG" });
  const comment = (index) => `c${index}: addComment(input: { task: "${task.key}", body: $body }) { id }`;
  const ten = `mutation ($body: String!) { ${Array.from({ length: 10 }, (_, index) => comment(index))} }`;
  for (let sent = 0; sent < count; sent += 10) await dugout.admin.ask(ten, { body });
  const send = vi.spyOn(WebSocket.prototype, "send");
  onTestFinished(() => send.mockRestore());
  const sent = () => send.mock.calls.map(([message]) => JSON.parse(String(message)));
  const errors = [];
  const client = new Dugout({ url: dugout.url, token: dugout.admin.token, onError: (e) => errors.push(e) });

  const cursors = [];
  for await (const { cursor } of client.events({ project, after: "0" })) {
    if (cursors.length === 0)
      await expect.poll(() => sent().some(({ type }) => type === "complete")).toBe(true);
    if (cursors.push(Number(cursor)) === count + 1) break;
  }
  expect(cursors).toEqual(cursors.map((_, index) => index + 1));
  expect(sent().filter(({ type }) => type === "subscribe")).toHaveLength(2);
  expect(errors).toEqual([]);
});

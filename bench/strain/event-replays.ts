// Many clients read the same events, first as they happen and then from a cursor.
import assert from "node:assert/strict";
import { once } from "node:events";
import { WebSocket } from "ws";
import type { Bench } from "../harness/bench.ts";
import type { Instance } from "../harness/instance.ts";
import { inParallel, shown } from "../harness/measure.ts";
import { besideOthers, computed, createProject, repeat, timed } from "./bystander.ts";

export async function eventReplays(bench: Bench): Promise<void> {
  const instance = await bench.dugout();
  await compare(bench, instance, "FEW", 50, bench.size(5000));
  await compare(bench, instance, "MANY", bench.size(1000), 50);
}

async function compare(
  bench: Bench,
  instance: Instance,
  key: string,
  clients: number,
  events: number,
): Promise<void> {
  await createProject(instance, key);
  await repeat(instance, 1, () => `createTask(input: { project: "${key}", title: "A", status: BACKLOG })`);
  const start = Number(
    (await instance.ask<{ eventCursor: string }>(`{ project(key: "${key}") { eventCursor } }`)).eventCursor,
  );
  const query = `subscription { taskEvents(project: "${key}", after: "${start}") {
    cursor type task { key status runState { badge } } entry { id ... on Comment { body } } } }`;
  const sockets: WebSocket[] = [];
  await inParallel(clients, 20, async () => sockets.push(await connect(instance)));
  const hearAll = (id: string): Promise<unknown> =>
    Promise.all(sockets.map((socket) => hear(socket, { id, query }, start, events)));

  const before = computed(instance.pid);
  const live = await timed(() =>
    Promise.all([
      hearAll("live"),
      repeat(instance, events, (n) => `addComment(input: { task: "${key}-1", body: "Note ${n}" })`),
    ]),
  );
  const between = computed(instance.pid);
  const name = `${clients.toLocaleString("en")} clients over ${events.toLocaleString("en")} events`;
  const replay = await besideOthers(bench, instance, `replays to ${name}`, () => hearAll("replay"));
  bench.growth(`${name}, live → replayed`, live, replay, 1);
  console.log(
    `  the server computed ${shown(between - before)} → ${shown(computed(instance.pid) - between)} ms`,
  );
  for (const socket of sockets) socket.close();
}

async function connect({ url, adminToken }: Instance): Promise<WebSocket> {
  const socket = new WebSocket(`${url.replace("http", "ws")}/graphql`, "graphql-transport-ws");
  await once(socket, "open");
  socket.send(
    JSON.stringify({ type: "connection_init", payload: { authorization: `Bearer ${adminToken}` } }),
  );
  await once(socket, "message");
  return socket;
}

/** Subscribes until it has had each of the `count` events after `start`, in order. */
function hear(
  socket: WebSocket,
  { id, query }: { id: string; query: string },
  start: number,
  count: number,
): Promise<void> {
  return new Promise((resolve) => {
    let heard = 0;
    socket.on("message", function listen(data: Buffer) {
      assert.ok(data.includes(`"cursor":"${start + ++heard}"`), String(data));
      if (heard < count) return;
      socket.off("message", listen).send(JSON.stringify({ id, type: "complete" }));
      resolve();
    });
    socket.send(JSON.stringify({ id, type: "subscribe", payload: { query } }));
  });
}

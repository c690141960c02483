// Many writers on a disk that takes 3 ms longer for each flush. Writes that wait must share one.
import assert from "node:assert/strict";
import { join } from "node:path";
import { startPrivateCluster } from "@dugout/server/postgres";
import { temporaryFolder } from "@dugout/testkit/command";
import { NODE_SECRET_KEY } from "@dugout/testkit/nodes";
import { startRedis } from "@dugout/testkit/services";
import { requireSlowDisk, useSlowDisk } from "@dugout/testkit/slow-disk";
import pg from "pg";
import type { Bench } from "./harness/bench.ts";
import type { Instance } from "./harness/instance.ts";
import { inParallel, median, rate, shown, spread } from "./harness/measure.ts";
import { Prose } from "./harness/prose.ts";
import { dugoutBoard } from "./subjects/dugout.ts";

const CLIENTS = 16;
const ROUNDS = 3;
const SAVE = "mutation ($input: WriteMemoryInput!) { writeMemory(input: $input) { commit { oid } } }";

/** What one client does again and again. */
type Client = () => Promise<unknown>;

const prose = new Prose();
let projects = 0;

export default async function slowDisk(bench: Bench): Promise<void> {
  bench.afterwards(await useSlowDisk());
  const sole = await bench.dugout();
  requireSlowDisk(sole.dataDir);
  const manyClients = (name: string, clients: Client[], atLeast: number): Promise<void> =>
    compare(bench, sole.sql, `${name}, 1 → 16 clients`, [clients.slice(0, 1), clients], atLeast);
  await manyClients("comments in one project", commenters([sole], await newBoard(sole)), 6);
  await manyClients("commits in one project", await committers([sole], [await newProject(sole)]), 4);
  const keys: string[] = [];
  await inParallel(CLIENTS, 1, async () => keys.push(await newProject(sole)));
  await manyClients("commits, a project for each client", await committers([sole], keys), 4);

  const { nodes, sql } = await startNodes(bench);
  const [first] = nodes;
  const board = await newBoard(first);
  await compare(
    bench,
    sql,
    "16 clients' comments, 1 → 2 nodes",
    [commenters([first], board), commenters(nodes, board)],
    1,
  );
  const [one, other] = [await newProject(first), await newProject(first)];
  await compare(
    bench,
    sql,
    "16 clients' commits, 1 → 2 nodes",
    [await committers([first], [one]), await committers(nodes, [other])],
    1,
  );
}

/** The two sides take turns, and their first round warms up. */
async function compare(
  bench: Bench,
  sql: Instance["sql"],
  name: string,
  sides: [Client[], Client[]],
  atLeast: number,
): Promise<void> {
  // Each transaction that stores something takes the next id, and so does this query.
  const commits = async (): Promise<number> =>
    Number((await sql<{ id: string }>("SELECT pg_current_xact_id() AS id"))[0]?.id);
  const results = sides.map((clients) => ({ clients, rates: [] as number[], shares: [] as number[] }));
  for (let round = 0; round <= ROUNDS; round++) {
    for (const { clients, rates, shares } of results) {
      // A node that has just joined a project, or been left alone in it, first reads its tasks again.
      await rate(clients.length, 0.3, (index) => (clients[index] as Client)());
      const before = await commits();
      let writes = 0;
      const each = await rate(clients.length, bench.quick ? 0.3 : 1, (index) => {
        writes++;
        return (clients[index] as Client)();
      });
      if (round === 0) continue;
      rates.push(each);
      shares.push(writes / ((await commits()) - before - 1));
    }
  }
  const cells = results.map(
    ({ rates, shares }) =>
      `${shown(median(rates))}/s${spread(rates)} (${median(shares).toFixed(1)} to a flush)`,
  );
  const [before, after] = results.map(({ rates }) => median(rates)) as [number, number];
  const verdict = after / before >= atLeast ? "met" : "MISSED";
  console.log(`${name}: ${cells.join(" → ")}, ${shown(after / before)}× (at least ${atLeast}×: ${verdict})`);
}

async function startNodes(bench: Bench): Promise<{ nodes: [Instance, Instance]; sql: Instance["sql"] }> {
  const folder = join(temporaryFolder(), "postgres");
  const postgres = await startPrivateCluster(folder);
  bench.afterwards(postgres.stop);
  requireSlowDisk(folder);
  const client = new pg.Client(postgres.url);
  await client.connect();
  bench.afterwards(() => client.end());
  const redis = await startRedis();
  bench.afterwards(redis.kill);
  const env = {
    DUGOUT_DATABASE_URL: postgres.url,
    DUGOUT_REDIS_URL: redis.url,
    DUGOUT_SECRET_KEY: NODE_SECRET_KEY,
  };
  return {
    nodes: [await bench.dugout(env), await bench.dugout(env)],
    sql: (text) => client.query(text).then(({ rows }) => rows),
  };
}

async function newProject({ ask }: Instance): Promise<string> {
  const key = `S${++projects}`;
  await ask(`mutation { createProject(input: { key: "${key}", name: "Bench" }) { id } }`);
  return key;
}

async function newBoard(node: Instance): Promise<{ key: string; tasks: string[] }> {
  const key = await newProject(node);
  const tasks: string[] = [];
  await inParallel(100, 8, async (index) =>
    tasks.push((await dugoutBoard(node, key).createTask(prose.task(index))).id),
  );
  return { key, tasks };
}

function commenters(nodes: Instance[], { key, tasks }: { key: string; tasks: string[] }): Client[] {
  let next = 0;
  return Array.from({ length: CLIENTS }, (_, index) => {
    const board = dugoutBoard(nodes[index % nodes.length] as Instance, key);
    return async () => {
      const body = prose.next(200);
      assert.equal(await board.comment(tasks[next++ % tasks.length] as string, body), body);
    };
  });
}

/** Each changes a line of its own 4 kB document, on the base of its own last commit. */
async function committers(nodes: Instance[], keys: string[]): Promise<Client[]> {
  const head = await (nodes[0] as Instance).ask<string>("{ memoryHead }");
  return Array.from({ length: CLIENTS }, (_, index) => {
    const { ask } = nodes[index % nodes.length] as Instance;
    const path = `projects/${keys[index % keys.length]?.toLowerCase()}/docs/notes-${index}.md`;
    const lines = Array.from({ length: 40 }, () => prose.next(96));
    let [base, next] = [head, 0];
    return async () => {
      lines[next++ % lines.length] = prose.next(96);
      const input = { base, message: "Edit the notes", files: [{ path, content: lines.join("\n") }] };
      base = (await ask<{ commit: { oid: string } }>(SAVE, { input })).commit.oid;
    };
  });
}

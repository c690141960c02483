// Many writers on a disk that takes 3 ms longer for each flush. Writes that wait must share one.
import assert from "node:assert/strict";
import { join } from "node:path";
import { startPrivateCluster } from "@dugout/server/postgres";
import { temporaryFolder } from "@dugout/testkit/command";
import { NODE_SECRET_KEY } from "@dugout/testkit/nodes";
import { startRedis } from "@dugout/testkit/services";
import { requireSlowDisk, useSlowDisk } from "@dugout/testkit/slow-disk";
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
  const comments = commenters([sole], await newBoard(sole));
  await compare(bench, "comments in one project, 1 → 16 clients", comments.slice(0, 1), comments, 6);
  const inOne = await committers([sole], [await newProject(sole)]);
  await compare(bench, "commits in one project, 1 → 16 clients", inOne.slice(0, 1), inOne, 4);
  const keys: string[] = [];
  await inParallel(CLIENTS, 1, async () => keys.push(await newProject(sole)));
  const inEach = await committers([sole], keys);
  await compare(
    bench,
    "commits, each client in its own project, 1 → 16 clients",
    inEach.slice(0, 1),
    inEach,
    4,
  );

  const [first, second] = await startNodes(bench);
  const board = await newBoard(first);
  const both = [first, second];
  await compare(
    bench,
    "16 clients' comments, 1 → 2 nodes",
    commenters([first], board),
    commenters(both, board),
    1,
  );
  const [one, other] = [await newProject(first), await newProject(first)];
  await compare(
    bench,
    "16 clients' commits, 1 → 2 nodes",
    await committers([first], [one]),
    await committers(both, [other]),
    1,
  );
}

/** The two sides take turns, and their first round warms up. */
async function compare(
  bench: Bench,
  name: string,
  few: Client[],
  many: Client[],
  atLeast: number,
): Promise<void> {
  const samples: [number[], number[]] = [[], []];
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [side, clients] of [few, many].entries()) {
      const each = await rate(clients.length, bench.quick ? 0.3 : 1, (index) => (clients[index] as Client)());
      if (round > 0) samples[side]?.push(each);
    }
  }
  const [before, after] = samples.map((each) => `${shown(median(each))}/s${spread(each)}`);
  const ratio = median(samples[1]) / median(samples[0]);
  console.log(
    `${name}: ${before} → ${after}, ${shown(ratio)}× (at least ${atLeast}×: ${ratio >= atLeast ? "met" : "MISSED"})`,
  );
}

async function startNodes(bench: Bench): Promise<[Instance, Instance]> {
  const folder = join(temporaryFolder(), "postgres");
  const postgres = await startPrivateCluster(folder);
  bench.afterwards(postgres.stop);
  requireSlowDisk(folder);
  const redis = await startRedis();
  bench.afterwards(redis.kill);
  const env = {
    DUGOUT_DATABASE_URL: postgres.url,
    DUGOUT_REDIS_URL: redis.url,
    DUGOUT_SECRET_KEY: NODE_SECRET_KEY,
  };
  return [await bench.dugout(env), await bench.dugout(env)];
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

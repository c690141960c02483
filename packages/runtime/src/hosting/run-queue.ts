import { randomUUID } from "node:crypto";
import { type Core, openPool } from "@dugout/core/kernel";
import { createPostgresBackend, DEFAULT_SCHEMA, Queue, runMigrations, Worker } from "bullmq";

export interface QueueSettings {
  databaseUrl: string;
  redisUrl?: string | undefined;
  /** Whether this node takes jobs, or only adds them. */
  executes: boolean;
}

export interface RunQueue {
  /** Makes some node's worker look for runs to start. */
  add(): Promise<void>;
  close(): Promise<void>;
}

/** Jobs merge only within this window and one opening of the queue, so one that a stopped node holds keeps no later job out. */
const MERGE_WINDOW_MS = 2000;

/** BullMQ's queue and worker. A job carries nothing: the runs themselves are in PostgreSQL. */
export async function openRunQueue(
  core: Core,
  settings: QueueSettings,
  work: () => Promise<void>,
): Promise<RunQueue> {
  // Instances that share a Redis must not take each other's jobs.
  const name = `runs-${(await core.directories.known()).hq.id}`;
  const processor = settings.executes ? work : undefined;
  const { queue, worker, release } = await (settings.redisUrl
    ? onRedis(name, settings.redisUrl, processor)
    : onPostgres(name, settings.databaseUrl, processor));
  const warn = (error: Error): void => core.log.warn({ reason: error.message }, "the job queue failed");
  queue.on("error", warn);
  worker?.on("error", warn);
  const opening = randomUUID();
  return {
    async add() {
      const deduplication = {
        id: `${opening}-${Math.floor(Date.now() / MERGE_WINDOW_MS)}`,
        keepLastIfActive: true,
      };
      await queue.add("start", {}, { deduplication, removeOnComplete: true, removeOnFail: true });
    },
    async close() {
      await Promise.allSettled([worker?.close(true), queue.close()]);
      release?.();
    },
  };
}

interface Backend {
  queue: Pick<Queue, "add" | "close"> & { on(event: "error", listener: (error: Error) => void): unknown };
  worker:
    | (Pick<Worker, "close"> & { on(event: "error", listener: (error: Error) => void): unknown })
    | undefined;
  release?(): void;
}

async function onPostgres(name: string, url: string, work?: () => Promise<void>): Promise<Backend> {
  // The sweep finds whatever a lost job would have, so jobs need not wait for the disk.
  const connection = openPool(url, 3, { search_path: DEFAULT_SCHEMA, synchronous_commit: "off" });
  const release = (): void => void connection.end();
  try {
    const client = await connection.connect();
    await runMigrations(client).finally(() => client.release());
  } catch (error) {
    release();
    throw error;
  }
  return {
    release,
    queue: new Queue(name, { connection }, createPostgresBackend),
    worker: work && new Worker(name, work, { connection, drainDelay: 60 }, createPostgresBackend),
  };
}

async function onRedis(name: string, url: string, work?: () => Promise<void>): Promise<Backend> {
  const { openRedis } = await import("./open-redis.ts");
  const connection = openRedis(url, { maxRetriesPerRequest: null });
  // The braces keep a queue's keys on one server of a cluster, as BullMQ's scripts need.
  const prefix = "{dugout}";
  // The queue and the worker report the same errors.
  connection.on("error", () => {});
  return {
    queue: new Queue(name, { connection, prefix }),
    worker: work && new Worker(name, work, { connection, prefix, drainDelay: 60 }),
    release: () => connection.disconnect(),
  };
}

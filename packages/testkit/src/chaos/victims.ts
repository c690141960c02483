import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { startPrivateCluster } from "@dugout/server/postgres";
import { runSql } from "../cluster.ts";
import { temporaryFolder } from "../command.ts";
import { startNode } from "../nodes.ts";
import { startRedis } from "../services.ts";
import { requireSlowDisk } from "../slow-disk.ts";

/** Two nodes, PostgreSQL and Redis, and for each a way to SIGKILL it and have it back. */
export async function startVictims() {
  const folder = join(temporaryFolder(), "postgres");
  const postgres = await startPrivateCluster(folder);
  requireSlowDisk(folder);
  const redis = await startRedis();
  const env = {
    DUGOUT_DATABASE_URL: postgres.url,
    DUGOUT_REDIS_URL: redis.url,
    DUGOUT_LEASE_SECONDS: "4",
    DUGOUT_HEARTBEAT_SECONDS: "4",
  };
  const nodes = await Promise.all([startNode(env), startNode(env)]);
  const logs: string[] = [];

  const killNode = (index: number) => async (downMs: number) => {
    await nodes[index].kill();
    logs.push(nodes[index].output());
    await delay(downMs);
    nodes[index] = await startNode(env, nodes[index]);
  };
  const kills = {
    "node A": killNode(0),
    "node B": killNode(1),
    async Redis(downMs: number) {
      await redis.kill();
      await delay(downMs);
      await redis.start();
    },
    // The cluster's own supervisor starts it again.
    async PostgreSQL() {
      const postmaster = Number.parseInt(readFileSync(join(folder, "postmaster.pid"), "utf8"), 10);
      process.kill(postmaster, "SIGSTOP");
      const children =
        execFileSync("pgrep", ["-P", String(postmaster)], { encoding: "utf8" }).match(/\d+/g) ?? [];
      for (const pid of [...children.map(Number), postmaster]) process.kill(pid, "SIGKILL");
      do await delay(50);
      while (!(await runSql(postgres.url, "SELECT 1").catch(() => false)));
    },
  };

  return {
    nodes,
    kills,
    /** The lines that any node logged at the level of an error. */
    errors: () =>
      [...logs, ...nodes.map((node) => node.output())].join("\n").match(/^\{"level":50.*/gm) ?? [],
    async stop() {
      await Promise.all(nodes.map((node) => node.stop()));
      await redis.kill();
      await postgres.stop();
    },
  };
}

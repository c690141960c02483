import { randomBytes } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { migrate, startPrivateCluster } from "@dugout/server/postgres";
import { findProgram, programs, putOnPath } from "@dugout/server/programs";
import pg from "pg";

export const TEMPLATE = "migrated";

export function withDatabase(url: string, name: string): string {
  return url.replace(/^(\w+:\/\/[^/]*\/)[^?]*/, `$1${name}`);
}

export async function runSql(url: string, text: string, values?: unknown[]) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** The URL of a new, empty database in the cluster. It goes when the cluster does. */
export async function emptyDatabase(clusterUrl: string): Promise<string> {
  const name = `empty_${randomBytes(6).toString("hex")}`;
  await runSql(clusterUrl, `CREATE DATABASE ${name}`);
  return withDatabase(clusterUrl, name);
}

/** Vitest's global set-up: one PostgreSQL cluster for the whole run, with a migrated database to copy. */
export default async function setup(project) {
  for (const name of Object.keys(programs)) {
    const program = findProgram(name);
    if (program) putOnPath(program);
  }
  const folder = await mkdtemp(join(tmpdir(), "dugout-tests-"));
  const cluster = await startPrivateCluster(join(folder, "postgres"));
  await runSql(cluster.url, `CREATE DATABASE ${TEMPLATE}`);
  await migrate(withDatabase(cluster.url, TEMPLATE));
  project.provide("clusterUrl", cluster.url);
  return async () => {
    await cluster.stop();
    await rm(folder, { recursive: true, force: true });
  };
}

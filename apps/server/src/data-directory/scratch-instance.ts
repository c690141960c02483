import { randomBytes } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { authenticate, type Caller } from "@dugout/core/kernel";
import type { CommandSettings } from "../command/settings.ts";
import { startServer } from "../start-server.ts";
import { ownDatabase } from "./open-database.ts";

/** Lends `work` the admin of a new, empty Dugout, which is removed afterwards. Its secrets are never on disk. */
export async function withScratchInstance<T>(
  own: CommandSettings,
  work: (admin: Caller) => Promise<T>,
): Promise<T> {
  const dataDir = await mkdtemp(join(tmpdir(), "dugout-eval-"));
  const [secretKey, adminToken] = [
    randomBytes(32).toString("base64url"),
    randomBytes(32).toString("base64url"),
  ];
  const local = {
    dataDir,
    host: "127.0.0.1",
    port: 0,
    publicUrl: undefined,
    databaseUrl: undefined,
    redisUrl: undefined,
    // The variables may be those of a node that executes no runs, or that sends mail.
    role: "all",
    soleNode: true,
    mail: undefined,
    singleSignOn: undefined,
  } as const;
  const settings = { ...own, ...local, secretKey, adminToken, leaseSeconds: 60, heartbeatSeconds: 1800 };
  const undo: (() => Promise<void>)[] = [() => rm(dataDir, { recursive: true, force: true })];
  try {
    const database = await ownDatabase(settings);
    undo.unshift(database.close);
    const server = await startServer({ ...settings, databaseUrl: database.url });
    undo.unshift(server.stop);
    return await work(await authenticate(server.core, adminToken));
  } finally {
    for (const step of undo) await step();
  }
}

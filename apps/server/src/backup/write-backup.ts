import { spawn } from "node:child_process";
import { createWriteStream } from "node:fs";
import { rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import type pg from "pg";
import copyStreams from "pg-copy-streams";
import { renameForGood } from "../data-directory/rename-for-good.ts";
import { appliedMigrations } from "../postgres/migrate.ts";
import { SetupError } from "../setup-error.ts";
import { encodeArchive, type Manifest } from "./archive.ts";
import { copyTarget, listTables } from "./tables.ts";

/** Writes the database as of one moment, while others go on writing. `file` appears only once it is whole. */
export async function writeBackup(client: pg.Client, file: string, secretKey?: string): Promise<void> {
  await client.query(`
    BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
    SET LOCAL statement_timeout = 0; SET LOCAL DateStyle = ISO; SET LOCAL extra_float_digits = 3`);
  const manifest: Manifest = {
    createdAt: new Date().toISOString(),
    migrations: await appliedMigrations(client),
    tables: await listTables(client),
    sequences: await listSequences(client),
    secretKey,
  };

  const draft = `${file}.${process.pid}.partial`;
  const letGo = removeAtExit(draft);
  try {
    await pipeline(
      encodeArchive(manifest, (table) => client.query(copyStreams.to(`COPY ${copyTarget(table)} TO STDOUT`))),
      createGzip({ level: 3 }),
      createWriteStream(draft, { mode: 0o600, flush: true }),
    );
    renameForGood(draft, file);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    const { code, syscall } = error as NodeJS.ErrnoException;
    throw syscall ? new SetupError(`${file} cannot be written (${code}): choose another place.`) : error;
  } finally {
    letGo();
  }
  await client.query("COMMIT");
}

/** The pipe closes when this process ends, even by SIGKILL. The function returned closes it sooner. */
function removeAtExit(file: string): () => void {
  const { stdin } = spawn("/bin/sh", ["-c", 'read -r _ || rm -f -- "$1"', "dugout-backup", file], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  return () => void stdin.on("error", () => {}).end("\n");
}

async function listSequences(client: pg.Client): Promise<Manifest["sequences"]> {
  const { rows } = await client.query(`
    SELECT sequencename AS name, last_value::text AS value FROM pg_sequences
    WHERE schemaname = current_schema() AND last_value IS NOT NULL`);
  return rows;
}

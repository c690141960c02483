import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type pg from "pg";
import { assetPath } from "../assets.ts";
import { SetupError } from "../setup-error.ts";
import { inTransaction } from "./connect.ts";

/** "dugout" in ASCII. */
const migrationLock = 0x6475676f7574;

export const ownTableMark = "Dugout";

export function knownMigrations(): string[] {
  return readdirSync(assetPath("migrations"))
    .filter((file) => file.endsWith(".sql"))
    .map((file) => basename(file, ".sql"))
    .sort();
}

/** Brings the database up to this version, wholly or not at all. Any number of nodes may call it at once. */
export function migrate(url: string): Promise<void> {
  return inTransaction(url, (client) => applyMigrations(client, knownMigrations()));
}

/** Applies those of `names` that the database lacks, within the caller's transaction. */
export async function applyMigrations(client: pg.ClientBase, names: string[]): Promise<void> {
  await client.query(`
    SELECT pg_advisory_xact_lock(${migrationLock});
    CREATE TABLE IF NOT EXISTS "_Migration" (name text PRIMARY KEY, "appliedAt" timestamptz NOT NULL DEFAULT now())`);
  const applied = await appliedMigrations(client);
  refuseNewer(applied, "This data");

  const pending = names.filter((name) => !applied.includes(name));
  if (pending.length === 0) return;

  // Managed services keep extensions in a schema of their own, and the migrations name pg_trgm's index class bare.
  await client.query(`
    SELECT set_config('search_path', current_setting('search_path') || ', ' || extnamespace::regnamespace, true)
    FROM pg_extension WHERE extname = 'pg_trgm'`);
  const others = await foreignTables(client);
  for (const name of pending) {
    await client.query(readFileSync(join(assetPath("migrations"), `${name}.sql`), "utf8"));
    await client.query(`INSERT INTO "_Migration" (name) VALUES ($1)`, [name]);
  }
  const made = (await foreignTables(client)).filter((table) => !others.includes(table));
  await client.query(made.map((table) => `COMMENT ON TABLE ${table} IS '${ownTableMark}'`).join(";"));
}

/** Tables beside Dugout's that its migrations did not make. A backup leaves them out, and a restore alone. */
export async function foreignTables(client: pg.ClientBase): Promise<string[]> {
  const { rows } = await client.query<{ name: string }>(`
    SELECT quote_ident(relname) AS name FROM pg_class
    WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r' AND relname <> '_Migration'
      AND obj_description(oid, 'pg_class') IS DISTINCT FROM '${ownTableMark}'`);
  return rows.map(({ name }) => name);
}

/** None where Dugout has never used the database. */
export async function appliedMigrations(client: pg.ClientBase): Promise<string[]> {
  const ledger = await client.query(`SELECT WHERE to_regclass('"_Migration"') IS NOT NULL`);
  if (!ledger.rowCount) return [];
  const { rows } = await client.query<{ name: string }>(`SELECT name FROM "_Migration" ORDER BY name`);
  return rows.map(({ name }) => name);
}

export function refuseNewer(migrations: string[], subject: string): void {
  const known = knownMigrations();
  const unknown = migrations.find((name) => !known.includes(name));
  if (unknown) {
    throw new SetupError(
      `${subject} was written by a newer Dugout (it has the migration ${unknown}): upgrade Dugout to open it.`,
    );
  }
}

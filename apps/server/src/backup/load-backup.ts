import { pipeline } from "node:stream/promises";
import pg from "pg";
import copyStreams from "pg-copy-streams";
import { appliedMigrations, applyMigrations, foreignTables, knownMigrations } from "../postgres/migrate.ts";
import { SetupError } from "../setup-error.ts";
import { type Archive, openArchive } from "./archive.ts";
import { copyTarget } from "./tables.ts";

/** Within the caller's transaction: builds the tables as the backup knew them, fills them, and upgrades them. */
export async function loadBackup(client: pg.Client, file: string, overwrite: boolean): Promise<void> {
  const archive = await openArchive(file);
  await client.query("SET LOCAL statement_timeout = 0");
  await makeRoom(client, overwrite);
  await fill(client, archive).catch((error) => {
    if (!(error instanceof pg.DatabaseError && isOfContents(error))) throw error;
    const cause = [error.message, error.where?.split(/[:\n]/)[0]].filter(Boolean).join(", in ");
    throw new SetupError(`${file} holds what no Dugout wrote (${cause}): restore one that was not changed.`);
  });
}

/** A value that is not valid, a broken constraint, a name that does not exist or a limit of a row, and no lack of rights. */
function isOfContents({ code = "" }: pg.DatabaseError): boolean {
  return /^(22|23|42|54|0A|08P01)/.test(code) && code !== "42501";
}

async function fill(client: pg.Client, archive: Archive): Promise<void> {
  const { migrations, tables, sequences } = archive.manifest;
  await applyMigrations(client, migrations);

  const resume = await suspendConstraints(client);
  await client.query(`TRUNCATE ${tables.map(({ name }) => pg.escapeIdentifier(name)).join(", ")}`);
  for (const table of tables) {
    await pipeline(
      archive.nextTable(),
      client.query(copyStreams.from(`COPY ${copyTarget(table)} FROM STDIN`)),
    );
  }
  await archive.finish();
  for (const { name, value } of sequences)
    await client.query("SELECT setval(quote_ident($1), $2)", [name, value]);
  await client.query(resume);

  await applyMigrations(client, knownMigrations());
  await client.query("ANALYZE");
}

async function makeRoom(client: pg.Client, overwrite: boolean): Promise<void> {
  if ((await foreignTables(client)).length > 0) {
    throw new SetupError("The database holds another program's tables: restore into an empty database.");
  }
  if ((await appliedMigrations(client)).length === 0) return;
  if (!overwrite) {
    throw new SetupError(
      "There is Dugout data here already: restore into an empty place, or add --overwrite to replace it.",
    );
  }
  const others = await client.query(`
    SELECT FROM pg_stat_activity WHERE datname = current_database() AND usename = current_user
      AND backend_type = 'client backend' AND pid <> pg_backend_pid()`);
  if (others.rowCount) throw new SetupError("The database is in use: stop every Dugout node, then restore.");

  const schema = (await client.query("SELECT quote_ident(current_schema()) AS name")).rows[0].name;
  await client.query(`DROP SCHEMA ${schema} CASCADE; CREATE SCHEMA ${schema}`);
}

/** Rows arrive in no useful order, and what triggers made of them is in the backup too. Returns the SQL that undoes this. */
async function suspendConstraints(client: pg.Client): Promise<string> {
  const { rows } = await client.query<{ suspend: string; resume: string }>(`
    SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS suspend,
           format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS resume
    FROM pg_constraint WHERE contype = 'f' AND connamespace = current_schema()::regnamespace
    UNION ALL
    SELECT format('ALTER TABLE %s DISABLE TRIGGER %I', tgrelid::regclass, tgname),
           format('ALTER TABLE %s ENABLE TRIGGER %I', tgrelid::regclass, tgname)
    FROM pg_trigger JOIN pg_class ON pg_class.oid = tgrelid
    WHERE NOT tgisinternal AND relnamespace = current_schema()::regnamespace`);
  await client.query(rows.map(({ suspend }) => suspend).join(";"));
  return rows.map(({ resume }) => resume).join(";");
}

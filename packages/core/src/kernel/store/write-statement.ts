import pg from "pg";
import { storableDeep } from "../text.ts";
import type { Database } from "./database.ts";
import type { Sequence, Table } from "./rows.ts";
import { columnsOf, joined, type Sql, sql, verbatim } from "./sql.ts";

/** What must still be true when a write is applied. */
export interface Conditions {
  /** As the write leaves it, but for `writes`, which is what it found. */
  sequence: Sequence;
  directoryVersion: number;
  changesDirectory: boolean;
  /** The run whose token the caller holds. */
  runId: string | undefined;
}

/** An INSERT, UPDATE or DELETE that becomes one part of the write. */
export type WriteStatement = Sql;

/** One row of a table, or several that change in the same way. */
export interface RowChanges {
  table: Table;
  kind: "insert" | "update" | "delete";
  rows: Record<string, unknown>[];
  /** Those that an update sets. */
  columns: string[];
}

export function sequenceOf(projectId: string): Sql<Sequence> {
  return sql`SELECT ${columnsOf("Sequence")} FROM "Sequence" WHERE id = ${projectId}`;
}

/** In the order of their ids, so that two who lock several do not wait for each other. */
export function lockSequences(projectIds: string[]): Sql<Sequence> {
  return sql`SELECT ${columnsOf("Sequence")} FROM "Sequence" WHERE id = ANY(${projectIds}) ORDER BY id FOR UPDATE`;
}

/** Fails as a write would, and changes nothing. */
export function checkStatement({ sequence: { id, writes }, directoryVersion }: Conditions): Sql {
  return sql`SELECT require_current(
    EXISTS (SELECT FROM "Sequence" WHERE id = ${id} AND writes = ${writes})
    AND EXISTS (SELECT FROM "Instance" WHERE "directoryVersion" = ${directoryVersion}))`;
}

/**
 * The whole write. PostgreSQL runs the main query, and with it `moved` and `instance`, before the parts that nothing
 * refers to. So the conditions are checked, under those two row locks, before any other row is touched.
 */
export function writeStatement(conditions: Conditions, changes: RowChanges[], others: WriteStatement[]): Sql {
  const { sequence, directoryVersion, changesDirectory, runId } = conditions;
  const { id, writes, events, tasks } = sequence;
  const version = sql`"directoryVersion" = ${directoryVersion}`;
  const instance = changesDirectory
    ? sql`UPDATE "Instance" SET "directoryVersion" = "directoryVersion" + 1 WHERE ${version} RETURNING id`
    : sql`SELECT id FROM "Instance" WHERE ${version}`;
  const parts = [...changes.map(changeRows), ...others].map(
    (part, index) => sql`, ${verbatim(`part${index}`)} AS (${part})`,
  );
  const holdsLease = runId ? sql`EXISTS (SELECT FROM "Lease" WHERE id = ${runId})` : sql`true`;
  return sql`
    WITH moved AS (
      UPDATE "Sequence" SET writes = writes + 1, events = ${events}, tasks = ${tasks}
      WHERE id = ${id} AND writes = ${writes} RETURNING id),
    instance AS (${instance}) ${joined(parts, "")}
    SELECT require_current(EXISTS (SELECT FROM moved) AND EXISTS (SELECT FROM instance) AND ${holdsLease})`;
}

/** Runs `work` between BEGIN and COMMIT, on a connection of its own. */
export async function inTransaction<T>(
  db: Database,
  work: (connection: pg.PoolClient) => Promise<T>,
): Promise<T> {
  const connection = await db.pool.connect();
  try {
    await connection.query("BEGIN");
    const result = await work(connection);
    await connection.query("COMMIT");
    connection.release();
    return result;
  } catch (error) {
    const reusable = lostRace(error) && (await connection.query("ROLLBACK").catch(() => null));
    connection.release(!reusable);
    throw error;
  }
}

/** A failed `require_current`, a unique value that another write took first, or a deadlock. Trying again may succeed. */
export function lostRace(error: unknown): boolean {
  return error instanceof pg.DatabaseError && ["40001", "23505", "40P01"].includes(error.code ?? "");
}

const insertedColumns = new Map<Table, Sql>();

export function changeRows({ table, kind, rows, columns }: RowChanges): Sql {
  const name = verbatim(`"${table}"`);
  if (kind === "insert") {
    const named = insertedColumns.get(table) ?? columnsOf(table);
    insertedColumns.set(table, named);
    return sql`INSERT INTO ${name} (${named}) SELECT ${named} FROM json_populate_recordset(NULL::${name}, ${encode(rows)})`;
  }
  const ids = rows.map((row) => row.id);
  if (kind === "delete") return sql`DELETE FROM ${name} WHERE id = ANY(${ids})`;
  const assignments = verbatim(columns.map((column) => `"${column}" = new."${column}"`).join(", "));
  return sql`
    UPDATE ${name} old SET ${assignments}
    FROM json_populate_recordset(NULL::${name}, ${encode(rows, ["id", ...columns])}) new
    WHERE old.id = ANY(${ids}) AND old.id = new.id`;
}

export function encode(rows: Record<string, unknown>[], only?: string[]): string {
  const encoded = rows.map((row) => {
    const chosen = only ? Object.fromEntries(only.map((column) => [column, row[column]])) : { ...row };
    for (const column in chosen) {
      const value = chosen[column];
      if (value instanceof Uint8Array) chosen[column] = `\\x${Buffer.from(value).toString("hex")}`;
    }
    return chosen;
  });
  const json = JSON.stringify(encoded);
  // JSON escapes exactly the characters that cannot be stored, and nearly no row has one.
  return /\\u(0000|d[89a-f])/.test(json) ? JSON.stringify(storableDeep(encoded)) : json;
}

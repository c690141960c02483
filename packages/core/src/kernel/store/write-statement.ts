import pg from "pg";
import { storableDeep } from "../text.ts";
import type { Database } from "./database.ts";
import { idsOf, type Sequence, type Table } from "./rows.ts";
import { columnsOf, joined, type Sql, sql, verbatim } from "./sql.ts";

/** What must still be true when a write is applied. */
export interface Conditions {
  /** As the write leaves them, but for `writes`, which is what it found. */
  sequences: Sequence[];
  directoryVersion: number;
  /** Null unless the write moves the directory's version. `changed` goes onto its trail. */
  directoryChange: { changed: object | null } | null;
  /** The runs whose tokens the callers hold. */
  runIds: string[];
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
  return sql`SELECT ${columnsOf("Sequence")} FROM "Sequence" WHERE id = ${among(projectIds)} ORDER BY id FOR UPDATE`;
}

/** Fails as a write would, and changes nothing. */
export function checkStatement({ sequences, directoryVersion }: Conditions): Sql {
  const unmoved = sequences.map(
    ({ id, writes }) => sql`EXISTS (SELECT FROM "Sequence" WHERE id = ${id} AND writes = ${writes})`,
  );
  return sql`SELECT require_current(
    ${joined(unmoved, " AND ")}
    AND EXISTS (SELECT FROM "Instance" WHERE "directoryVersion" = ${directoryVersion}))`;
}

/**
 * The whole write. PostgreSQL runs the main query, and with it `moved` and `instance`, before the parts that nothing
 * refers to. So the conditions are checked, under those row locks, before any other row is touched.
 */
export function writeStatement(conditions: Conditions, changes: RowChanges[], others: WriteStatement[]): Sql {
  const { sequences, directoryVersion, directoryChange, runIds } = conditions;
  const version = sql`"directoryVersion" = ${directoryVersion}`;
  // Where nodes must read everything, the trail is of no more use, and may name rows that are being erased.
  const trail = directoryChange?.changed
    ? sql`extend_trail(trail, "directoryVersion" + 1, ${JSON.stringify(directoryChange.changed)})`
    : sql`NULL`;
  const instance = directoryChange
    ? sql`UPDATE "Instance" SET "directoryVersion" = "directoryVersion" + 1, trail = ${trail} WHERE ${version} RETURNING id`
    : sql`SELECT id FROM "Instance" WHERE ${version}`;
  const parts = [...changes.map(changeRows), ...others].map(
    (part, index) => sql`, ${verbatim(`part${index}`)} AS (${part})`,
  );
  const holdLeases =
    runIds.length > 0
      ? sql`(SELECT count(*) FROM "Lease" WHERE id = ${among(runIds)}) = ${runIds.length}`
      : sql`true`;
  return sql`
    WITH moved AS (${moveSequences(sequences)}), instance AS (${instance}) ${joined(parts, "")}
    SELECT require_current(
      (SELECT count(*) FROM moved) = ${sequences.length} AND EXISTS (SELECT FROM instance) AND ${holdLeases})`;
}

function moveSequences(sequences: Sequence[]): Sql {
  if (sequences.length > 1) {
    // They are locked in the order of their ids, as in `lockSequences`.
    return sql`
      UPDATE "Sequence" old SET writes = old.writes + 1, events = new.events, tasks = new.tasks, trail = new.trail
      FROM (SELECT id FROM "Sequence" WHERE id = ANY(${idsOf(sequences)}) ORDER BY id FOR NO KEY UPDATE) locked
      JOIN json_populate_recordset(NULL::"Sequence", ${encode(sequences)}) new USING (id)
      WHERE old.id = new.id AND old.writes = new.writes RETURNING old.id`;
  }
  const [{ id, writes, events, tasks, trail }] = sequences as [Sequence];
  return sql`
    UPDATE "Sequence" SET writes = writes + 1, events = ${events}, tasks = ${tasks}, trail = ${trail && JSON.stringify(trail)}
    WHERE id = ${id} AND writes = ${writes} RETURNING id`;
}

/** PostgreSQL would plan a prepared statement anew for every list of one, which is shorter than its kept plan assumes. */
function among(ids: unknown[]): Sql {
  return ids.length === 1 ? sql`${ids[0]}` : sql`ANY(${ids})`;
}

/** What has begun on a connection of its own. */
export interface OpenTransaction {
  connection: pg.PoolClient;
  /** Commits after `work`, or rolls back if it fails. It must be called, once. */
  end<T>(work: () => Promise<T>): Promise<T>;
}

/** `ended` is called however it ends, also if it fails to begin. */
export async function begin(db: Database, ended: () => void = () => {}): Promise<OpenTransaction> {
  const connection = await db.pool.connect().catch((error) => {
    ended();
    throw error;
  });
  async function end<T>(work: () => Promise<T>): Promise<T> {
    try {
      const result = await work();
      await connection.query("COMMIT");
      connection.release();
      return result;
    } catch (error) {
      const reusable = isRolledBack(error) && (await connection.query("ROLLBACK").catch(() => null));
      connection.release(!reusable);
      throw error;
    } finally {
      ended();
    }
  }
  await connection.query("BEGIN").catch((error) => end(() => Promise.reject(error)));
  return { connection, end };
}

/** Runs `work` between BEGIN and COMMIT. */
export async function inTransaction<T>(
  db: Database,
  work: (connection: pg.PoolClient) => Promise<T>,
): Promise<T> {
  const { connection, end } = await begin(db);
  return end(() => work(connection));
}

/** A failed `require_current`, a unique value that another write took first, or a deadlock. Trying again may succeed. */
export function lostRace(error: unknown): boolean {
  return error instanceof pg.DatabaseError && ["40001", "23505", "40P01"].includes(error.code ?? "");
}

/** PostgreSQL has refused the statement, so it is certain that nothing of it is stored. A pooler's own errors are of class 08. */
export function isRolledBack(error: unknown): boolean {
  return error instanceof pg.DatabaseError && error.severity === "ERROR" && !error.code?.startsWith("08");
}

const insertedColumns = new Map<Table, Sql>();

export function changeRows({ table, kind, rows, columns }: RowChanges): Sql {
  const name = verbatim(`"${table}"`);
  if (kind === "insert") {
    const named = insertedColumns.get(table) ?? columnsOf(table);
    insertedColumns.set(table, named);
    return sql`INSERT INTO ${name} (${named}) SELECT ${named} FROM json_populate_recordset(NULL::${name}, ${encode(rows)})`;
  }
  const ids = among(rows.map((row) => row.id));
  if (kind === "delete") return sql`DELETE FROM ${name} WHERE id = ${ids}`;
  const assignments = verbatim(columns.map((column) => `"${column}" = new."${column}"`).join(", "));
  return sql`
    UPDATE ${name} old SET ${assignments}
    FROM json_populate_recordset(NULL::${name}, ${encode(rows, ["id", ...columns])}) new
    WHERE old.id = ${ids} AND old.id = new.id`;
}

export function encode(rows: Record<string, unknown>[], only?: string[]): string {
  const encoded = rows.map((row) => {
    const chosen: Record<string, unknown> = {};
    for (const column of only ?? Object.keys(row)) {
      const value = row[column];
      // PostgreSQL takes a missing key for null, and most columns of a new row are null.
      if (value === null) continue;
      chosen[column] = value instanceof Uint8Array ? `\\x${Buffer.from(value).toString("hex")}` : value;
    }
    return chosen;
  });
  const json = JSON.stringify(encoded);
  // JSON escapes exactly the characters that cannot be stored, and nearly no row has one.
  return /\\u(0000|d[89a-f])/.test(json) ? JSON.stringify(storableDeep(encoded)) : json;
}

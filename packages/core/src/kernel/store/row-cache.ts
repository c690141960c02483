import { LRUCache } from "lru-cache";
import type { Database } from "./database.ts";
import { type Sql, sql } from "./sql.ts";

/** `xmin` names the transaction that last wrote a row, so a row's every change gives it another version. */
const VERSION = sql`id || ' ' || xmin AS "rowVersion"`;

type Versioned = { rowVersion: string };

/**
 * Rows of lists that were read lately, so that a page which is read again is not sent and decoded again.
 * The database always says which rows are on the page, and which version of each. Callers share the rows,
 * and must not change them.
 */
export class RowCache {
  private readonly rows = new LRUCache<string, object>({ maxSize: 6_000_000, sizeCalculation: sizeOf });

  constructor(private readonly db: Database) {}

  /** `select` is the query for the given columns, on `table` alone. */
  async read<T>(table: Sql, select: (columns: Sql) => Sql): Promise<T[]> {
    const listed = await this.db.query<Versioned>(select(VERSION));
    const rows = listed.map(({ rowVersion }) => this.rows.get(rowVersion));
    const missing = listed
      .filter((_, index) => !rows[index])
      .map(({ rowVersion }) => rowVersion.split(" ")[0]);
    if (missing.length === 0) return rows as T[];

    const read = await this.db.query<Versioned>(
      sql`SELECT *, ${VERSION} FROM ${table} WHERE id = ANY(${missing})`,
    );
    const byVersion = new Map(read.map((row) => [row.rowVersion, row]));
    for (const row of read) this.rows.set(row.rowVersion, row);
    const page = listed.map(({ rowVersion }, index) => rows[index] ?? byVersion.get(rowVersion));
    // A row that changed between the two queries may no longer belong on the page.
    return page.includes(undefined) ? this.db.query<T>(select(sql`*`)) : (page as T[]);
  }
}

/** Roughly, in bytes. */
function sizeOf(row: object): number {
  let size = 0;
  for (const value of Object.values(row)) size += typeof value === "string" ? 24 + value.length : 16;
  return size;
}

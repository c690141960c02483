import pg from "pg";
import { Prisma } from "../../generated/prisma/client.ts";
import { outageOf } from "./outage.ts";
import type { Row, Table } from "./rows.ts";
import { columnsOf, type Sql, sql, verbatim } from "./sql.ts";
import { encode, type RowChanges } from "./write-statement.ts";

/** What a fork is shown of the stored rows. A table without a view is empty. */
export interface Views {
  /** Each gives all the table's columns, and is called for every statement that names the table. */
  tables: { [T in Table]?: () => Sql<unknown> | Promise<Sql<unknown>> };
  /** A function of the database would read the stored tables. Each call of one is replaced, given its arguments. */
  functions: Record<string, (args: string[]) => string>;
}

const WRITES = /\b(INSERT\s+INTO|DELETE\s+FROM|UPDATE\s+")/i;
const READS = /^[\s(]*(SELECT|WITH)\b/i;

/**
 * The database as one user of it is to see it, with that user's changes laid over it in memory. Every statement is
 * rewritten to read views in place of tables, so no code that runs on a fork needs to know that it does, and none can
 * read more than the views show or store anything.
 */
export class Fork {
  /** A read has found the database out of service, even if its caller went on without the answer. */
  metOutage = false;
  /** By id, or by the row itself in a table without ids. Null for one that is deleted. */
  private readonly changed = new Map<Table, Map<unknown, Record<string, unknown> | null>>();

  constructor(
    private readonly stored: pg.Pool,
    private readonly schema: string,
    private readonly views: Views,
    /** The name under which a statement is prepared. Planning a view takes longer than reading it. */
    private readonly nameOf: (text: string) => string,
  ) {}

  /** Adds rows, in place of any with the same id. */
  put<T extends Table>(table: T, ...rows: Row<T>[]): void {
    this.keep([{ table, kind: "insert", rows, columns: [] }]);
  }

  /** Takes the changes of a write. */
  keep(changes: RowChanges[]): void {
    for (const { table, kind, rows } of changes) {
      const own = this.changed.get(table) ?? new Map();
      for (const row of rows) own.set(row.id ?? row, kind === "delete" ? null : { ...row });
      this.changed.set(table, own);
    }
  }

  query(config: pg.QueryConfig, given: unknown[] = config.values ?? []): Promise<unknown> {
    return this.read(config, given).catch((error) => {
      if (outageOf(error)) this.metOutage = true;
      throw error;
    });
  }

  private async read(config: pg.QueryConfig, given: unknown[]): Promise<unknown> {
    if (!READS.test(config.text) || WRITES.test(config.text)) return { rows: [], fields: [], rowCount: 0 };
    const named = new Set<Table>();
    const text = config.text
      .replace(/\b([a-z_]+)\(([^()]*)\)/g, (call, name: string, args: string) =>
        Object.hasOwn(this.views.functions, name) ? `${this.views.functions[name]?.(args.split(","))}` : call,
      )
      .replace(/(::)?(?:"([^"]+)"\.)?"(\w+)"/g, (whole, cast, qualifier, name: string) => {
        const [table, column] = isTable(qualifier) ? [qualifier, `."${name}"`] : [name, ""];
        if (cast || !isTable(table) || (qualifier && !column && qualifier !== this.schema)) return whole;
        named.add(table);
        return `"${table} then"${column}`;
      });
    const values = [...given];
    const parts: string[] = [];
    for (const table of named)
      parts.push(`"${table} then" AS NOT MATERIALIZED (${(await this.rowsOf(table)).render(values)})`);
    // PostgreSQL takes no statement that changes anything as a sub-query.
    const whole = `${parts.length > 0 ? `WITH ${parts.join(", ")} ` : ""}SELECT * FROM (${text}) forked`;
    const client = await this.stored.connect();
    try {
      return await client.query({ ...config, name: this.nameOf(whole), text: whole, values });
    } finally {
      client.release();
    }
  }

  private async rowsOf(table: Table): Promise<Sql> {
    const [view, columns, name] = [
      await this.views.tables[table]?.(),
      columnsOf(table),
      verbatim(`"${table}"`),
    ];
    const changed = [...(this.changed.get(table) ?? [])];
    const rows = encode(changed.flatMap(([, row]) => (row ? [row] : [])));
    const own = sql`SELECT ${columns} FROM json_populate_recordset(NULL::${name}, ${rows})`;
    if (!view) return own;
    const ids = changed.flatMap(([id]) => (typeof id === "string" ? [id] : []));
    const others = sql`SELECT ${columns} FROM (${view}) shown ${ids.length > 0 ? sql`WHERE id <> ALL(${ids})` : sql``}`;
    return changed.length > 0 ? sql`${others} UNION ALL ${own}` : others;
  }
}

/** For Prisma and for SQL alike. It has no connection of its own, and serves the fork that `current` gives. */
export function poolOfForks(current: () => Fork): pg.Pool {
  const query = (config: string | pg.QueryConfig, values?: unknown[]): Promise<unknown> =>
    current().query(typeof config === "string" ? { text: config } : config, values);
  const client = { query, release() {}, on() {}, removeListener() {} };
  return Object.assign(new pg.Pool(), { query, connect: async () => client });
}

/** The view of a table that is shown as it is stored. */
export function wholeTable(table: Table): Sql {
  return sql`SELECT ${columnsOf(table)} FROM ${verbatim(`"${table}"`)}`;
}

function isTable(name: string | undefined): name is Table {
  return name !== undefined && Object.hasOwn(Prisma.ModelName, name);
}

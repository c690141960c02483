import { hash } from "node:crypto";
import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import type { Logger } from "pino";
import { PrismaClient } from "../../generated/prisma/client.ts";
import { Fork, poolOfForks, type Views } from "./fork.ts";
import { poolConfig } from "./open-pool.ts";
import {
  type FindArguments,
  including,
  type Row,
  type RowSelection,
  type Table,
  type TableWithId,
  type Where,
} from "./rows.ts";
import type { Sql } from "./sql.ts";
import { WatchedPool } from "./watched-pool.ts";

/** What the delegates of all tables have in common. */
interface Delegate {
  findMany(args: object): Promise<unknown[]>;
  count(args: object): Promise<number>;
  updateMany(args: object): Promise<{ count: number }>;
}

type ForkSlot = { fork: Fork; db: Database; idle?: NodeJS.Timeout };

const MAX_PREPARED = 1000;
/** These are ten times as long as others. */
const MAX_PREPARED_IN_FORKS = 150;
const SPARE_FORK_MS = 10_000;
/** Prisma builds so many rows in about 10 ms, during which nothing else is served. */
export const MAX_LIST = 256;

/** Prisma for reads, and prepared SQL on the same pool for the write and for what Prisma cannot say. */
export class Database {
  readonly prisma: PrismaClient;
  private spareForks: ForkSlot[] = [];
  private readonly nameOf = statementNamer();
  private readonly nameInFork = statementNamer(MAX_PREPARED_IN_FORKS);

  private constructor(
    readonly pool: pg.Pool,
    private readonly schema: string,
  ) {
    // Callers choose the columns of Prisma's queries, and must not crowd the write out of what is prepared.
    const nameOf = statementNamer();
    const adapter = new PrismaPg(pool, { schema, statementNameGenerator: (query) => nameOf(query.sql) });
    this.prisma = new PrismaClient({ adapter });
  }

  static async open(url: string, log: Logger): Promise<Database> {
    const pool = new WatchedPool(
      poolConfig(url, 8, {
        // A node that is cut off must not keep a project locked.
        idle_in_transaction_session_timeout: "60s",
        // Prisma's adapter drops the offset of every time that it sends or receives.
        timezone: "UTC",
      }),
    );
    pool.on("error", (error) => {
      if (!pool.ending) log.warn({ reason: error.message }, "lost an idle database connection");
    });
    try {
      // Prisma names the schema in every query, where the migrations follow the search path.
      return new Database(pool, (await pool.query("SELECT current_schema() AS name")).rows[0].name);
    } catch (error) {
      await pool.end();
      throw error;
    }
  }

  async query<T>(statement: Sql<T>, connection?: pg.PoolClient, { prepared = true } = {}): Promise<T[]> {
    const values: unknown[] = [];
    const text = statement.render(values);
    const client = connection ?? (await this.pool.connect());
    let broken = false;
    try {
      return (await client.query({ name: prepared ? this.nameOf(text) : "", text }, values)).rows;
    } catch (error) {
      // The pool's own `query` would drop the connection, and all that is prepared on it, for any refused statement.
      broken = !(error instanceof pg.DatabaseError && error.severity === "ERROR");
      throw error;
    } finally {
      if (!connection) client.release(broken);
    }
  }

  async first<T>(statement: Sql<T>, connection?: pg.PoolClient): Promise<T | undefined> {
    return (await this.query(statement, connection))[0];
  }

  /** For code that works on any table. Other code calls `prisma`. */
  findMany<T extends Table>(
    table: T,
    args: Omit<FindArguments<T>, "select" | "include" | "omit">,
    selected: RowSelection<T> = {},
  ): Promise<Row<T>[]> {
    return this.delegateOf(table).findMany({ ...args, ...selected }) as Promise<Row<T>[]>;
  }

  count<T extends Table>(table: T, where: Where<T>): Promise<number> {
    return this.delegateOf(table).count({ where });
  }

  /** For a change that decides nothing, and so needs no write. Returns how many rows it changed. */
  async updateMany<T extends Table>(table: T, where: Where<T>, data: object): Promise<number> {
    return (await this.delegateOf(table).updateMany({ where, data })).count;
  }

  /** Null ids are skipped, and have no row in the answer. */
  async byIds<T extends TableWithId>(
    table: T,
    ids: readonly (string | null)[],
    selected: RowSelection<T> = {},
  ): Promise<Map<string | null, Row<T>>> {
    const found = new Map<string | null, Row<T>>();
    for (const list of inLists(ids.filter((id) => id !== null))) {
      const rows = await this.delegateOf(table).findMany({
        where: { id: { in: list } },
        ...including(selected, "id"),
      });
      for (const row of rows as Row<T>[]) found.set(row.id, row);
    }
    return found;
  }

  /**
   * A database that shows only these views of this one, and stores nothing in it. A new Prisma client has to compile
   * every query anew, so after `release` this one serves the next fork.
   */
  fork(views: Views): { db: Database; fork: Fork; release(): void } {
    const fork = new Fork(this.pool, this.schema, views, this.nameInFork);
    const slot: ForkSlot = this.spareForks.pop() ?? {
      fork,
      db: new Database(
        poolOfForks(() => slot.fork),
        this.schema,
      ),
    };
    slot.fork = fork;
    const release = (): void => {
      this.spareForks.push(slot);
      clearTimeout(slot.idle);
      slot.idle = setTimeout(() => {
        this.spareForks = this.spareForks.filter((spare) => spare !== slot);
      }, SPARE_FORK_MS).unref();
    };
    return { db: slot.db, fork, release };
  }

  /** PostgreSQL keeps every plan that a connection has made, some 15 MB after a busy spell, for as long as it is open. */
  async closeIdleConnections(): Promise<void> {
    const idle = Array.from({ length: this.pool.idleCount }, () => this.pool.connect());
    for (const each of await Promise.allSettled(idle))
      if (each.status === "fulfilled") each.value.release(true);
  }

  async close(): Promise<void> {
    await this.prisma.$disconnect();
    await this.pool.end();
  }

  private delegateOf(table: Table): Delegate {
    return this.prisma[(table.charAt(0).toLowerCase() + table.slice(1)) as Uncapitalize<Table>] as Delegate;
  }
}

/** Each prepared statement costs memory on every connection, so later shapes get no name and run unprepared. */
function statementNamer(most = MAX_PREPARED): (text: string) => string {
  const names = new Map<string, string>();
  return (text) => {
    if (!names.has(text) && names.size < most) names.set(text, hash("sha1", text));
    return names.get(text) ?? "";
  };
}

/**
 * For Prisma's `in`, which makes another statement for each length of list. Repeating the last value up to a
 * power of two leaves few lengths to prepare.
 */
export function padded<T>(values: readonly T[]): T[] {
  const length = values.length > 0 ? 2 ** Math.ceil(Math.log2(values.length)) : 0;
  return Array.from({ length }, (_, index) => values[Math.min(index, values.length - 1)] as T);
}

/** The distinct values, in lists that each suit one `in`. */
export function* inLists<T>(values: readonly T[]): Generator<T[]> {
  const distinct = [...new Set(values)];
  for (let from = 0; from < distinct.length; from += MAX_LIST)
    yield padded(distinct.slice(from, from + MAX_LIST));
}

/** The filter for a list of an enum's values that a caller may leave out. */
export function oneOf<T>(values: readonly T[] | null | undefined): { in: T[] } | undefined {
  return values ? { in: [...new Set(values)] } : undefined;
}

import { quoted, refuse } from "./errors.ts";
import type { Database } from "./store/database.ts";
import type { FindArguments, Row, Table, Where } from "./store/rows.ts";
import { all, type Sql, sql, verbatim } from "./store/sql.ts";

export const MAX_PAGE = 200;
export const DEFAULT_PAGE = 50;

export interface PageRequest {
  first?: number | null | undefined;
  after?: string | null | undefined;
  last?: number | null | undefined;
  before?: string | null | undefined;
}

export interface PageInfo {
  hasNextPage: boolean;
  hasPreviousPage: boolean;
  startCursor: string | null;
  endCursor: string | null;
}

export interface Page<T> {
  nodes: T[];
  pageInfo: PageInfo;
  /** Counted only when asked for. */
  totalCount: () => number | Promise<number>;
}

export function pageSize(requested: number | null | undefined, fallback: number = DEFAULT_PAGE): number {
  const size = requested ?? fallback;
  if (size < 0) refuse("BAD_INPUT", "A page cannot have a negative size. Ask for 0 or more items.");
  if (size > MAX_PAGE) {
    refuse(
      "TOO_LARGE",
      `A page holds at most ${MAX_PAGE} items. Ask for fewer, and page on with the cursor.`,
      {
        limit: MAX_PAGE,
      },
    );
  }
  return size;
}

export function numberCursor(cursor: string): number {
  return /^\d{1,9}$/.test(cursor) ? Number(cursor) : badCursor(cursor);
}

function idCursor(cursor: string): string {
  return /^[0-9a-f-]{36}$/.test(cursor) ? cursor : badCursor(cursor);
}

function badCursor(cursor: string): never {
  refuse("BAD_INPUT", `${quoted(cursor)} is not a cursor of this list. Pass one that the server gave you.`);
}

export interface SqlListing<T> {
  from: Sql;
  where: Sql;
  /** A unique column: `id`, or one that holds a number. Its value is the cursor. */
  key: keyof T & string;
  newestFirst: boolean;
  /** For a list that is read again and again. `from` must be one table, with an `id`. */
  cached?: boolean;
}

/** Keyset paging, so that a late page costs what the first does. */
export async function readSqlPage<T>(
  db: Database,
  listing: SqlListing<T>,
  request: PageRequest,
): Promise<Page<T>> {
  const { select, pageOf } = planPage(listing, request);
  const count = sql`SELECT count(*)::int AS count FROM ${listing.from} WHERE ${listing.where}`;
  return pageOf(
    await (listing.cached ? db.cache.read<T>(listing.from, select) : db.query<T>(select(sql`*`))),
    async () => (await db.first<{ count: number }>(count))?.count ?? 0,
  );
}

/** The same page of each parent's rows, in one statement. `column` holds the parent's id. */
export async function readPages<T>(
  db: Database,
  listing: SqlListing<T> & { column: keyof T & string },
  parentIds: string[],
  request: PageRequest,
): Promise<Page<T>[]> {
  const under = (id: Sql): SqlListing<T> => ({
    ...listing,
    where: sql`${verbatim(`"${listing.column}"`)} = ${id} AND ${listing.where}`,
  });
  if (parentIds.length === 1) return [await readSqlPage(db, under(sql`${parentIds[0]}`), request)];

  const each = under(sql`parent.id`);
  const { select, pageOf } = planPage(each, request);
  const parents = sql`unnest(${[...new Set(parentIds)]}::text[]) parent(id)`;
  const rows = new Map<unknown, T[]>(parentIds.map((id) => [id, []]));
  for (const row of await db.query<T>(sql`SELECT page.* FROM ${parents}, LATERAL (${select(sql`*`)}) page`)) {
    rows.get(row[listing.column])?.push(row);
  }
  let counts: Promise<Map<string, number>> | undefined;
  const countAll = async (): Promise<Map<string, number>> => {
    const counted = await db.query<{ id: string; count: number }>(
      sql`SELECT id, (SELECT count(*)::int FROM ${each.from} WHERE ${each.where}) AS count FROM ${parents}`,
    );
    return new Map(counted.map(({ id, count }) => [id, count]));
  };
  return parentIds.map((id) =>
    pageOf(rows.get(id) ?? [], async () => {
      counts ??= countAll();
      return (await counts).get(id) ?? 0;
    }),
  );
}

/** `select` reads one row more than the page holds, to know whether another follows. */
function planPage<T>(
  listing: SqlListing<T>,
  { first, after, last, before }: PageRequest,
): { select: (columns: Sql) => Sql; pageOf: (rows: T[], count: () => Promise<number>) => Page<T> } {
  if (first != null && last != null) refuse("BAD_INPUT", "Give `first` or `last`, not both.");
  const backwards = last != null || (first == null && before != null);
  const size = pageSize(first ?? last);
  const key = verbatim(`"${listing.key}"`);
  const parse = listing.key === "id" ? idCursor : numberCursor;
  const [later, earlier] = listing.newestFirst ? [sql`<`, sql`>`] : [sql`>`, sql`<`];
  const where = all(
    listing.where,
    after != null && sql`${key} ${later} ${parse(after)}`,
    before != null && sql`${key} ${earlier} ${parse(before)}`,
  );
  const direction = listing.newestFirst === backwards ? sql`ASC` : sql`DESC`;
  const cursorOf = (row: T | undefined): string | null => (row ? String(row[listing.key]) : null);
  return {
    select: (columns) =>
      sql`SELECT ${columns} FROM ${listing.from} WHERE ${where} ORDER BY ${key} ${direction} LIMIT ${size + 1}`,
    pageOf(rows, count) {
      const more = rows.length > size;
      const nodes = backwards ? rows.slice(0, size).reverse() : rows.slice(0, size);
      const whole = !more && after == null && before == null;
      return {
        nodes,
        pageInfo: {
          hasNextPage: backwards ? before != null : more,
          hasPreviousPage: backwards ? more : after != null,
          startCursor: cursorOf(nodes[0]),
          endCursor: cursorOf(nodes.at(-1)),
        },
        totalCount: () => (whole ? nodes.length : count()),
      };
    },
  };
}

export interface Listing<T extends Table> {
  where: Where<T>;
  /** A unique column: `id`, or one that holds a number. Its value is the cursor. */
  key: keyof Row<T> & string;
  newestFirst: boolean;
}

/** Keyset paging, so that a late page costs what the first does. */
export async function readPage<T extends Table>(
  db: Database,
  table: T,
  { where, key, newestFirst }: Listing<T>,
  request: PageRequest,
): Promise<Page<Row<T>>> {
  const { first, after, last, before } = request;
  const { pageOf } = planPage<Row<T>>({ from: sql``, where: sql``, key, newestFirst }, request);
  const backwards = last != null || (first == null && before != null);
  const parse = key === "id" ? idCursor : numberCursor;
  const [later, earlier] = newestFirst ? ["lt", "gt"] : ["gt", "lt"];
  const range = {
    ...(after != null && { [later]: parse(after) }),
    ...(before != null && { [earlier]: parse(before) }),
  };
  const rows = await db.findMany(table, {
    where: { AND: [where, { [key]: range }] },
    orderBy: { [key]: newestFirst === backwards ? "asc" : "desc" },
    take: pageSize(first ?? last) + 1,
  } as FindArguments<T>);
  return pageOf(rows, () => db.count(table, where));
}

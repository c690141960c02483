import { quoted, refuse } from "./errors.ts";
import type { Database } from "./store/database.ts";
import {
  type FindArguments,
  including,
  type Row,
  type RowSelection,
  type Table,
  type Where,
} from "./store/rows.ts";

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

export function badCursor(cursor: string): never {
  refuse("BAD_INPUT", `${quoted(cursor)} is not a cursor of this list. Pass one that the server gave you.`);
}

export interface Order<Key extends string> {
  /** A unique column: `id`, or one that holds a number. Its value is the cursor. */
  key: Key;
  newestFirst: boolean;
}

export interface Listing<T extends Table> extends Order<keyof Row<T> & string> {
  where: Where<T>;
}

/** The rows to read for a page: keys within `range`, in `direction`, and one more than fit, to know whether more follow. */
export interface PagePlan<Key extends string> {
  range: { gt?: string | number; lt?: string | number };
  direction: "asc" | "desc";
  take: number;
  pageOf<T extends Record<Key, unknown>>(rows: T[], count: () => Promise<number>): Page<T>;
}

/** Keyset paging, so that a late page costs what the first does. */
export function planPage<Key extends string>(
  { key, newestFirst }: Order<Key>,
  { first, after, last, before }: PageRequest,
): PagePlan<Key> {
  if (first != null && last != null) refuse("BAD_INPUT", "Give `first` or `last`, not both.");
  const backwards = last != null || (first == null && before != null);
  const size = pageSize(first ?? last);
  const parse = key === "id" ? idCursor : numberCursor;
  const [lowest, highest] = newestFirst ? [before, after] : [after, before];
  const cursorOf = (row?: Record<Key, unknown>): string | null => (row ? String(row[key]) : null);
  return {
    range: { ...(lowest != null && { gt: parse(lowest) }), ...(highest != null && { lt: parse(highest) }) },
    direction: newestFirst === backwards ? "asc" : "desc",
    take: size + 1,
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

/** Prisma's arguments for a planned page. */
export function pageArguments<T extends Table>(
  { where, key }: Listing<T>,
  { range, direction, take }: PagePlan<keyof Row<T> & string>,
): FindArguments<T> {
  const within = Object.keys(range).length > 0 ? { AND: [where, { [key]: range }] } : where;
  return { where: within, orderBy: { [key]: direction }, take } as FindArguments<T>;
}

export async function readPage<T extends Table>(
  db: Database,
  table: T,
  listing: Listing<T>,
  request: PageRequest,
  selected: RowSelection<T> = {},
): Promise<Page<Row<T>>> {
  const plan = planPage(listing, request);
  const rows = await db.findMany(table, pageArguments(listing, plan), including(selected, listing.key));
  return plan.pageOf(rows, () => db.count(table, listing.where));
}

import type { Row, TableWithId } from "../store/rows.ts";
import type { Columns, Filter } from "./filter.ts";

/** The rows that refer to one other row, such as a task's live runs. A draft reads them once, or for many keys at once. */
export interface Lookup<T extends TableWithId> {
  table: T;
  /** Holds the key, or a list with the key in it. */
  column: keyof Row<T> & string;
  list?: boolean;
  /** The table whose ids are the keys. Nothing stored can refer to a row that the draft itself has added. */
  keys: TableWithId;
  where: Filter<T>;
  /** Kept from one write to the next. Only for rows that change through drafts alone, and never in `column`. */
  remembered?: boolean;
}

/** A lookup on some table. */
export type AnyLookup = Omit<Lookup<TableWithId>, "column" | "where"> & { column: string; where: object };

export function filterFor({ column, list, where }: AnyLookup, keys: string[]): Columns {
  return { [column]: list ? { hasSome: keys } : { in: keys }, ...where };
}

import { v7 } from "uuid";
import type { Prisma } from "../../generated/prisma/client.ts";

export type * from "../../generated/prisma/client.ts";

export type Table = Prisma.ModelName;
export type Row<T extends Table> = Prisma.TypeMap["model"][T]["payload"]["scalars"];
export type TableWithId = { [T in Table]: Row<T> extends { id: string } ? T : never }[Table];

/** Prisma's arguments and filter for a table, for code that works on any table. */
export type FindArguments<T extends Table> = Prisma.TypeMap["model"][T]["operations"]["findMany"]["args"];
export type Where<T extends Table> = NonNullable<FindArguments<T>["where"]>;

/**
 * What a GraphQL request needs of some rows. A read that is given one loads no other columns, whatever its type
 * says, so its rows are fit only for that request's fields. Without `select` the rows are whole.
 */
export interface RowSelection<T extends Table> {
  select?: FindArguments<T>["select"];
}

/** Adds the columns that the read itself needs. */
export function including<T extends Table>(
  { select }: RowSelection<T>,
  ...columns: (keyof Row<T>)[]
): RowSelection<T> {
  return select
    ? { select: { ...select, ...Object.fromEntries(columns.map((column) => [column, true])) } }
    : {};
}

/** Ids sort by age, so `ORDER BY id` is oldest first. */
export function newId(): string {
  return v7();
}

export function idsOf(rows: readonly { id: string }[]): string[] {
  return rows.map(({ id }) => id);
}

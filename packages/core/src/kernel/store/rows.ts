import { v7 } from "uuid";
import type { Prisma } from "../../generated/prisma/client.ts";

export type * from "../../generated/prisma/client.ts";

export type Table = Prisma.ModelName;
export type Row<T extends Table> = Prisma.TypeMap["model"][T]["payload"]["scalars"];
export type TableWithId = { [T in Table]: Row<T> extends { id: string } ? T : never }[Table];

/** Prisma's arguments and filter for a table, for code that works on any table. */
export type FindArguments<T extends Table> = Prisma.TypeMap["model"][T]["operations"]["findMany"]["args"];
export type Where<T extends Table> = NonNullable<FindArguments<T>["where"]>;

/** Ids sort by age, so `ORDER BY id` is oldest first. */
export function newId(): string {
  return v7();
}

export function idsOf(rows: readonly { id: string }[]): string[] {
  return rows.map(({ id }) => id);
}

import type { Row, Table, Where } from "../store/rows.ts";

interface Comparison<Value> {
  in?: NonNullable<Value>[];
  not?: Value;
  lte?: NonNullable<Value>;
  gt?: NonNullable<Value>;
}

type Condition<Value> = [Value] extends [string[]] ? { hasSome: string[] } : Value | Comparison<Value>;

/**
 * The part of Prisma's `where` that can also be asked of a row in memory. One filter thus finds the stored rows
 * and those that a write has changed. All its conditions must hold.
 */
export type Filter<T extends Table> = { [Column in keyof Row<T>]?: Condition<Row<T>[Column]> };

export type Columns = Record<string, unknown>;

type Operator = keyof Comparison<unknown> | "hasSome";

/** As in SQL, a null passes no comparison but the one with null itself. */
const operators: Record<Operator, (value: never, operand: never) => boolean> = {
  in: (value: unknown, list: unknown[]) => list.some((item) => equal(value, item)),
  not: (value: unknown, other: unknown) => value !== null && !equal(value, other),
  lte: (value: number | Date | null, bound: number | Date) => value !== null && value <= bound,
  gt: (value: number | Date | null, bound: number | Date) => value !== null && value > bound,
  hasSome: (list: string[], items: string[]) => items.some((item) => list.includes(item)),
};

/** A list that must have an item is also said not to be empty, since its index leaves the empty ones out. */
export function whereOf<T extends Table>(filter: Filter<T>): Where<T> {
  const lists = Object.entries(filter).filter(
    ([, condition]) => !isPlainValue(condition) && "hasSome" in (condition as object),
  );
  return { ...filter, AND: lists.map(([column]) => ({ [column]: { isEmpty: false } })) } as Where<T>;
}

export function matches(row: Columns, filter: Columns): boolean {
  return Object.entries(filter).every(([column, condition]) =>
    isPlainValue(condition)
      ? equal(row[column], condition)
      : Object.entries(condition as object).every(([operator, operand]) =>
          operators[operator as Operator](row[column] as never, operand as never),
        ),
  );
}

/** The values of which a column must hold one to pass the condition. Undefined where it names none. */
export function valuesOf(condition: unknown): unknown[] | undefined {
  if (isPlainValue(condition)) return condition instanceof Date ? undefined : [condition];
  const { in: list, hasSome } = condition as { in?: unknown[]; hasSome?: string[] };
  return list ?? hasSome;
}

function isPlainValue(condition: unknown): boolean {
  return condition === null || typeof condition !== "object" || condition instanceof Date;
}

function equal(a: unknown, b: unknown): boolean {
  return a instanceof Date && b instanceof Date ? a.getTime() === b.getTime() : a === b;
}

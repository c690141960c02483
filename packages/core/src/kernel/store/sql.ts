import { Prisma } from "../../generated/prisma/client.ts";
import type { Table } from "./rows.ts";

/** SQL with its values apart. A piece may be a value of another, and is then spliced in. */
export class Sql<Result = never> {
  /** The type of its rows. It has no value. */
  declare readonly result?: Result;

  constructor(
    private readonly parts: readonly string[],
    private readonly values: readonly unknown[],
  ) {}

  /** Returns the text, and appends to `values` what its placeholders stand for. */
  render(values: unknown[]): string {
    let rendered = this.parts[0] ?? "";
    this.values.forEach((value, index) => {
      rendered += value instanceof Sql ? value.render(values) : `$${values.push(value)}`;
      rendered += this.parts[index + 1];
    });
    return rendered;
  }
}

export function sql(parts: TemplateStringsArray, ...values: unknown[]): Sql {
  return new Sql(parts, values);
}

/**
 * A named statement, for a `sql.ts` to export. `write` may only put the parameters into placeholders, so the
 * text is the same for all of them, and a test can have PostgreSQL check it against the tables.
 */
export function statement<Parameters = void, Result = never>(
  write: (parameters: Record<keyof Parameters, unknown>) => Sql,
): (parameters: Parameters) => Sql<Result> {
  return write;
}

/** For names and keywords that the code itself chose, never for input. */
export function verbatim(trusted: string): Sql {
  return new Sql([trusted], []);
}

/**
 * The columns that this version knows, in place of `*`. A prepared statement fails once its result gains a column,
 * and an insert that names none leaves a new column without its default.
 */
export function columnsOf(table: Table, alias?: string): Sql {
  const columns = Object.keys(Prisma[`${table}ScalarFieldEnum`]);
  return verbatim(columns.map((column) => `${alias ? `${alias}.` : ""}"${column}"`).join(", "));
}

export function joined(pieces: Sql[], separator: string): Sql {
  return new Sql(["", ...pieces.map((_, index) => (index < pieces.length - 1 ? separator : ""))], pieces);
}

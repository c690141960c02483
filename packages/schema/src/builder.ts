import { type Caller, quoted, refuse } from "@dugout/core/kernel";
import type PrismaTypes from "@dugout/core/pothos";
import { getDatamodel } from "@dugout/core/pothos";
import SchemaBuilder from "@pothos/core";
import { enumMeanings } from "./enum-meanings/plugin.ts";
import { listBudget } from "./list-budget.ts";
import { prismaRows } from "./prisma-rows.ts";
import { runnerTokens } from "./runner-tokens.ts";
import { storableArguments } from "./storable-arguments.ts";

export type Context = Caller;

export const builder = new SchemaBuilder<{
  Context: Context;
  PrismaTypes: PrismaTypes;
  DefaultFieldNullability: false;
  Scalars: { ID: { Input: string; Output: string }; DateTime: { Input: Date; Output: Date } };
}>({
  plugins: [runnerTokens, enumMeanings, prismaRows, storableArguments, listBudget],
  defaultFieldNullability: false,
  prisma: { client: (context) => context.core.db.prisma, dmmf: getDatamodel() },
});

builder.queryType();
builder.mutationType();
builder.subscriptionType();

builder.scalarType("DateTime", {
  description: "An instant in ISO 8601, such as 2030-01-31T09:00:00Z.",
  serialize: (time) => time.toISOString(),
  parseValue(value) {
    const time = new Date(typeof value === "string" && /^\d{4}-\d\d-\d\d/.test(value) ? value : Number.NaN);
    if (Number.isNaN(time.getTime()))
      refuse("BAD_INPUT", `${quoted(String(value))} is not a time. Write one like 2030-01-31T09:00:00Z.`);
    return time;
  },
});

/** GraphQL has no optional field that cannot also be null. The operation refuses a null where it takes none. */
export function asInput<T extends object>(input: T): { [K in keyof T]: Exclude<T[K], null> } {
  return input as { [K in keyof T]: Exclude<T[K], null> };
}

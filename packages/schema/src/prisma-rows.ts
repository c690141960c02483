import type { Caller, TableWithId } from "@dugout/core/kernel";
import SchemaBuilder, { type PothosOutputFieldConfig, type SchemaTypes } from "@pothos/core";
import { PothosPrismaPlugin } from "@pothos/plugin-prisma";
import type { GraphQLFieldResolver } from "graphql";
import { loadRow } from "./loaders.ts";

declare global {
  namespace PothosSchemaTypes {
    interface Plugins<Types extends SchemaTypes> {
      prismaRows: PrismaRows<Types>;
    }
  }
}

type Resolver<Types extends SchemaTypes> = GraphQLFieldResolver<unknown, Types["Context"], object>;
type Columns = Record<string, unknown> & { id: string };

/** What the plugin notes on a field. A `select` that depends on the field's arguments is a function. */
export interface Needs {
  pothosPrismaSelect?: object | false;
  pothosPrismaRelationField?: { name: string; isList: boolean };
}

/**
 * The Pothos Prisma plugin, except that a field uses what its row already holds. The plugin alone reads again
 * every row that its own plan did not load, so an event would show its task as it is now, and a mutation's answer
 * would cost a second query. Looking each field up in the plan is also slow on a long list.
 *
 * A row does not say how its relations were filtered, so the fields that `select` one must agree on that.
 */
class PrismaRows<Types extends SchemaTypes> extends PothosPrismaPlugin<Types> {
  override wrapResolve(resolve: Resolver<Types>, field: PothosOutputFieldConfig<Types>): Resolver<Types> {
    const asPlanned = super.wrapResolve(resolve, field);
    const { pothosPrismaSelect: select, pothosPrismaRelationField: relation } = (field.extensions ??
      {}) as Needs;
    if (relation && !relation.isList) {
      return (row, args, context, info) =>
        (relation.name in (row as Columns) ? resolve : asPlanned)(row, args, context, info);
    }
    if (typeof select !== "object") return asPlanned;

    const table = this.buildCache.getTypeConfig(field.parentType).extensions
      ?.pothosPrismaModel as TableWithId;
    const needed = Object.keys(select);
    return (parent, args, context, info) => {
      const row = parent as Columns;
      if (needed.every((key) => key in row)) return resolve(row, args, context, info);
      const lacking = Object.fromEntries(Object.entries(select).filter(([key]) => !(key in row)));
      return loadRow(context as Caller, table, row.id, { select: lacking }).then((rest) =>
        resolve({ ...row, ...rest }, args, context, info),
      );
    };
  }
}

export const prismaRows = "prismaRows";

SchemaBuilder.allowPluginReRegistration = true;
SchemaBuilder.registerPlugin(prismaRows, PrismaRows);

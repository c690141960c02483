import { giveWay, Refusal } from "@dugout/core/kernel";
import SchemaBuilder, { BasePlugin, type PothosOutputFieldConfig, type SchemaTypes } from "@pothos/core";
import type { GraphQLFieldResolver } from "graphql";

declare global {
  namespace PothosSchemaTypes {
    interface Plugins<Types extends SchemaTypes> {
      listBudget: ListBudget<Types>;
    }
  }
}

type Resolver<Types extends SchemaTypes> = GraphQLFieldResolver<unknown, Types["Context"], object>;

const MAX_ITEMS = 100_000;
const exhausted = new Refusal(
  "TOO_LARGE",
  `An answer may hold at most ${MAX_ITEMS.toLocaleString("en")} list items. Nest fewer lists.`,
  { limit: MAX_ITEMS },
);

/** The lists that come after so many items are resolved one after another, with other requests in between. */
const ITEMS_AT_ONCE = 2000;

/** By context, of which each request and each event has its own. */
const budgets = new WeakMap<object, { items: number; turn: Promise<void> }>();

function counted(context: object, list: unknown): unknown {
  if (!Array.isArray(list) || list.length === 0) return list;
  const budget = budgets.get(context) ?? { items: 0, turn: Promise.resolve() };
  budgets.set(context, budget);
  budget.items += list.length;
  if (budget.items > MAX_ITEMS) throw exhausted;
  if (budget.items <= ITEMS_AT_ONCE) return list;
  budget.turn = budget.turn.then(giveWay);
  return budget.turn.then(() => list);
}

/** A query's cost can only guess at lists without a page size, such as members of projects of members. */
class ListBudget<Types extends SchemaTypes> extends BasePlugin<Types> {
  override wrapResolve(resolve: Resolver<Types>, field: PothosOutputFieldConfig<Types>): Resolver<Types> {
    if (field.type.kind !== "List") return resolve;
    return (parent, args, context, info) => {
      const list = resolve(parent, args, context, info);
      return list instanceof Promise ? list.then((each) => counted(context, each)) : counted(context, list);
    };
  }
}

export const listBudget = "listBudget";

SchemaBuilder.allowPluginReRegistration = true;
SchemaBuilder.registerPlugin(listBudget, ListBudget);

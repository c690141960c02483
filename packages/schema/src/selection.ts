import { queryFromInfo } from "@pothos/plugin-prisma";
import { type GraphQLObjectType, type GraphQLResolveInfo, getNamedType } from "graphql";

/** By request, then by the place in its query, which all the rows of a list share. */
const plans = new WeakMap<object, Map<object, unknown>>();

/**
 * The columns and relations that a request needs of the rows that a field gives, as the Prisma plugin plans them
 * from each field's `select`. Where the field wraps its rows, as a page does in `nodes`, `below` names that.
 */
export function selection<Selected>(context: object, info: GraphQLResolveInfo, below?: string): Selected {
  const known = plans.get(context) ?? new Map<object, unknown>();
  if (!known.has(info.fieldNodes)) plans.set(context, known.set(info.fieldNodes, plan(context, info, below)));
  return known.get(info.fieldNodes) as Selected;
}

function plan(context: object, info: GraphQLResolveInfo, below: string | undefined): object {
  const own = getNamedType(info.returnType);
  const rows = below ? getNamedType((own as GraphQLObjectType).getFields()[below]?.type) : own;
  return queryFromInfo({
    context,
    info,
    path: below ? [below] : [],
    typeName: String(rows),
    select: { id: true },
  });
}

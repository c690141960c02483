import { queryFromInfo } from "@pothos/plugin-prisma";
import { type FieldNode, type GraphQLObjectType, type GraphQLResolveInfo, getNamedType } from "graphql";

/** By request, then by the place in its query, which all the rows of a list share. */
const plans = new WeakMap<object, Map<object, unknown>>();

/** By a field of a parsed query, which requests share, and then by all else that its plan depends on. */
const sharedPlans = new WeakMap<FieldNode, Map<string, object>>();
const MAX_VARIANTS = 16;

/**
 * The columns and relations that a request needs of the rows that a field gives, as the Prisma plugin plans them
 * from each field's `select`. Where the field wraps its rows, as a page does in `nodes`, `below` names that.
 */
export function selection<Selected>(context: object, info: GraphQLResolveInfo, below?: string): Selected {
  const known = plans.get(context) ?? new Map<object, unknown>();
  if (!known.has(info.fieldNodes))
    plans.set(context, known.set(info.fieldNodes, sharedPlan(context, info, below)));
  return known.get(info.fieldNodes) as Selected;
}

/** No field's `select` depends on its arguments, so only the variables of `@skip` and `@include` can change a plan. */
function sharedPlan(context: object, info: GraphQLResolveInfo, below: string | undefined): object {
  const [field, merged] = info.fieldNodes;
  if (!field || merged) return plan(context, info, below);
  const switches = Object.entries(info.variableValues).filter(([, value]) => typeof value === "boolean");
  const key = `${info.returnType} ${below} ${switches}`;
  const variants = sharedPlans.get(field) ?? new Map<string, object>();
  const planned = variants.get(key) ?? plan(context, info, below);
  if (variants.size < MAX_VARIANTS) sharedPlans.set(field, variants.set(key, planned));
  return planned;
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

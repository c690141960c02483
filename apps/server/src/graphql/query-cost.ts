import { DEFAULT_PAGE, MAX_PAGE, textLimits } from "@dugout/core/kernel";
import {
  type DocumentNode,
  type FieldNode,
  type FragmentDefinitionNode,
  type GraphQLNamedType,
  type GraphQLSchema,
  GraphQLString,
  getNamedType,
  getNullableType,
  isListType,
  type OperationDefinitionNode,
  SchemaMetaFieldDef,
  type SelectionSetNode,
  TypeMetaFieldDef,
  valueFromASTUntyped,
} from "graphql";

/** Taken for a list that has no page size. What such lists really hold is counted while they are read. */
const ASSUMED_LIST = 5;
/** A page is a statement of its own, however few items it has. */
const PAGE_COST = 50;
/** The schema has far more types than a list is assumed to hold. */
const INTROSPECTION_FACTOR = 40;

/** Any text that is not named below is taken for a whole file of the memory. */
const LONGEST_TEXT = 2 ** 20;
const lengths = new Map([
  ...["body", "description"].map((name) => [name, textLimits.comment] as const),
  ...["summary", "rules"].map((name) => [name, textLimits.summary] as const),
  ...["key", "title", "handle", "name", "oid", "excerpt", "path", "cursor", "startCursor", "endCursor"].map(
    (name) => [name, 1000] as const,
  ),
]);

export interface Measure {
  depth: number;
  /** The number of fields in the answer if every page is full. */
  cost: number;
  /** How long its texts could be together. */
  characters: number;
}

/** For a valid document. Without `variables`, a page size that is a variable counts as the largest. */
export function measure(
  schema: GraphQLSchema,
  document: DocumentNode,
  operation: OperationDefinitionNode,
  variables?: Readonly<Record<string, unknown>>,
): Measure {
  const fragments = new Map<string, FragmentDefinitionNode>();
  for (const each of document.definitions) {
    if (each.kind === "FragmentDefinition") fragments.set(each.name.value, each);
  }
  const values: Record<string, unknown> = {};
  for (const { variable, defaultValue } of operation.variableDefinitions ?? []) {
    const name = variable.name.value;
    const given = variables ? variables[name] : MAX_PAGE;
    values[name] = given === undefined ? defaultValue && valueFromASTUntyped(defaultValue) : given;
  }
  // Fragments that each use the next twice would take for ever to walk.
  const known = new Map<SelectionSetNode, Map<number, Measure>>();

  /** `page` is the size of `nodes`, where `type` is a connection. */
  function ofSelections(set: SelectionSetNode, type: GraphQLNamedType, page: number): Measure {
    const remembered = known.get(set)?.get(page);
    if (remembered) return remembered;
    const total = { depth: 0, cost: 0, characters: 0 };
    for (const selection of set.selections) {
      const part = selection.kind === "FragmentSpread" ? fragments.get(selection.name.value) : selection;
      if (!part) continue;
      const { depth, cost, characters } =
        part.kind === "Field"
          ? ofField(part, type, page)
          : ofSelections(
              part.selectionSet,
              schema.getType(part.typeCondition?.name.value ?? "") ?? type,
              page,
            );
      total.depth = Math.max(total.depth, depth);
      total.cost += cost;
      total.characters += characters;
    }
    known.set(set, (known.get(set) ?? new Map()).set(page, total));
    return total;
  }

  function ofField(node: FieldNode, parent: GraphQLNamedType, page: number): Measure {
    const name = node.name.value;
    const meta = [SchemaMetaFieldDef, TypeMetaFieldDef].find((each) => each.name === name);
    const field = meta ?? ("getFields" in parent ? parent.getFields()[name] : undefined);
    if (!node.selectionSet || !field || !("args" in field)) {
      const isText = field && getNamedType(field.type) === GraphQLString;
      return { depth: 1, cost: 1, characters: isText ? (lengths.get(name) ?? LONGEST_TEXT) : 0 };
    }

    const sizeArgument = field.args.find((arg) => arg.name === "first" || arg.name === "last");
    const asked = node.arguments
      ?.filter((arg) => arg.name.value === "first" || arg.name.value === "last")
      .map((arg) => valueFromASTUntyped(arg.value, values))
      .find((value) => typeof value === "number");
    // A size out of range is the field's own to refuse.
    const size = Math.max(0, Math.min(Number(asked ?? sizeArgument?.defaultValue ?? DEFAULT_PAGE), MAX_PAGE));
    const isList = isListType(getNullableType(field.type));
    const listed = sizeArgument ? size : name === "nodes" ? page : ASSUMED_LIST;
    const times = isList ? listed : meta === SchemaMetaFieldDef ? INTROSPECTION_FACTOR : 1;
    const below = ofSelections(node.selectionSet, getNamedType(field.type), size);
    return {
      depth: below.depth + 1,
      cost: (sizeArgument ? PAGE_COST : 1) + (times && times * below.cost),
      characters: times && times * below.characters,
    };
  }

  const root = schema.getRootType(operation.operation);
  return root
    ? ofSelections(operation.selectionSet, root, DEFAULT_PAGE)
    : { depth: 0, cost: 0, characters: 0 };
}

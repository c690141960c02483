import {
  type GraphQLField,
  type GraphQLNamedType,
  type GraphQLObjectType,
  type GraphQLSchema,
  getNamedType,
  isAbstractType,
  isLeafType,
  isRequiredArgument,
} from "graphql";

type Field = GraphQLField<unknown, unknown>;
/** Sends the root field with this selection, and answers with the whole response. */
export type Ask = (selection: string) => Promise<any>;

/** Fields below the root that need arguments, by `Type.field`. */
const nestedArguments: Record<string, string> = {
  "Project.agent": 'handle: "ceo"',
  "Task.versionOf": "field: TITLE",
  "Branch.fileText": 'path: "README.md"',
};

export interface Crawl {
  /** Each response as JSON, by the path of fields that led to it. */
  answers: Map<string, string>;
  /** `Type.field` of every field that was asked of at least one object. */
  visited: Set<string>;
  /** Objects that have been followed already. Crawls that share this skip each other's. */
  seen: Set<string>;
}

/**
 * Follows every field from a root field until no new object turns up, so that whatever a caller can reach is read.
 */
export async function crawl(schema: GraphQLSchema, root: Field, ask: Ask, result: Crawl): Promise<void> {
  const concrete = (type: GraphQLNamedType) =>
    isAbstractType(type) ? schema.getPossibleTypes(type) : [type as GraphQLObjectType];
  const call = (type: GraphQLObjectType, field: Field) => {
    const given = nestedArguments[`${type}.${field.name}`];
    if (!given && field.args.some(isRequiredArgument))
      throw new Error(`Give arguments for ${type}.${field.name}`);
    const args = given ?? (field.args.some(({ name }) => name === "first") ? "first: 15" : "");
    return `${type}_${field.name}: ${field.name}${args && `(${args})`}`;
  };
  const fieldsOf = (type: GraphQLObjectType, leaves: boolean) =>
    Object.values(type.getFields()).filter((field) => isLeafType(getNamedType(field.type)) === leaves);
  const scalars = (of: Field) => {
    const each = concrete(getNamedType(of.type)).map(
      (type) =>
        `... on ${type} { __typename ${fieldsOf(type, true)
          .map((field) => call(type, field))
          .join(" ")} }`,
    );
    return `{ ${each.join(" ")} }`;
  };
  if (isLeafType(getNamedType(root.type))) return;

  const paths: [GraphQLObjectType, Field][][] = [[]];
  for (const steps of paths) {
    const last = steps.at(-1)?.[1] ?? root;
    const nest = (inner: string) =>
      steps.reduceRight(
        (below, [type, field]) => `{ ... on ${type} { ${call(type, field)} ${below} } }`,
        inner,
      );
    const response = await ask(nest(scalars(last)));
    const name = [root, ...steps.map(([, field]) => field)].map((field) => field.name).join(".");
    result.answers.set(name, JSON.stringify(response));

    let objects: any[] = Object.values(response.data ?? {}).flat();
    for (const [type, field] of steps)
      objects = objects.flatMap((each) => each?.[`${type}_${field.name}`] ?? []);
    const fresh = new Set<string>();
    for (const object of objects.filter(Boolean)) {
      // An object with little of its own, such as a page, is told apart by the field that gave it.
      const identity = Object.keys(object).some((key) => /_(id|oid|path)$/.test(key))
        ? ""
        : steps.slice(-2).map(([type, field]) => `${type}.${field.name}`);
      const key = identity + JSON.stringify(object);
      if (!result.seen.has(key)) fresh.add(object.__typename);
      result.seen.add(key);
    }
    for (const type of concrete(getNamedType(last.type)).filter((each) => fresh.has(each.name))) {
      for (const field of Object.values(type.getFields())) result.visited.add(`${type}.${field.name}`);
      for (const field of fieldsOf(type, false)) paths.push([...steps, [type, field]]);
    }
  }
}

// What it takes for every provider to accept a tool that somebody else has defined.
import type { Tool } from "./tool.ts";
import type { JsonSchema } from "./tool-schema.ts";

/** Providers take 64 characters, and a coding agent adds a prefix. */
export const LONGEST_TOOL_NAME = 50;

/** Providers refuse two tools of one name, so the later ones are numbered. */
export function withDistinctNames(tools: Tool[]): Tool[] {
  const taken = new Set(tools.map(({ name }) => name));
  return tools.map((tool) => {
    if (tools.find(({ name }) => name === tool.name) === tool) return tool;
    let { name } = tool;
    for (let number = 2; taken.has(name); number++)
      name = `${tool.name.slice(0, LONGEST_TOOL_NAME - `_${number}`.length)}_${number}`;
    taken.add(name);
    return { ...tool, name };
  });
}

/**
 * Anthropic and OpenAI refuse `anyOf`, `oneOf` and `allOf` at the top of a schema. This is one object with the fields
 * of all the branches, which requires what every choice does. The tool's server still checks the input.
 */
export function asOneObject(schema: JsonSchema, root = schema, above: JsonSchema[] = []): JsonSchema {
  const { anyOf, oneOf, allOf, ...own } = schema;
  if (!anyOf && !oneOf && !allOf) return schema;
  const branches = (list: unknown): JsonSchema[] =>
    (Array.isArray(list) ? list : [])
      .map((branch) => resolved(branch, root))
      .filter((branch) => !above.includes(branch))
      .map((branch) => asOneObject(branch, root, [...above, branch]));
  const [musts, choices] = [
    [own, ...branches(allOf)],
    [...branches(anyOf), ...branches(oneOf)],
  ];
  const shapes = new Map<string, Map<string, JsonSchema>>();
  for (const [field, shape] of [...musts, ...choices].flatMap((each) =>
    Object.entries(each.properties ?? {}),
  ))
    shapes.set(field, (shapes.get(field) ?? new Map()).set(JSON.stringify(shape), shape));
  const properties = [...shapes].map(([field, [...kinds]]) => [
    field,
    kinds.length === 1 ? kinds[0]?.[1] : { anyOf: kinds.map(([, shape]) => shape) },
  ]);
  const required = [...shapes.keys()].filter((field) => {
    const needs = (each: JsonSchema): boolean => Boolean(each.required?.includes(field));
    return musts.some(needs) || (choices.length > 0 && choices.every(needs));
  });
  return { ...own, type: "object", properties: Object.fromEntries(properties), required };
}

function resolved(branch: JsonSchema, root: JsonSchema): JsonSchema {
  const [, section = "", name = ""] = String(branch?.$ref).split("/");
  return (root[section] as Record<string, JsonSchema> | undefined)?.[name] ?? branch ?? {};
}

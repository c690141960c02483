import { z } from "zod";

export interface JsonSchema {
  type?: string;
  description?: string;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  items?: JsonSchema;
  enum?: unknown[];
  anyOf?: JsonSchema[];
  [keyword: string]: unknown;
}

/** Without the words on its fields, for an input that the prompt explains. */
export function bare({ description: _, properties, items, anyOf, ...rest }: JsonSchema): JsonSchema {
  return {
    ...rest,
    ...(properties && {
      properties: Object.fromEntries(Object.entries(properties).map(([name, each]) => [name, bare(each)])),
    }),
    ...(items && { items: bare(items) }),
    ...(anyOf && { anyOf: anyOf.map(bare) }),
  };
}

/** Only the shape of an input. Limits cost tokens in every request, and a refusal names the one that matters. */
export function toolSchema(input: z.ZodType): JsonSchema {
  return shapeOf(z.toJSONSchema(input, { io: "input", unrepresentable: "any" }) as JsonSchema);
}

function shapeOf(schema: JsonSchema): JsonSchema {
  const { description, properties, required, items } = schema;
  const choices = (schema.anyOf ?? (schema.oneOf as JsonSchema[] | undefined))
    ?.filter((choice) => choice.type !== "null")
    .map(shapeOf);
  const [type] = [schema.type ?? []].flat().filter((each) => each !== "null");
  const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  return {
    ...(choices && (choices.length === 1 ? choices[0] : { anyOf: choices })),
    ...(type && { type }),
    ...(values && { enum: values.filter((value) => value !== null) }),
    ...(items && { items: shapeOf(items) }),
    ...(properties && {
      properties: Object.fromEntries(Object.entries(properties).map(([name, each]) => [name, shapeOf(each)])),
    }),
    ...(required?.length && { required }),
    ...(description && { description }),
  };
}

/** The words on a field that a model would take for plain text. A folded tool's signature keeps them. */
export const REGEX = "regex";

import type { ArgumentRef, InputObjectRef, ObjectRef } from "@pothos/core";
import { z } from "zod";
import { builder } from "./builder.ts";

type Types = typeof builder.$inferSchemaTypes;
type Arguments<Input extends z.ZodObject> = {
  [Name in keyof z.input<Input>]-?: ArgumentRef<Types, z.input<Input>[Name]>;
};

/** An operation's input as a GraphQL input type. GraphQL lets any optional field be null; the operation may refuse it. */
export function inputFrom<Input extends z.ZodObject>(
  name: string,
  input: Input,
): InputObjectRef<Types, z.input<Input>> {
  return builder.inputRef<z.input<Input>>(name).implement({
    description: input.meta()?.apiDescription,
    fields: (t) => eachField(input, (options) => t.field(options)) as never,
  }) as InputObjectRef<Types, z.input<Input>>;
}

/** The same as a field's arguments. */
export function argumentsFrom<Input extends z.ZodObject>(input: Input): Arguments<Input> {
  return builder.args((t) => eachField(input, (options) => t.field(options))) as Arguments<Input>;
}

/** What was stored from such an input, as it is read back. Every field may be null. */
export function outputFrom<Input extends z.ZodObject>(
  name: string,
  input: Input,
): ObjectRef<Types, z.output<Input>> {
  return builder.objectRef<z.output<Input>>(name).implement({
    fields: (t) =>
      eachField(input, ({ type, description }, field) =>
        t.field({ type, description, nullable: true, resolve: (stored) => stored[field] as never }),
      ),
  });
}

/** Pothos finds a type by its name, though its own types admit only scalars' names. */
type TypeName = "String";

interface FieldOptions {
  type: TypeName | [TypeName];
  required: boolean;
  description: string | undefined;
}

function eachField<Ref>(
  input: z.ZodObject,
  make: (options: FieldOptions, name: string) => Ref,
): Record<string, Ref> {
  return Object.fromEntries(
    Object.entries<z.ZodType>(input.shape).map(([name, field]) => [
      name,
      make(
        {
          type: typeOf(field) as FieldOptions["type"],
          required: !field.safeParse(undefined).success,
          description: field.meta()?.apiDescription,
        },
        name,
      ),
    ]),
  );
}

function typeOf(field: z.ZodType): string | string[] {
  const named = field.meta()?.apiType;
  if (named) return named;
  if (field instanceof z.ZodOptional || field instanceof z.ZodNullable)
    return typeOf(field.unwrap() as z.ZodType);
  if (field instanceof z.ZodArray) return [typeOf(field.element as z.ZodType) as string];
  if (field instanceof z.ZodNumber) return field.format === "safeint" ? "Int" : "Float";
  if (field instanceof z.ZodBoolean) return "Boolean";
  if (field.type === "string") return "String";
  throw new Error(`An input of type ${field.type} needs an \`apiType\``);
}

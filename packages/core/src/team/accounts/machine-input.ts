import { z } from "zod";
import { line, type Program, text } from "../../kernel/index.ts";

export const programId = z
  .string()
  .regex(/^[a-z0-9][\w.-]{0,39}$/i, "must be up to 40 letters, digits, dots and dashes");

const program = z
  .object({ id: programId, name: line(100), version: text(100).nullish(), problem: text(2000).nullish() })
  .transform(
    ({ id, name, version, problem }): Program => ({
      id,
      name,
      version: version || null,
      problem: problem || null,
    }),
  );

/** What a runner says of its machine, when it pairs and whenever it connects. */
export const machineInput = z.object({
  machine: line(200),
  programs: z
    .array(program)
    .max(30)
    .refine((all) => new Set(all.map(({ id }) => id)).size === all.length, "must not have an id twice"),
});

export type Machine = z.output<typeof machineInput>;

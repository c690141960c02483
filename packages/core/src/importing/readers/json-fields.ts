import { z } from "zod";
import { plainLines } from "./text-file.ts";

export const word = z.string().nullish();

/** Go's programs, such as `gh`, write the year 1 or nothing for a time that is not set. */
export const instant = z
  .union([z.iso.datetime({ offset: true }), z.literal("")], "expected a time such as 2027-03-14T09:00:00Z")
  .nullish()
  .transform((time) => (time && Date.parse(time) > 0 ? new Date(time).toISOString() : null));

export const markdown = z
  .string()
  .nullish()
  .transform((text) => plainLines(text ?? ""));

export function listOf<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
}

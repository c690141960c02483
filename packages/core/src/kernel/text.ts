import { IANAZone } from "luxon";
import { z } from "zod";

/** In characters, which are Unicode code points. */
export const textLimits = {
  name: 100,
  title: 300,
  description: 100_000,
  comment: 100_000,
  taskRules: 20_000,
  summary: 20_000,
  instructions: 40_000,
  learnedRule: 500,
} as const;

/** PostgreSQL can store neither NUL nor half a surrogate pair. */
export function storable(value: string): string {
  return value.toWellFormed().replaceAll("\0", "\uFFFD");
}

export function storableDeep<T>(value: T): T {
  return mapTexts(value, storable);
}

/** A copy in which every string, however deep, has been through `change`. */
export function mapTexts<T>(value: T, change: (text: string) => string): T {
  if (typeof value === "string") return change(value) as T;
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change)) as T;
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Date || value instanceof Uint8Array) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapTexts(item, change)])) as T;
}

export function fitsIn(value: string, characters: number): boolean {
  if (value.length <= characters) return true;
  return value.length <= characters * 2 && [...value].length <= characters;
}

/** Its beginning, with a mark where more follows. */
export function shortened(value: string, length: number): string {
  return value.length > length ? `${value.slice(0, length).toWellFormed()}…` : value;
}

/** Free text, kept as written. */
export function text(limit: number): z.ZodString {
  return z.string().refine((value) => fitsIn(value, limit), {
    message: `is longer than the limit of ${limit.toLocaleString("en")} characters. Shorten it`,
    params: { limit },
    abort: true,
  });
}

/** Free text that must say something. */
export function filledText(limit: number): z.ZodString {
  return text(limit).regex(/\S/, "is empty. Write something");
}

/** A title or a name: one line, without spaces around it. */
export function line(limit: number): z.ZodString {
  return filledText(limit).overwrite((value) =>
    value
      .split(/[\n\r\u2028\u2029]/)
      .map((part) => part.trim())
      .filter(Boolean)
      .join(" "),
  );
}

/** An id, a key or a handle that names something. */
export const reference: z.ZodString = text(1000).trim();

declare module "zod" {
  interface GlobalMeta {
    /** The GraphQL type, where the JavaScript type does not tell. */
    apiType?: string;
    /** For the API's reference. Unlike a `description`, it is not sent to a model with every request. */
    apiDescription?: string;
  }
}

/** An id, or a task's key. */
export const identifier: z.ZodString = reference.meta({ apiType: "ID" });

/** Handles are stored like this, so that letter case, spaces and a leading `@` make no difference. */
export function plainHandle(input: string): string {
  return input.trim().replace(/^@/, "").toLowerCase();
}

export const newHandle: z.ZodString = z
  .string()
  .overwrite(plainHandle)
  .regex(
    /^(?=.{1,40}$)[a-z0-9]+(?:[-_][a-z0-9]+)*$/,
    "must be up to 40 letters and digits, with - or _ between them",
  );

export const commitId: z.ZodString = reference
  .toLowerCase()
  .regex(/^[0-9a-f]{40,64}$/, "is not the whole id of a commit");

export const timeZoneInput: z.ZodString = reference.refine(
  IANAZone.isValidZone,
  "is not a time zone. Use a name such as Europe/Paris",
);

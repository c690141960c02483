import type { z } from "zod";

const kinds: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
};

/** What is wrong with a field, as the rest of a sentence that begins with its name. Zod's own words are for programmers. */
export function inputFault(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "invalid_type") {
    const kind = kinds[issue.expected] ?? issue.expected;
    return issue.input == null ? `is missing. Give ${kind}` : `must be ${kind}`;
  }
  if (issue.code === "invalid_value") return `must be one of ${issue.values.join(", ")}`;
  if (issue.code === "invalid_format" && issue.format === "email") return "is not an email address";
  if (issue.code !== "too_small" && issue.code !== "too_big") return undefined;

  const small = issue.code === "too_small";
  const bound = Number(small ? issue.minimum : issue.maximum);
  const side =
    issue.inclusive === false ? (small ? "more than" : "less than") : small ? "at least" : "at most";
  const amount = `${side} ${bound.toLocaleString("en")}`;
  if (issue.origin !== "string" && issue.origin !== "array") return `must be ${amount}`;
  if (small && bound === 1) return "must not be empty";
  return `must have ${amount} ${issue.origin === "string" ? "characters" : "items"}`;
}

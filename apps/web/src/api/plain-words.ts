import { spaced } from "../ui/spaced.ts";
import type { Refusal } from "./refusal.ts";

// The server words its refusals for programs and people alike, and so names fields and values as the API does.

const fieldNames: Record<string, string> = {
  apiKey: "API key",
  baseUrl: "base URL",
  body: "text",
  url: "address",
  ...Object.fromEntries(
    ["command", "credential", "fallback", "inbox", "manager", "model", "provider", "token"].map((name) => [
      name,
      name,
    ]),
  ),
};

const VALUES =
  /"?\b(BACKLOG|TODO|IN_PROGRESS|IN_REVIEW|DONE|CANCELLED|URGENT|HIGH|NORMAL|LOW|SUCCEEDED|FAILED|NOTHING_TO_DO)\b(?!-)"?/g;

/** A refusal's sentence in the page's own words. `label` is that of the control at fault. */
export function plainWords({ message, field }: Refusal, label?: string): string {
  return message
    .replace(/`([\w.]+)`/g, (quoted, name: string, at: number) => {
      if (name !== field && !Object.hasOwn(fieldNames, name) && !/^[a-z]+([A-Z][a-z]+)+$/.test(name))
        return quoted;
      if (name === field && label && at === 0) return label;
      const last = name.split(".").findLast((part) => !/^\d+$/.test(part)) as string;
      const words = Object.hasOwn(fieldNames, last) ? fieldNames[last] : spaced(last).toLowerCase();
      return at === 0 ? `The ${words}` : (words as string);
    })
    .replace(VALUES, (quoted, value: string) =>
      // One quotation mark alone belongs to a longer text, such as a task's title.
      quoted.startsWith('"') !== quoted.endsWith('"') ? quoted : value === "TODO" ? "To do" : spaced(value),
    );
}

/** GraphQL refuses a value of the wrong type before the server's own checks can, and in its own terms. */
export function wrongType(message: string): Pick<Refusal, "message" | "field"> | undefined {
  const variable = /^Variable "\$(\w+)"/.exec(message)?.[1];
  if (!variable) return undefined;
  const field = / at "\w+\.([\w.]+)[^"]*"; /.exec(message)?.[1] ?? variable;
  const faults: [RegExp, string][] = [
    [/non-integer/, "must be a whole number"],
    [/non 32-bit/, "is too large a number"],
    [/non numeric/, "must be a number"],
    [/not to be null|must not be null|was not provided/, "must be filled in"],
  ];
  const fault = faults.find(([sign]) => sign.test(message))?.[1];
  return fault
    ? { field, message: `\`${field}\` ${fault}.` }
    : { message: "The server did not understand this. It may have been upgraded: load the page again." };
}

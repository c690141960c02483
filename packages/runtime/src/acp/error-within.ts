import type { ProviderAnswer } from "@dugout/core/credentials";

/** The errors that are named, and have no number, where they come inside an answer. */
const STATUSES: [RegExp, number][] = [
  [/rate_limit/, 429],
  [/invalid_|_policy|content_filter/, 400],
];

/** The error in one event, or in the whole body, of an answer whose status was 200. In any of the four wire formats. */
export function errorWithin(json: string): ProviderAnswer | undefined {
  if (!json.includes('"error"')) return undefined;
  try {
    const event = JSON.parse(json);
    const error =
      event.error ?? event.response?.error ?? event.choices?.[0]?.error ?? (event.type === "error" && event);
    if (!error) return undefined;
    const named = STATUSES.find(([name]) => name.test(`${error.type} ${error.code}`))?.[1];
    const status = error.code >= 400 && error.code < 600 ? Number(error.code) : named;
    return { status, body: JSON.stringify({ error }) };
  } catch {
    return undefined;
  }
}

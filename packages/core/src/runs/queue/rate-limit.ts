import { type Credential, isDue } from "../../kernel/index.ts";

/** The end of the pause that the provider asked for, while it lasts. */
export function pausedUntil(
  { rateLimitedAt: from, rateLimitedUntil: until }: Credential,
  now: Date,
): Date | null {
  return from && until && !isDue(until, now, (until.getTime() - from.getTime()) / 1000) ? until : null;
}

import { type Actor, type Credential, type Directory, isDue } from "../../kernel/index.ts";

/** The end of the pause that the provider asked for, while it lasts. */
export function pausedUntil(
  { rateLimitedAt: from, rateLimitedUntil: until }: Credential,
  now: Date,
): Date | null {
  return from && until && !isDue(until, now, (until.getTime() - from.getTime()) / 1000) ? until : null;
}

/** The credential on which a run of the agent would start now: its own, or the fallback while that is out. */
export function servingCredential(directory: Directory, agent: Actor, now: Date): Credential | undefined {
  const usable = directory.usableCredentials(agent);
  return usable.find((each) => !pausedUntil(each, now)) ?? usable[0];
}

import { type ProviderFault, recordFault, recordRateLimit } from "@dugout/core/credentials";
import { type Ending, earlierErrors, pausedUntil } from "@dugout/core/runs";
import type { Turn } from "../runtime.ts";

const PAUSED = "The provider's rate limit was reached, so its credential pauses for";
const FIRST_PAUSE_SECONDS = 60;
/** So the longest pause that Dugout chooses itself is about an hour. */
const MOST_DOUBLINGS = 6;
/** How long a fallback serves before a provider that was down is tried again. */
const OUTAGE_SECONDS = 300;

/** How a run ends on a provider's error that it cannot get past, after noting it on the credential. */
export async function endingFor(turn: Turn, fault: ProviderFault): Promise<Ending> {
  const { core, credential, access } = turn;
  const { kind, message: error } = fault;
  // A model that only this agent names is no reason to disconnect the others.
  if (kind === "key" || kind === "quota" || (kind === "model" && access.model === credential.model)) {
    await recordFault(core, credential, error);
    return { status: "FAILED", failure: "credential", error };
  }
  if (kind === "unavailable" && (await hasFallbackReady(turn))) {
    await recordRateLimit(core, credential, OUTAGE_SECONDS);
    return {
      status: "FAILED",
      failure: "credential",
      error: `${error} The credential's fallback takes over.`,
    };
  }
  if (kind !== "rateLimit")
    return { status: "FAILED", failure: kind === "unavailable" ? "attempt" : "permanent", error };

  // Such runs cost no attempt, so a limit that never lifts must not start one every few seconds.
  const earlier = await limitedInARow(turn);
  const least = earlier === 0 && fault.retryAfterSeconds ? 0 : FIRST_PAUSE_SECONDS * 2 ** earlier;
  const seconds = Math.ceil(Math.max(fault.retryAfterSeconds ?? 0, least));
  await recordRateLimit(core, credential, seconds);
  return { status: "FAILED", failure: "credential", error: `${PAUSED} ${seconds} s. ${error}` };
}

async function limitedInARow({ core, claim: { run } }: Turn): Promise<number> {
  const newest = await earlierErrors(core, run, MOST_DOUBLINGS);
  const other = newest.findIndex((error) => !error?.startsWith(PAUSED));
  return other < 0 ? newest.length : other;
}

/** Never for a run on the fallback itself, whose failures count, so that two providers that are down end in a hold. */
async function hasFallbackReady({ core, agent, credential }: Turn): Promise<boolean> {
  const [own, fallback] = (await core.directories.fresh()).usableCredentials(agent);
  return own?.id === credential.id && fallback !== undefined && !pausedUntil(fallback, core.clock.now());
}

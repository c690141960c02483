import { type Core, perNode, refuse } from "@dugout/core/kernel";
import { RateLimiterMemory, type RateLimiterRes } from "rate-limiter-flexible";

const SIGN_IN_TRIES = 10;
const SIGN_IN_SECONDS = 300;
/** Checking a password takes a core a tenth of a second. */
const SIGN_INS_A_SECOND = 10;

const limitersOf = perNode(({ settings }) => ({
  requests: new RateLimiterMemory({ points: settings.requestsPerSecond, duration: 1 }),
  signInsByName: new RateLimiterMemory({ points: SIGN_IN_TRIES, duration: SIGN_IN_SECONDS }),
  signIns: new RateLimiterMemory({ points: SIGN_INS_A_SECOND, duration: 1 }),
}));

/** Counts a request against the token or session that it proved itself with. */
export function limitRequests(core: Core, proof: string): Promise<unknown> {
  return consume(
    limitersOf(core).requests,
    proof,
    `A token may make ${core.settings.requestsPerSecond} requests a second.`,
  );
}

/** For what anybody may ask and costs the server something. Each way in is counted apart, so a flood of one blocks no other. */
export function limitSignIns(core: Core, way: "password" | "provider" | "pairing"): Promise<unknown> {
  return consume(limitersOf(core).signIns, way, "Too many people are signing in at once.");
}

/** Runs a check of somebody's password, unless too many have failed. A sign-in link is not limited, so nobody can be locked out. */
export async function limitPasswordTries<T>(core: Core, name: string, check: () => Promise<T>): Promise<T> {
  const { signInsByName } = limitersOf(core);
  await limitSignIns(core, "password");
  await consume(
    signInsByName,
    name,
    `There were ${SIGN_IN_TRIES} wrong passwords for this name. A sign-in link still works.`,
  );
  const result = await check();
  await signInsByName.delete(name);
  return result;
}

function consume(limiter: RateLimiterMemory, key: string, why: string): Promise<unknown> {
  return limiter.consume(key).catch(({ msBeforeNext }: RateLimiterRes) => {
    const retryAfter = Math.max(1, Math.ceil(msBeforeNext / 1000));
    refuse("UNAVAILABLE", `${why} Try again in ${retryAfter} s.`, { retryAfter });
  });
}

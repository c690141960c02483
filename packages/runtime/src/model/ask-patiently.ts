import { setTimeout as sleep } from "node:timers/promises";
import { type ProviderFault, recordRateLimit } from "@dugout/core/credentials";
import type { Turn } from "../runtime.ts";
import { askModel, type Question, type Reply } from "./ask-model.ts";
import type { Connection } from "./providers.ts";

/** A run that has done nothing loses nothing by going back to the queue. One that is under way would lose its work. */
const patience = {
  fresh: { retries: 2, seconds: 5 },
  underWay: { retries: 8, seconds: 300 },
};

/** Waits out rate limits, overload and broken streams for a while. */
export async function askPatiently(
  turn: Turn,
  connection: Connection,
  question: Question,
  stage: keyof typeof patience,
): Promise<Reply | ProviderFault> {
  let { seconds: left } = patience[stage];
  for (let retry = 0; ; retry++) {
    const answer = await askModel(turn, connection, question);
    if (!("kind" in answer) || (answer.kind !== "rateLimit" && answer.kind !== "unavailable")) return answer;
    // The spread keeps runs that failed together from coming back together.
    const seconds = answer.retryAfterSeconds ?? 2 ** retry * (0.4 + Math.random() * 0.2);
    left -= seconds;
    if (retry === patience[stage].retries || left < 0) return answer;
    turn.reporter.log(`${answer.message} Trying again in ${seconds.toFixed(1)} s.`);
    if (answer.kind === "rateLimit" && seconds >= 1)
      await recordRateLimit(turn.core, turn.credential, seconds);
    await sleep(seconds * 1000, null, { signal: turn.signal });
  }
}

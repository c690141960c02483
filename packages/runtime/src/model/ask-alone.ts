import { setTimeout as sleep } from "node:timers/promises";
import type { ModelAccess, ProviderFault } from "@dugout/core/credentials";
import { askModel, type Reply } from "./ask-model.ts";
import { listedCost } from "./model-facts.ts";
import { connect } from "./providers.ts";

const RETRIES = 6;

/** One question outside any run, with no tools. Waits out rate limits and overload for about a minute. */
export async function askAlone(
  access: ModelAccess,
  { system, message }: { system: string; message: string },
  signal: AbortSignal,
): Promise<(Reply & { cost: number | null }) | ProviderFault> {
  const connection = await connect(access, "alone");
  const asker = { access, signal, reporter: { usage: async () => {} } };
  for (let retry = 0; ; retry++) {
    const answer = await askModel(asker, connection, {
      system,
      messages: [{ role: "user", content: message }],
      tools: [],
    });
    if (!("kind" in answer)) return { ...answer, cost: listedCost(access, answer.tokens) };
    if (retry === RETRIES || (answer.kind !== "rateLimit" && answer.kind !== "unavailable")) return answer;
    await sleep((answer.retryAfterSeconds ?? 2 ** retry) * 1000, null, { signal });
  }
}

import { setTimeout as sleep } from "node:timers/promises";
import { accessOf } from "@dugout/core/credentials";
import { type Core, type ModelAnswer, type ModelCall, type ModelUsage, Refusal } from "@dugout/core/kernel";
import { type Tokens, usageOf } from "../runtime.ts";

export const CUT_SHORT = "The answer was cut short.";

/** One question outside any run: `Core.askModel`. The model clients are loaded at first use, since a node may never need them. */
export async function askOnce(
  core: Core,
  { credential, model, system, prompt, signal, retries = 0 }: ModelCall,
): Promise<ModelAnswer> {
  const [{ askModel }, { factsOf }, { connect }] = await Promise.all([
    import("./ask-model.ts"),
    import("./model-facts.ts"),
    import("./providers.ts"),
  ]);
  let usage: ModelUsage | null = null;
  try {
    const access = accessOf(core, credential, model);
    const { contextTokens, costOf } = factsOf(credential, access);
    const spent: Tokens = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
    const reporter = {
      async usage(tokens: Tokens): Promise<void> {
        for (const kind of ["input", "cacheRead", "cacheWrite", "output"] as const)
          spent[kind] += tokens[kind];
        if (tokens.estimated) spent.estimated = true;
        usage = usageOf(spent, costOf(spent));
      },
    };
    const connection = await connect(access, { cacheKey: credential.id ?? "once", contextTokens, signal });
    const question = { system, messages: [{ role: "user" as const, content: prompt }], tools: [] };
    for (let retry = 0; ; retry++) {
      const reply = await askModel({ access, signal, reporter }, connection, question);
      if (!("kind" in reply))
        return reply.finish === "length" ? { failure: CUT_SHORT, usage } : { text: reply.text, usage };
      if (retry === retries || (reply.kind !== "rateLimit" && reply.kind !== "unavailable"))
        return { failure: reply.message, usage };
      await sleep((reply.retryAfterSeconds ?? 2 ** retry) * 1000, null, { signal });
    }
  } catch (error) {
    if (signal.aborted) return { failure: "The model took too long.", usage };
    if (error instanceof Refusal) return { failure: error.message, usage };
    throw error;
  }
}

/** `Core.priceOf`. */
export async function priceOf(
  core: Core,
  ...[credential, model, tokens]: Parameters<Core["priceOf"]>
): Promise<number | null> {
  const { factsOf } = await import("./model-facts.ts");
  return factsOf(credential, accessOf(core, credential, model)).costOf({
    ...tokens,
    cacheRead: 0,
    cacheWrite: 0,
  });
}

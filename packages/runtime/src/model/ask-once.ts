import { accessOf } from "@dugout/core/credentials";
import { type Core, type ModelAnswer, type ModelCall, type ModelUsage, Refusal } from "@dugout/core/kernel";
import { type Tokens, usageOf } from "../runtime.ts";

/** `Core.askModel`. The model clients are loaded at first use, since a node may never need them. */
export async function askOnce(
  core: Core,
  { credential, model, system, prompt, signal }: ModelCall,
): Promise<ModelAnswer> {
  const [{ askModel }, { factsOf }, { connect }] = await Promise.all([
    import("./ask-model.ts"),
    import("./model-facts.ts"),
    import("./providers.ts"),
  ]);
  let usage: ModelUsage | null = null;
  try {
    const access = accessOf(core, credential, model);
    const reporter = {
      async usage(tokens: Tokens): Promise<void> {
        usage = usageOf(tokens, factsOf(credential, access).costOf(tokens));
      },
    };
    const question = { system, messages: [{ role: "user" as const, content: prompt }], tools: [] };
    const reply = await askModel(
      { access, signal, reporter },
      await connect(access, credential.id),
      question,
    );
    if ("kind" in reply) return { failure: reply.message, usage };
    return reply.finish === "length"
      ? { failure: "The answer was cut short.", usage }
      : { text: reply.text, usage };
  } catch (error) {
    if (signal.aborted) return { failure: "The model took too long.", usage };
    if (error instanceof Refusal) return { failure: error.message, usage };
    throw error;
  }
}

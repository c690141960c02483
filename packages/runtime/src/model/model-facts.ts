import type { ModelAccess } from "@dugout/core/credentials";
import type { Credential } from "@dugout/core/kernel";
import { calcPrice, type PriceCalculationResult } from "@pydantic/genai-prices";
import type { Tokens } from "../runtime.ts";

export interface ModelFacts {
  contextTokens: number;
  /** In US dollars. Null where the price is not known. */
  costOf(tokens: Tokens): number | null;
}

/** For a model that nobody has described. A provider that says it is less is believed. */
const USUAL_CONTEXT = 128_000;
/** What Anthropic charges for writing to its five-minute cache, as a multiple of the input price. */
const CACHE_WRITE_FACTOR = 1.25;
const NOTHING: Tokens = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };

/** What an admin gave for the credential's own model, and otherwise what the genai-prices table lists. */
export function factsOf(credential: Partial<Credential>, access: ModelAccess): ModelFacts {
  const given = access.model === credential.model ? credential : undefined;
  return {
    contextTokens: given?.contextTokens ?? listed(access, NOTHING)?.model.context_window ?? USUAL_CONTEXT,
    costOf(tokens) {
      if (given?.inputPrice == null) return listed(access, tokens)?.total_price ?? null;
      const { inputPrice, cachedInputPrice, outputPrice } = given;
      const input =
        (tokens.input + tokens.cacheWrite * CACHE_WRITE_FACTOR) * inputPrice +
        tokens.cacheRead * (cachedInputPrice ?? inputPrice);
      return (input + tokens.output * (outputPrice ?? 0)) / 1e6;
    },
  };
}

/** A compatible server is known by its address, since the same model is free on one and dear on another. */
function listed({ provider, baseUrl, model }: ModelAccess, tokens: Tokens): PriceCalculationResult {
  const usage = {
    input_tokens: tokens.input + tokens.cacheRead + tokens.cacheWrite,
    cache_read_tokens: tokens.cacheRead,
    cache_write_tokens: tokens.cacheWrite,
    output_tokens: tokens.output,
  };
  const seller =
    provider === "OPENAI_COMPATIBLE" ? { providerApiUrl: baseUrl } : { providerId: provider.toLowerCase() };
  return calcPrice(usage, model, seller);
}

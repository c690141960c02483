import { fetchProvider, type ModelAccess } from "@dugout/core/credentials";
import type { LanguageModel, SystemModelMessage } from "ai";

type ProviderOptions = NonNullable<SystemModelMessage["providerOptions"]>;

/** A model's client, with what its provider needs for caching and for tools. */
export interface Connection {
  model: LanguageModel;
  request: { providerOptions?: ProviderOptions; maxOutputTokens?: number };
  /** Put on a message, makes the provider cache everything up to its end. */
  cacheMark?: { providerOptions: ProviderOptions };
  toolOptions?: { strict: boolean };
}

/** Requests with one `cacheKey` share the start of their prompts. */
export async function connect(access: ModelAccess, cacheKey: string): Promise<Connection> {
  // The clients would take a key from the environment if they were given none.
  const client = { baseURL: access.baseUrl, apiKey: access.apiKey ?? "", fetch: fetchProvider };
  if (access.provider === "ANTHROPIC") {
    const { createAnthropic } = await import("@ai-sdk/anthropic");
    return {
      model: createAnthropic(client)(access.model),
      // Room for the answer is taken from the context, and the client would ask for all that the model allows.
      request: access.model.includes("claude") ? { maxOutputTokens: 32_000 } : {},
      cacheMark: { providerOptions: { anthropic: { cacheControl: { type: "ephemeral" } } } },
    };
  }
  if (access.provider === "OPENAI") {
    const { createOpenAI } = await import("@ai-sdk/openai");
    return {
      model: createOpenAI(client).responses(access.model),
      request: { providerOptions: { openai: { store: false, promptCacheKey: cacheKey } } },
      // Strict tools, the default there, make the model fill in every optional field.
      toolOptions: { strict: false },
    };
  }
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  // OpenRouter caches Anthropic's models only when asked to.
  const asks = new URL(access.baseUrl).hostname === "openrouter.ai" && access.model.startsWith("anthropic/");
  return {
    model: createOpenAICompatible({ ...client, name: "compatible", includeUsage: true })(access.model),
    request: asks ? { providerOptions: { compatible: { cache_control: { type: "ephemeral" } } } } : {},
  };
}

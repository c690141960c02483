import { fetchProvider, type ModelAccess } from "@dugout/core/credentials";
import type { AssistantModelMessage, LanguageModel, ProviderMetadata, SystemModelMessage } from "ai";
import { ollamaContext } from "./ollama-context.ts";
import { reasoningReader, withReasoning } from "./returned-reasoning.ts";

type ProviderOptions = NonNullable<SystemModelMessage["providerOptions"]>;

/** A model's client, with what its provider needs for caching and for tools. */
export interface Connection {
  model: LanguageModel;
  providerOptions?: ProviderOptions;
  /** Lowered when the provider refuses it. */
  maxOutputTokens?: number;
  /** Put on a message, makes the provider cache everything up to its end. */
  cacheMark?: { providerOptions: ProviderOptions };
  toolOptions?: { strict: boolean };
  /** The context of a server that cuts a longer prompt without an error. */
  cutsAtTokens?: number | undefined;
  /** The model's message as the provider wants it back, where its client does not see to that. */
  returned?(message: AssistantModelMessage, metadata: ProviderMetadata | undefined): AssistantModelMessage;
}

interface Purpose {
  /** Requests with one key share the start of their prompts. */
  cacheKey: string;
  contextTokens: number;
  signal: AbortSignal;
}

const MOST_OUTPUT_TOKENS = 32_000;
const EPHEMERAL = { type: "ephemeral" };

/** The provider's own client where it has one. Each is loaded at first use. */
export async function connect(
  access: ModelAccess,
  { cacheKey, contextTokens, signal }: Purpose,
): Promise<Connection> {
  const { provider, baseUrl, model } = access;
  // The clients would take a key from the environment if they were given none.
  const client = { baseURL: baseUrl, apiKey: access.apiKey ?? "", fetch: fetchProvider };
  // Room for the answer is taken from the context, and at OpenRouter from the credit.
  const maxOutputTokens = Math.min(MOST_OUTPUT_TOKENS, Math.floor(contextTokens / 4));
  if (provider === "ANTHROPIC") {
    const { createAnthropic } = await import("@ai-sdk/anthropic");
    return {
      model: createAnthropic(client)(model),
      maxOutputTokens,
      cacheMark: { providerOptions: { anthropic: { cacheControl: EPHEMERAL } } },
    };
  }
  if (provider === "OPENAI") {
    const { createOpenAI } = await import("@ai-sdk/openai");
    return {
      model: createOpenAI(client).responses(model),
      providerOptions: { openai: { store: false, promptCacheKey: cacheKey } },
      // Strict tools, the default there, make the model fill in every optional field.
      toolOptions: { strict: false },
    };
  }
  switch (new URL(baseUrl).hostname) {
    case "generativelanguage.googleapis.com": {
      const { createGoogleGenerativeAI } = await import("@ai-sdk/google");
      // Google's own API lies one level above its compatible one, and takes the same key.
      return {
        model: createGoogleGenerativeAI({ ...client, baseURL: baseUrl.replace(/\/openai$/, "") })(model),
      };
    }
    case "openrouter.ai": {
      const { createOpenRouter } = await import("@openrouter/ai-sdk-provider");
      return {
        model: createOpenRouter({ ...client, compatibility: "strict" }).chat(model),
        maxOutputTokens,
        // It caches Anthropic's models only when asked to.
        providerOptions: model.startsWith("anthropic/") ? { openrouter: { cache_control: EPHEMERAL } } : {},
      };
    }
    case "api.groq.com":
      return { model: (await import("@ai-sdk/groq")).createGroq(client)(model) };
    case "api.cerebras.ai":
      return { model: (await import("@ai-sdk/cerebras")).createCerebras(client)(model) };
  }
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  const settings = { ...client, name: "compatible", includeUsage: true, metadataExtractor: reasoningReader };
  return {
    model: createOpenAICompatible(settings)(model),
    returned: withReasoning,
    cutsAtTokens: await ollamaContext(access, signal),
  };
}

import { fetchProvider, type ModelAccess, presetAt } from "@dugout/core/credentials";
import type { Actor } from "@dugout/core/kernel";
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
  /** An agent's own settings. */
  outputLimit?: number | null;
  effort?: Actor["reasoningEffort"];
}

interface Wish extends Pick<Purpose, "cacheKey" | "signal"> {
  access: ModelAccess;
  model: string;
  client: { baseURL: string; apiKey: string; fetch: typeof fetchProvider };
  effort: Effort | undefined;
  /** The output limit, for providers that need one. */
  room: number;
}

type Effort = "low" | "medium" | "high";

const MOST_OUTPUT_TOKENS = 32_000;
const EPHEMERAL = { type: "ephemeral" };
/** For models that take their effort in tokens. */
const BUDGETS: Record<Effort, number> = { low: 2048, medium: 8192, high: 16_384 };
const LEAST_BUDGET = 1024;
/** Claude up to 4.5 takes only a budget, and the later ones only an effort. */
const BUDGETED_CLAUDE = /claude-(?:3|\w+-4(?:-[0-5])?(?:$|-\d{8}|-v\d|-latest|@))/;

/** The provider's own client where it has one. Each is loaded at first use. */
export async function connect(access: ModelAccess, purpose: Purpose): Promise<Connection> {
  const { contextTokens, outputLimit } = purpose;
  const connection = await (clients[presetAt(access) ?? access.provider] ?? compatible)({
    ...purpose,
    access,
    model: access.model,
    // The clients would take a key from the environment if they were given none.
    client: { baseURL: access.baseUrl, apiKey: access.apiKey ?? "", fetch: fetchProvider },
    effort: purpose.effort?.toLowerCase() as Effort | undefined,
    // Room for the answer is taken from the context, and at OpenRouter from the credit.
    room: outputLimit ?? Math.min(MOST_OUTPUT_TOKENS, Math.floor(contextTokens / 4)),
  });
  return { ...(outputLimit && { maxOutputTokens: outputLimit }), ...connection };
}

/** By preset, or else by wire format. */
const clients: Record<string, (wish: Wish) => Promise<Connection>> = {
  async ANTHROPIC(wish) {
    const { client, model, effort, room } = wish;
    const budgetTokens = budgetFor(wish, !model.includes("claude") || BUDGETED_CLAUDE.test(model));
    const thinking = budgetTokens
      ? { thinking: { type: "enabled", budgetTokens } }
      : { thinking: { type: "adaptive" }, effort };
    return {
      model: (await import("@ai-sdk/anthropic")).createAnthropic(client)(model),
      ...(effort && { providerOptions: { anthropic: thinking } }),
      // The client adds the budget again.
      maxOutputTokens: room - budgetTokens,
      cacheMark: { providerOptions: { anthropic: { cacheControl: EPHEMERAL } } },
    };
  },
  async OPENAI({ client, model, cacheKey, effort }) {
    return {
      model: (await import("@ai-sdk/openai")).createOpenAI(client).responses(model),
      providerOptions: { openai: { store: false, promptCacheKey: cacheKey, reasoningEffort: effort } },
      // Strict tools, the default there, make the model fill in every optional field.
      toolOptions: { strict: false },
    };
  },
  async azure({ client, model, cacheKey, effort }) {
    // A deployment's name need not tell the client that its model reasons.
    const reasoning = effort && { reasoningEffort: effort, forceReasoning: true };
    return {
      model: (await import("@ai-sdk/azure")).createAzure(client).responses(model),
      providerOptions: { azure: { store: false, promptCacheKey: cacheKey, ...reasoning } },
      toolOptions: { strict: false },
    };
  },
  async bedrock(wish) {
    const { client, model, effort, room } = wish;
    const { createAmazonBedrock } = await import("@ai-sdk/amazon-bedrock");
    // Without a key its client would sign with whatever AWS credentials the server's environment holds.
    if (!client.apiKey) return compatible(wish);
    const claude = model.includes("claude");
    const budgetTokens = budgetFor(wish, BUDGETED_CLAUDE.test(model));
    const type = claude && !budgetTokens ? "adaptive" : "enabled";
    const reasoningConfig = budgetTokens ? { type, budgetTokens } : { type, maxReasoningEffort: effort };
    return {
      // Converse, which serves all its models, lies at the root of the compatible address.
      model: createAmazonBedrock({ ...client, baseURL: new URL(client.baseURL).origin })(model),
      ...(effort && { providerOptions: { bedrock: { reasoningConfig } } }),
      ...(claude && { maxOutputTokens: room - budgetTokens }),
      ...(claude &&
        !model.includes("claude-3") && {
          cacheMark: { providerOptions: { bedrock: { cachePoint: { type: "default" } } } },
        }),
    };
  },
  async gemini(wish) {
    const { client, model, effort } = wish;
    const { createGoogleGenerativeAI } = await import("@ai-sdk/google");
    const thinkingBudget = budgetFor(wish, model.includes("gemini-2"));
    const thinkingConfig = thinkingBudget ? { thinkingBudget } : { thinkingLevel: effort };
    return {
      // Google's own API lies one level above its compatible one, and takes the same key.
      model: createGoogleGenerativeAI({ ...client, baseURL: client.baseURL.replace(/\/openai$/, "") })(model),
      ...(effort && { providerOptions: { google: { thinkingConfig } } }),
    };
  },
  async openrouter({ client, model, effort, room }) {
    const { createOpenRouter } = await import("@openrouter/ai-sdk-provider");
    // It caches Anthropic's models only when asked to.
    const caching = model.startsWith("anthropic/") && { cache_control: EPHEMERAL };
    return {
      model: createOpenRouter({ ...client, compatibility: "strict" }).chat(model),
      maxOutputTokens: room,
      providerOptions: { openrouter: { ...caching, ...(effort && { reasoning: { effort } }) } },
    };
  },
  mistral: async ({ client, model, effort }) => ({
    model: (await import("@ai-sdk/mistral")).createMistral(client)(model),
    // It reasons or does not.
    providerOptions: { mistral: { reasoningEffort: effort && (effort === "low" ? "none" : "high") } },
  }),
  xai: async ({ client, model, effort }) => ({
    model: (await import("@ai-sdk/xai")).createXai(client).chat(model),
    providerOptions: { xai: { reasoningEffort: effort } },
  }),
  deepseek: async ({ client, model, effort }) => ({
    model: (await import("@ai-sdk/deepseek")).createDeepSeek(client)(model),
    providerOptions: { deepseek: { reasoningEffort: effort } },
  }),
  groq: async ({ client, model, effort }) => ({
    model: (await import("@ai-sdk/groq")).createGroq(client)(model),
    providerOptions: { groq: { reasoningEffort: effort } },
  }),
  cerebras: async ({ client, model, effort }) => ({
    model: (await import("@ai-sdk/cerebras")).createCerebras(client)(model),
    providerOptions: { cerebras: { reasoningEffort: effort } },
  }),
};

async function compatible({ access, client, model, effort, signal }: Wish): Promise<Connection> {
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  const settings = { ...client, name: "compatible", includeUsage: true, metadataExtractor: reasoningReader };
  return {
    model: createOpenAICompatible(settings)(model),
    providerOptions: { compatible: { reasoningEffort: effort } },
    returned: withReasoning,
    cutsAtTokens: await ollamaContext(access, signal),
  };
}

/** The effort in tokens, which leaves half the room for the answer. 0 without an effort, or where the model takes none. */
function budgetFor({ effort, room }: Wish, takesBudget: boolean): number {
  return effort && takesBudget ? Math.max(LEAST_BUDGET, Math.min(BUDGETS[effort], Math.floor(room / 2))) : 0;
}

import { type Provider, quoted, refuse } from "../kernel/index.ts";

export interface ProviderPreset {
  id: string;
  name: string;
  /** The wire format in which it is checked, and which a coding agent would have to speak. */
  provider: Provider;
  /** Null is the format's own. `{}` stands for the location. */
  baseUrl: string | null;
  /** What an address that differs between accounts takes. */
  location: { label: string; example: string } | null;
  /** Where a key is made. Null for a server of one's own, which may need none and may run elsewhere. */
  keysUrl: string | null;
}

function hosted(
  id: string,
  name: string,
  baseUrl: string | null,
  keysUrl: string,
  more: Partial<ProviderPreset> = {},
): ProviderPreset {
  return { id, name, provider: "OPENAI_COMPATIBLE", baseUrl, location: null, keysUrl, ...more };
}

function own(id: string, name: string, baseUrl: string | null): ProviderPreset {
  return { id, name, provider: "OPENAI_COMPATIBLE", baseUrl, location: null, keysUrl: null };
}

export const providerPresets: ProviderPreset[] = [
  hosted("anthropic", "Anthropic", null, "https://console.anthropic.com/settings/keys", {
    provider: "ANTHROPIC",
  }),
  hosted("openai", "OpenAI", null, "https://platform.openai.com/api-keys", { provider: "OPENAI" }),
  hosted(
    "gemini",
    "Google Gemini",
    "https://generativelanguage.googleapis.com/v1beta/openai",
    "https://aistudio.google.com/apikey",
  ),
  hosted("openrouter", "OpenRouter", "https://openrouter.ai/api/v1", "https://openrouter.ai/settings/keys"),
  hosted(
    "bedrock",
    "Amazon Bedrock",
    "https://bedrock-runtime.{}.amazonaws.com/openai/v1",
    "https://console.aws.amazon.com/bedrock",
    {
      location: { label: "Region", example: "us-east-1" },
    },
  ),
  hosted("azure", "Azure OpenAI", "https://{}.openai.azure.com/openai/v1", "https://ai.azure.com", {
    provider: "OPENAI",
    location: { label: "Resource name", example: "my-resource" },
  }),
  hosted("mistral", "Mistral", "https://api.mistral.ai/v1", "https://console.mistral.ai/api-keys"),
  hosted("xai", "xAI", "https://api.x.ai/v1", "https://console.x.ai"),
  hosted("deepseek", "DeepSeek", "https://api.deepseek.com/v1", "https://platform.deepseek.com/api_keys"),
  hosted("groq", "Groq", "https://api.groq.com/openai/v1", "https://console.groq.com/keys"),
  hosted("cerebras", "Cerebras", "https://api.cerebras.ai/v1", "https://cloud.cerebras.ai"),
  own("ollama", "Ollama", "http://localhost:11434/v1"),
  own("lm-studio", "LM Studio", "http://localhost:1234/v1"),
  own("vllm", "vLLM", "http://localhost:8000/v1"),
  own("llama.cpp", "llama.cpp", "http://localhost:8080/v1"),
  own("other", "OpenAI-compatible server", null),
];

export function findPreset(id: string): ProviderPreset {
  return (
    providerPresets.find((each) => each.id === id.toLowerCase()) ??
    refuse(
      "BAD_INPUT",
      `There is no preset ${quoted(id)}. Choose from ${providerPresets.map((each) => each.id).join(", ")}.`,
      {
        field: "preset",
      },
    )
  );
}

export function addressOf(
  { name, baseUrl, location }: ProviderPreset,
  given: string | null | undefined,
): string | null {
  if (!location) return baseUrl;
  // One label of a host's name, so that the key cannot be led to another domain.
  if (!/^[a-z\d][a-z\d-]{0,62}$/i.test(given ?? ""))
    refuse(
      "BAD_INPUT",
      `${name} needs its ${location.label.toLowerCase()}. Give a location like ${location.example}.`,
      {
        field: "location",
      },
    );
  return baseUrl?.replace("{}", (given as string).toLowerCase()) ?? null;
}

/** The id of the hosted provider that a connection leads to. It is known by its address, however the credential was made. */
export function presetAt({ provider, baseUrl }: { provider: Provider; baseUrl: string }): string | undefined {
  const { hostname } = new URL(baseUrl);
  return providerPresets.find((preset) => {
    if (!preset.keysUrl || !preset.baseUrl || preset.provider !== provider) return false;
    const [labels, wanted] = [hostname.split("."), preset.baseUrl.split("/")[2]?.split(".") ?? []];
    return (
      labels.length === wanted.length && wanted.every((label, at) => label === "{}" || label === labels[at])
    );
  })?.id;
}

import type { IncomingHttpHeaders } from "node:http";
import type { ModelAccess } from "@dugout/core/credentials";

export interface ProviderRequest {
  url: string;
  headers: Record<string, string>;
  body: string;
  /** Counting tokens is free, and no step. */
  metered: boolean;
  offersTools: boolean;
}

type Body = Record<string, unknown>;

/** Those that say how to read the body. With the last, Codex's tools and instructions are items of `input`. */
const PASSED_HEADERS =
  /^(accept|user-agent|anthropic-(version|beta)|openai-beta|x-openai-internal-codex-responses-lite)$/;
/** Tools that the provider runs itself, and through which a sandbox could reach any host. */
const HOSTED_TOOL =
  /^(web_?search|web_?fetch|mcp|code_|file_search|image_generation|google_?search|url_?context|codeExecution|openrouter:)/i;
const HOSTED_FIELDS = ["mcp_servers", "web_search_options", "plugins", "background", "models", "prompt"];
/** Settings that one model takes and another refuses, by the field that holds them. */
const TUNING: Record<string, string[]> = {
  "": ["thinking", "context_management", "temperature", "top_p", "top_k", "reasoning_effort", "verbosity"],
  output_config: ["effort"],
  reasoning: ["effort", "summary"],
  text: ["verbosity"],
  generationConfig: ["thinkingConfig", "maxOutputTokens"],
};

/**
 * A coding agent's request as it goes to the provider: only to ask the run's own model, with the real key,
 * and with its tokens counted. Null for any other path, since a key can do much more than that.
 */
export function providerRequest(
  access: ModelAccess,
  url: URL,
  incoming: IncomingHttpHeaders,
  given: Body,
): ProviderRequest | null {
  const { provider, baseUrl, apiKey, model } = access;
  const body = confined(given) as Body;
  for (const name of HOSTED_FIELDS) delete body[name];
  const asked = String(body.model ?? /\/models\/([^/]+):/.exec(url.pathname)?.[1]);
  if (asked !== model && `models/${asked}` !== model) dropTuning(body);
  const passed = Object.entries(incoming).filter(([name]) => PASSED_HEADERS.test(name));
  const request = (to: string, keyHeader: string, key: string, sent: Body): ProviderRequest => ({
    url: to,
    headers: {
      ...(Object.fromEntries(passed) as Record<string, string>),
      "content-type": "application/json",
      ...(apiKey && { [keyHeader]: key }),
    },
    body: JSON.stringify(sent),
    metered: !/count_?tokens$/i.test(url.pathname),
    offersTools: [body, ...(Array.isArray(body.input) ? body.input : [])].some(
      (part) => part?.tools?.length > 0,
    ),
  });

  const path = url.pathname.replace(/^\/v1(?=\/)/, "");
  if (provider === "ANTHROPIC") {
    const known = /^\/messages(\/count_tokens)?$/.test(path);
    return known ? request(baseUrl + path + url.search, "x-api-key", `${apiKey}`, { ...body, model }) : null;
  }
  if (/^\/(chat\/completions|responses(\/compact)?)$/.test(path)) {
    const counted =
      path === "/chat/completions" && body.stream ? { stream_options: { include_usage: true } } : {};
    return request(baseUrl + path, "authorization", `Bearer ${apiKey}`, { ...body, ...counted, model });
  }
  // Google's own format lies one step above its OpenAI-compatible address.
  const [, method] =
    /^\/v1beta\/models\/[^/]+:(generateContent|streamGenerateContent|countTokens)$/.exec(path) ?? [];
  if (!method || provider !== "OPENAI_COMPATIBLE") return null;
  const name = encodeURIComponent(model.replace(/^models\//, ""));
  const root = baseUrl.replace(/(\/v1(beta)?)?(\/openai)?$/, "/v1beta");
  const streamed = method === "streamGenerateContent" ? "?alt=sse" : "";
  return request(`${root}/models/${name}:${method}${streamed}`, "x-goog-api-key", `${apiKey}`, body);
}

/** What was chosen for another model gives way to the defaults of the run's. */
function dropTuning(body: Body): void {
  for (const [field, names] of Object.entries(TUNING)) {
    const holder = field ? body[field] : body;
    if (typeof holder !== "object" || holder === null) continue;
    for (const name of names) delete (holder as Body)[name];
    if (Object.keys(holder).length === 0) delete body[field];
  }
}

/** Without hosted tools, at any depth, and without the images and files that a provider would fetch from an address. */
function confined(value: unknown, name = ""): unknown {
  if (Array.isArray(value)) {
    const kept = value.filter((item) => !(name === "tools" ? isHosted(item) : isFetched(item)));
    return kept.map((item) => confined(item));
  }
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, confined(item, key)]));
}

function isFetched(part: unknown): boolean {
  const { type, source, image_url, video_url, file_url, file, fileData, file_data } = (part ?? {}) as Record<
    string,
    Body | undefined
  >;
  if (typeof type !== "string") return Boolean(fileData ?? file_data);
  const places = [source?.url, image_url?.url ?? image_url, video_url?.url, file_url, file?.file_data];
  return places.some((place) => typeof place === "string" && /^\s*https?:/i.test(place));
}

function isHosted(tool: unknown): boolean {
  const { type, ...fields } = (tool ?? {}) as Body;
  return typeof type === "string"
    ? HOSTED_TOOL.test(type)
    : Object.keys(fields).some((name) => HOSTED_TOOL.test(name));
}

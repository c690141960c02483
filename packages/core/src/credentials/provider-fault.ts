import { storable } from "../kernel/index.ts";

export interface ProviderAnswer {
  /** Absent where no answer came, or it broke off. */
  status?: number | undefined;
  /** With names in lower case. */
  headers?: Record<string, string | string[] | undefined> | undefined;
  body: string;
}

export type FaultKind = "key" | "quota" | "model" | "rateLimit" | "context" | "unavailable" | "request";

export interface ProviderFault {
  kind: FaultKind;
  /** The cause and the fix, then the provider's own words. */
  message: string;
  retryAfterSeconds: number | undefined;
  /** The request may pass if it asks for a shorter answer. */
  blamesOutputLimit?: boolean;
}

const sentences: Record<FaultKind, string> = {
  key: "The provider rejected the key: paste a valid one from its console.",
  quota: "The provider's quota or credit is spent: add credit or raise the limit there.",
  model:
    "The provider offers no such model with tools at this address: check the model's name and the base URL.",
  rateLimit: "The provider has asked for a pause.",
  context: "The request is too long for the model's context: choose a model with a larger one.",
  unavailable: "The provider is overloaded or out of reach: check its address, or try again later.",
  request: "The provider refused the request.",
};

const FORBIDDEN =
  "The provider denies access: check the account's permissions and region, and any firewall on the way.";

// Providers share status codes between causes that need different answers, so their words decide first.
const SPENT =
  /insufficient_quota|credit_balance_exhausted|credit balance is too low|(spend|usage)_limit_(reached|exceeded)|specified (workspace )?API usage limits|billing_error|key limit exceeded|used all available credits/i;
const TOO_LONG =
  /context[_ ](length|window|size|limit)|prompt is too long|request[_ ]too[_ ]large|maximum (prompt|model) length|input token count|input is too long/i;
const NO_MODEL =
  /model_not_found|not a valid model|does not support tools|enable-auto-tool-choice|model identifier is invalid|on-demand throughput isn.t supported/i;
const BAD_KEY =
  /invalid_api_key|authentication_error|API key not valid|(incorrect|invalid) API key|API key (expired|was reported as leaked)|make sure your API Key is valid|Bearer Token has expired/i;
/** llama.cpp says so with a status of 500. */
const NO_FILES = /(image|audio) input is not supported/i;
const OUTPUT_LIMIT =
  /maximum tokens you requested|max_(completion_|output_)?tokens|\d in the (output|completion)/i;

/** Reads an error of Anthropic, OpenAI or a compatible server. `apiKey` is taken out of what they echo. */
export function providerFault(answer: ProviderAnswer, apiKey?: string | null): ProviderFault {
  const kind = kindOf(answer);
  const words = apiKey ? wordsOf(answer.body).replaceAll(apiKey, "***") : wordsOf(answer.body);
  // As with a wrong key, the credential is of no use until somebody acts. But another key would not help.
  const forbidden = kind === "key" && answer.status === 403 && !BAD_KEY.test(answer.body);
  const sentence = forbidden ? FORBIDDEN : sentences[kind];
  // An answer to a wrong key tends to quote part of it.
  const quoted = (kind !== "key" || forbidden) && storable(words.slice(0, 500));
  const detail = [answer.status && `HTTP ${answer.status}`, quoted].filter(Boolean).join(": ");
  return {
    kind,
    message: detail ? `${sentence.slice(0, -1)} (${detail}).` : sentence,
    retryAfterSeconds: retryAfter(answer),
    blamesOutputLimit: ["request", "context", "quota"].includes(kind) && OUTPUT_LIMIT.test(words),
  };
}

function kindOf({ status = 500, body }: ProviderAnswer): FaultKind {
  if (status === 401 || BAD_KEY.test(body)) return "key";
  if (status === 402 || SPENT.test(body)) return "quota";
  if (status === 413 || TOO_LONG.test(body)) return "context";
  if (status === 404 || status === 405 || NO_MODEL.test(body)) return "model";
  if (NO_FILES.test(body)) return "request";
  if (status === 403) return /moderation|flagged|guardrail/i.test(body) ? "request" : "key";
  if (status === 429 || /rate_limit/.test(body)) return "rateLimit";
  return status >= 500 || status === 408 || status === 409 ? "unavailable" : "request";
}

function wordsOf(body: string): string {
  try {
    // Gemini wraps its error in an array, and OpenAI's `response.failed` in the response.
    const [parsed] = [JSON.parse(body)].flat();
    const error = parsed.error ?? parsed.response?.error ?? parsed;
    const said = error.message ?? parsed.message ?? parsed.Message ?? error.detail ?? error;
    // OpenRouter's own message says only that the provider behind it failed.
    const raw = error.metadata?.raw;
    const behind = raw && wordsOf(typeof raw === "string" ? raw : JSON.stringify(raw));
    return [typeof said === "string" && said.replace(/\s+/g, " "), behind].filter(Boolean).join(": ");
  } catch {
    return body.trimStart().startsWith("<") ? "" : body.replace(/\s+/g, " ").trim();
  }
}

const LONGEST_PAUSE_SECONDS = 24 * 3600;

/** `Retry-After` is seconds or a date; OpenAI adds milliseconds in a header of its own, and Gemini says it in the body. */
function retryAfter({ headers = {}, body }: ProviderAnswer): number | undefined {
  const [given, sent] = [String(headers["retry-after"]), Date.parse(String(headers.date)) || Date.now()];
  const seconds = [
    Number(headers["retry-after-ms"]) / 1000,
    Number(given),
    (Date.parse(given) - sent) / 1000,
    Number(/"retryDelay\\?":\s*\\?"([\d.]+)s/.exec(body)?.[1]),
  ].find((each) => each >= 0);
  return seconds === undefined ? undefined : Math.min(seconds, LONGEST_PAUSE_SECONDS);
}

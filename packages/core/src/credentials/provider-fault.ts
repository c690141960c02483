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

// Providers share status codes between causes that need different answers, so their words decide first.
const SPENT =
  /insufficient_quota|credit_balance_exhausted|credit balance is too low|(spend|usage)_limit_(reached|exceeded)|specified (workspace )?API usage limits|billing_error/i;
const TOO_LONG =
  /context[_ ](length|window|size|limit)|prompt is too long|request[_ ]too[_ ]large|maximum (prompt|model) length|input token count/i;
const NO_MODEL = /model_not_found|not a valid model|does not support tools|enable-auto-tool-choice/i;
const BAD_KEY = /invalid_api_key|authentication_error|API key not valid|incorrect API key/i;

/** Reads an error of Anthropic, OpenAI or a compatible server. `apiKey` is taken out of what they echo. */
export function providerFault(answer: ProviderAnswer, apiKey?: string | null): ProviderFault {
  const kind = kindOf(answer);
  const words = apiKey ? wordsOf(answer.body).replaceAll(apiKey, "***") : wordsOf(answer.body);
  // An answer to a wrong key tends to quote part of it.
  const detail = [answer.status && `HTTP ${answer.status}`, kind !== "key" && storable(words.slice(0, 300))]
    .filter(Boolean)
    .join(": ");
  return {
    kind,
    message: detail ? `${sentences[kind].slice(0, -1)} (${detail}).` : sentences[kind],
    retryAfterSeconds: retryAfter(answer.headers ?? {}),
  };
}

function kindOf({ status = 500, body }: ProviderAnswer): FaultKind {
  if (status === 401 || BAD_KEY.test(body)) return "key";
  if (status === 402 || SPENT.test(body)) return "quota";
  if (status === 413 || TOO_LONG.test(body)) return "context";
  if (status === 404 || status === 405 || NO_MODEL.test(body)) return "model";
  if (status === 403) return /moderation|flagged|guardrail/i.test(body) ? "request" : "key";
  if (status === 429 || /rate_limit/.test(body)) return "rateLimit";
  return status >= 500 || status === 408 || status === 409 ? "unavailable" : "request";
}

function wordsOf(body: string): string {
  try {
    const parsed = JSON.parse(body);
    const said = parsed.error?.message ?? parsed.message ?? parsed.error ?? parsed.detail;
    return typeof said === "string" ? said.replace(/\s+/g, " ") : "";
  } catch {
    return body.trimStart().startsWith("<") ? "" : body.replace(/\s+/g, " ").trim();
  }
}

const LONGEST_PAUSE_SECONDS = 24 * 3600;

/** `Retry-After` is seconds or a date; OpenAI adds milliseconds in a header of its own. */
function retryAfter(headers: NonNullable<ProviderAnswer["headers"]>): number | undefined {
  const [given, sent] = [String(headers["retry-after"]), Date.parse(String(headers.date)) || Date.now()];
  const seconds = [
    Number(headers["retry-after-ms"]) / 1000,
    Number(given),
    (Date.parse(given) - sent) / 1000,
  ].find((each) => each >= 0);
  return seconds === undefined ? undefined : Math.min(seconds, LONGEST_PAUSE_SECONDS);
}

import type { Credential } from "./store/rows.ts";

/** One request to a model, with no tools and no earlier messages. */
export interface ModelCall {
  /** It need not be a saved one. */
  credential: Pick<Credential, "provider" | "baseUrl" | "sealedKey"> & Partial<Credential>;
  model: string;
  system: string;
  prompt: string;
  signal: AbortSignal;
  /** How often to ask again after a rate limit or overload. */
  retries?: number;
}

export interface ModelUsage {
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
  tokensEstimated: boolean;
  /** In US dollars, where the model's price is known. */
  cost: number | null;
}

/** `failure` is a sentence that is fit for people to read. A call that failed may still have used tokens. */
export type ModelAnswer = ({ text: string } | { failure: string }) & { usage: ModelUsage | null };

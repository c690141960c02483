import type { Credential } from "./store/rows.ts";

/** One request to a model, with no tools and no earlier messages. */
export interface ModelCall {
  credential: Credential;
  model: string;
  system: string;
  prompt: string;
  signal: AbortSignal;
}

export interface ModelUsage {
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
  /** In US dollars, where the model's price is known. */
  cost: number | null;
}

/** `failure` is a sentence that is fit for people to read. A call that failed may still have used tokens. */
export type ModelAnswer = ({ text: string } | { failure: string }) & { usage: ModelUsage | null };

import type { ModelAccess } from "@dugout/core/credentials";
import type { Actor, Core, Credential, ModelUsage, Project, Task } from "@dugout/core/kernel";
import type { Claim, Ending } from "@dugout/core/runs";
import type { Tool } from "./tools/tool.ts";

/** Executes one run. Its host renews the lease, watches for Stop and ends the run. */
export type Runtime = (turn: Turn) => Promise<Outcome>;

export interface Turn {
  core: Core;
  claim: Claim;
  agent: Actor;
  project: Project;
  task: Task | null;
  /** As it was when the run started. */
  credential: Credential;
  access: ModelAccess;
  tools: Tool[];
  /** Aborts when the run has ended by any other hand, or the server stops. The outcome is then ignored. */
  signal: AbortSignal;
  reporter: Reporter;
  /** Ends the run at once as a failed attempt, with these words on its thread. */
  fail(error: string): void;
}

/** Takes the log and the usage of a replay, whose fork would keep them to itself. */
export interface Books {
  log(lines: string[]): Promise<void>;
  usage(used: ModelUsage): Promise<void>;
  /** The agent is done, and its equipment is about to be put away. */
  turnEnded(): void;
}

export interface Reporter {
  /** Lines are stored in batches, in order. */
  log(text: string): void;
  /** Keeps a secret out of the log and of the run's error. The provider's key and the run token already are. */
  mask(secret: string): void;
  masked(text: string): string;
  /** Books and prices one request to the provider. If that passes a limit, the turn's signal aborts. */
  usage(tokens: Tokens): Promise<void>;
}

/** No token is counted in two of these. */
export interface Tokens {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
  /** The provider did not count them all. */
  estimated?: boolean;
}

/** For estimating what a provider has not counted. */
export const BYTES_PER_TOKEN = 4;

/** As a run's usage is booked: tokens written to the provider's cache count as input. */
export function usageOf(
  { input, cacheRead, cacheWrite, output, estimated = false }: Tokens,
  cost: number | null,
): ModelUsage {
  return {
    inputTokens: input + cacheWrite,
    cachedTokens: cacheRead,
    outputTokens: output,
    tokensEstimated: estimated,
    cost,
  };
}

/**
 * `answer` is the agent's last words. They are posted on the thread, unless it has said as much there.
 * A failure `byAgent` is its own doing, and no outage.
 */
export type Outcome = (Ending & { byAgent?: boolean }) | { status: "ANSWERED"; answer: string };

/** What a run gets besides the board's tools, such as a workspace. */
export interface Equipment {
  tools: Tool[];
  /** Added to the end of the briefing. */
  briefing?: string;
  /** Called once however the run ends; before its ending is stored, unless it was ended from outside. */
  close(): Promise<void>;
}

/** Thrown by a runtime or by what equips it, to fail the run in words that are fit for the thread. */
export class RunFailure extends Error {
  constructor(
    message: string,
    readonly failure: "attempt" | "permanent" | "credential" = "attempt",
  ) {
    super(message);
    this.name = "RunFailure";
  }
}

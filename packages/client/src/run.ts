import type { Document } from "./document.ts";
import type { NewTask, Task, TaskChanges } from "./tasks.ts";

export type Outcome = "SUCCEEDED" | "NOTHING_TO_DO" | "FAILED";

export interface Usage {
  /** Without those read from the provider's cache. */
  inputTokens?: number;
  cachedTokens?: number;
  outputTokens?: number;
  /** In US dollars. */
  cost?: number;
}

export interface HandBack {
  reason: string;
  requestedBy: { handle: string };
}

/** One turn on one task, as its handler sees it. Everything here acts with the run's token. */
export interface Run {
  readonly id: string;
  readonly project: { key: string };
  /** As it was when the run started. Null only in the Coach's retrospective or study of history. */
  readonly task: Task | null;
  readonly reasons: string[];
  /** The comments that woke the agent. */
  readonly triggers: { id: string; body: string; author: { handle: string } | null }[];
  readonly systemPrompt: string;
  readonly briefing: string;
  /** For `/mcp` and `/files`. It dies with the run. */
  readonly token: string;
  /** Aborts when the run has ended, by Stop or by a limit, or when the worker shuts down. */
  readonly signal: AbortSignal;
  /** The open request to wind the task down, as of the last report. Stop the work, and call `answerCancellation`. */
  readonly handBack: HandBack | null;

  /** Adds to the run's log. Lines are sent in the background, in order; await it to keep pace with the server. */
  log(...lines: string[]): Promise<void>;
  /** Counts what was used since the last call against the project's budget. */
  use(usage: Usage): Promise<void>;
  /** On the run's task unless another is named. */
  comment(body: string, options?: { task?: string; replyTo?: string }): Promise<{ id: string }>;
  /** Replaces the body of one of this agent's own comments. */
  editComment(comment: string, body: string): Promise<void>;
  updateTask(changes: TaskChanges): Promise<Task>;
  createTask(task: NewTask): Promise<Task>;
  /** Any operation of the schema. It is sent once. */
  request<Result = Record<string, unknown>, Variables = Record<string, unknown>>(
    document: Document<Result, Variables>,
    variables?: NoInfer<Variables>,
  ): Promise<Result>;
  /** A handler that returns without calling this has `SUCCEEDED`, and one that throws has `FAILED`. */
  finish(outcome: Outcome, note?: string): Promise<void>;
}

export interface RunnerRun extends Run {
  readonly kind: "WORK" | "REVIEW" | "RETROSPECTIVE" | "HISTORY";
  readonly agent: { id: string; handle: string };
  /** The id of one of the programs that the runner reported. */
  readonly program: string;
  readonly model: string | null;
  /** Ends the run at the cost of no attempt. All runs of this program wait until `resetsAt`, or else for half an hour. */
  limitReached(resetsAt: Date | null, note?: string): Promise<void>;
  /** Ends the run at the cost of no attempt. Another run serves its wakes. */
  interrupted(note: string): Promise<void>;
}

export type RunnerHandler = (run: RunnerRun) => unknown;

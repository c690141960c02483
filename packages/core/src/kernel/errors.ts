import type { Logger } from "pino";
import { outageOf } from "./store/outage.ts";

export const errorCodes = [
  "UNAUTHENTICATED",
  "FORBIDDEN",
  "NOT_FOUND",
  "BAD_INPUT",
  "TOO_LARGE",
  "CONFLICT",
  "UNAVAILABLE",
  "OPEN_SUBTASKS",
  "AWAITING_ADMIN",
  "PARENT_CYCLE",
  "OTHER_PROJECT",
  "TOO_DEEP",
  "PARENT_CLOSED",
  "BLOCKER_CYCLE",
  "HAND_BACK_REQUIRED",
  "STANDING_TASK",
  "ASSIGNEE_LOCKED",
  "UNMERGED",
  "REVIEW_REQUIRED",
  "RULE_LIMIT",
  "DUPLICATE_RULE",
  "REJECTED_RULE",
] as const;

export type ErrorCode = (typeof errorCodes)[number];

/** The only kind of error whose words reach a client or a model. Its message says what to do next. */
export class Refusal extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
    this.name = "Refusal";
  }
}

export function refuse(code: ErrorCode, message: string, details?: Record<string, unknown>): never {
  throw new Refusal(code, message, details);
}

/** Also the answer for what exists but is hidden from the caller, so that the two cannot be told apart. */
export function notFound(kind: string, name: string): never {
  refuse("NOT_FOUND", `There is no ${kind} ${quoted(name)}. Check the name, and that you have access to it.`);
}

/** What a caller typed, short enough to stand in a sentence. */
export function quoted(input: string): string {
  return JSON.stringify(input.length > 80 ? `${input.slice(0, 80).toWellFormed()}…` : input);
}

/** Any failure as a caller may hear of it. What is no refusal is logged, and says nothing of the server's insides. */
export function asRefusal(error: unknown, log: Logger): Refusal {
  if (error instanceof Refusal) return error;
  log.error({ err: error }, "a request failed");
  return new Refusal(
    "UNAVAILABLE",
    outageOf(error) ??
      temporaryFolderFault(error) ??
      "The server could not do this. Try again; if it goes on, its log has the cause.",
  );
}

export function temporaryFolderFault(error: unknown): string | undefined {
  const { syscall, code } = (error ?? {}) as NodeJS.ErrnoException;
  if (syscall !== "mkdtemp") return undefined;
  return `The server cannot write to its temporary folder (${code}). An admin must mend that folder, or name another in TMPDIR.`;
}

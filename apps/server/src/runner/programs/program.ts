import { createInterface } from "node:readline";
import type { Usage } from "@dugout/client";
import { clip } from "@dugout/runtime/runner-parts";
import type { Door } from "../door.ts";
import type { ProcessTree } from "../process-tree.ts";

const LOGGED_CHARACTERS = 4000;

export type Tokens = Required<Omit<Usage, "cost">>;

/** How to drive one kind of coding agent. Every run is a new conversation, so it gets the prompt of the day and counts from zero. */
export interface Driver {
  /** The variables by which the owner signs it in or sets it up. It inherits them, and the runner does not look at them. */
  variables: RegExp;
  /** Files that its sandbox makes appear in the folder, which Git must pass over. */
  placeholders?: string[];
  drive(session: Session): Promise<Ending>;
}

/** One run, as a driver sees it. */
export interface Session {
  path: string;
  model: string | null;
  systemPrompt: string;
  briefing: string;
  /** False for the Coach's reviews, which need only the board's tools. */
  hasShell: boolean;
  work: string;
  /** Commands may write in these and in `work`, apart from `guarded`. */
  tmp: string;
  cache: string;
  guarded: string[];
  hidden: string[];
  /** For the files that set the program up. No command can read or write there. */
  settings: string;
  hosts: string[];
  door: Door;
  start(command: string[], env?: Record<string, string>): ProcessTree;
  log(text: string): void;
  /** All that the run has used so far. */
  used(totals: Tokens): void;
  /** A command has ended, and may have committed. */
  commandEnded(): void;
}

export type Ending =
  | { status: "ANSWERED"; answer: string }
  | { status: "FAILED"; failure: "attempt" | "permanent"; error: string }
  | { status: "LIMITED"; resetsAt: Date | null; note: string }
  | { status: "OFFLINE"; note: string };

export function failed(error: string, failure: "attempt" | "permanent" = "attempt"): Ending {
  return { status: "FAILED", failure, error: clip(error.trim(), 1500) };
}

/** In the form that a hosted run's log has. */
export const logLine = {
  call: (tool: string, input: unknown): string =>
    clip(`→ ${tool} ${typeof input === "string" ? input : JSON.stringify(input ?? {})}`, LOGGED_CHARACTERS),
  result: (text: string, isError: boolean): string =>
    clip(`${isError ? "✗" : "←"} ${text.trim() || "Done."}`, LOGGED_CHARACTERS),
};

/** Sends the prompt, and yields each line of JSON until the program and all that it started have gone. */
export async function* eventsOf<Event>(tree: ProcessTree, prompt: string): AsyncGenerator<Event> {
  tree.child.stdin.end(prompt);
  // What it has left running would keep its output open.
  tree.exited.then(() => tree.end()).catch(() => {});
  for await (const line of createInterface({ input: tree.child.stdout, crlfDelay: Infinity })) {
    try {
      if (line.startsWith("{")) yield JSON.parse(line) as Event;
    } catch {
      // It was ended in the middle of a line.
    }
  }
}

export function textOf(content: string | { text?: string }[] | null | undefined): string {
  return typeof content === "string" ? content : (content ?? []).flatMap(({ text }) => text ?? []).join("\n");
}

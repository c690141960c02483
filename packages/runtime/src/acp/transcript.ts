import type { SessionUpdate } from "@agentclientprotocol/sdk";
import { textLimits } from "@dugout/core/kernel";
import { clip } from "../clip.ts";
import type { Reporter } from "../runtime.ts";

const LOGGED_CHARACTERS = 4000;

/** Turns a session's updates into the run's log, in the form that a MODEL run's has. */
export class Transcript {
  /** What it has said since its last tool call. */
  private words = "";
  private readonly calls = new Map<string, { title: string; input: unknown; logged: boolean }>();

  constructor(private readonly reporter: Pick<Reporter, "log" | "masked">) {}

  note(update: SessionUpdate): void {
    if (
      update.sessionUpdate === "agent_message_chunk" &&
      update.content.type === "text" &&
      this.words.length < textLimits.comment
    )
      this.words += update.content.text;
    if (update.sessionUpdate !== "tool_call" && update.sessionUpdate !== "tool_call_update") return;
    if (update.sessionUpdate === "tool_call") this.lastWords();

    // Agents announce a call before its arguments have streamed in.
    const call = this.calls.get(update.toolCallId) ?? {
      title: update.title ?? "tool",
      input: undefined,
      logged: false,
    };
    call.input = update.rawInput ?? call.input;
    this.calls.set(update.toolCallId, call);
    const over = update.status === "completed" || update.status === "failed";
    if (!call.logged && (over || update.status === "in_progress")) {
      call.logged = true;
      this.log(`→ ${call.title} ${JSON.stringify(call.input ?? {})}`);
    }
    if (!over) return;
    this.calls.delete(update.toolCallId);
    const texts = (update.content ?? []).flatMap((part) =>
      part.type === "content" && part.content.type === "text" ? [part.content.text] : [],
    );
    this.log(
      `${update.status === "failed" ? "✗" : "←"} ${texts.join("\n") || JSON.stringify(update.rawOutput ?? "Done.")}`,
    );
  }

  lastWords(): string {
    const { words } = this;
    this.words = "";
    if (words.trim()) this.reporter.log(words);
    return words;
  }

  private log(text: string): void {
    this.reporter.log(clip(this.reporter.masked(text), LOGGED_CHARACTERS));
  }
}

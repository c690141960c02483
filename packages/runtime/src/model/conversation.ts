import type { ModelMessage } from "ai";
import { clip } from "../clip.ts";
import type { ToolResult } from "../tools/call-tool.ts";
import { CHARACTERS_PER_TOKEN, type Reply, type ToolCall } from "./ask-model.ts";
import { Circles } from "./circles.ts";

const LONGEST_RESULT = 120_000;

/** What the model has been told and has said in one run. */
export class Conversation {
  messages: ModelMessage[] = [];
  /** The same in plain text, a step to an item, for compacting. */
  steps: string[] = [];
  tokens = 0;
  /** What it held before its first step, which compacting cannot win back. */
  startTokens = 0;
  readonly circles = new Circles();

  constructor(
    public briefing: string,
    /** The characters of the system prompt and the tools. */
    private readonly overhead: number,
    public contextTokens: number,
  ) {
    this.restart("");
  }

  /** Begins again from the briefing, with these notes in place of all steps so far. */
  restart(notes: string): void {
    const content = notes ? `${this.briefing}\n\n${notes}` : this.briefing;
    this.messages = [{ role: "user", content }];
    this.steps = notes ? [notes] : [];
    this.tokens = (this.overhead + content.length) / CHARACTERS_PER_TOKEN;
    this.startTokens = this.tokens;
    this.circles.forget();
  }

  addReply({ messages, text, tokens }: Reply): void {
    const counted = tokens.input + tokens.cacheRead + tokens.cacheWrite;
    this.messages.push(...messages);
    this.steps.push(text ? `You said: ${text}` : "");
    this.tokens =
      (counted || this.tokens) + (tokens.output || JSON.stringify(messages).length / CHARACTERS_PER_TOKEN);
  }

  addResults(results: { call: ToolCall; result: ToolResult }[], milliseconds: number): void {
    this.circles.note(results, milliseconds);
    const { warning } = this.circles;
    const room = Math.min(LONGEST_RESULT, (this.contextTokens * CHARACTERS_PER_TOKEN) / 4);
    const content = results.map(({ call, result }) => {
      const text = result.text.trim() ? clip(result.text, room) : "(no output)";
      const value = warning ? `${text}\n\n${warning}` : text;
      this.note(`You called ${call.name} ${JSON.stringify(call.input)}\nResult: ${value}`, value);
      const output = { type: result.isError ? "error-text" : "text", value } as const;
      return { type: "tool-result" as const, toolCallId: call.id, toolName: call.name, output };
    });
    this.messages.push({ role: "tool", content });
    // Not every provider takes a file inside a tool's result, and all take one from the user.
    const files = results.flatMap(({ result }) => result.files);
    if (files.length === 0) return;
    this.messages.push({
      role: "user",
      content: files.map(({ mediaType, base64 }) => ({ type: "file", mediaType, data: base64 })),
    });
  }

  tell(words: string): void {
    this.messages.push({ role: "user", content: words });
    this.note(`You were told: ${words}`, words);
  }

  get hasFiles(): boolean {
    return this.messages.some(holdsFiles);
  }

  /**
   * For a model that cannot take them. False if there were none. What the model has answered stays as it is,
   * since Anthropic binds a model's thinking to all that came before it.
   */
  dropNewFiles(): boolean {
    const answered = this.messages.findLastIndex(({ role }) => role === "assistant");
    const holders = this.messages.slice(answered + 1).filter(holdsFiles);
    for (const message of holders)
      message.content = "Your model could not take this file, so you have not seen it.";
    return holders.length > 0;
  }

  private note(record: string, sent: string): void {
    this.steps.push(`${this.steps.pop() ?? ""}\n${record}`.trim());
    this.tokens += sent.length / CHARACTERS_PER_TOKEN;
  }
}

function holdsFiles({ role, content }: ModelMessage): boolean {
  return role === "user" && Array.isArray(content);
}

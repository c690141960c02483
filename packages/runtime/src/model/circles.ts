import { createHash } from "node:crypto";
import type { ToolResult } from "../tools/call-tool.ts";
import type { ToolCall } from "./ask-model.ts";

const WARN_AFTER = 3;
const END_AFTER = 8;
/** A step that takes this long waits for something, such as a build, and may well be repeated. */
const WAITING_MILLISECONDS = 10_000;
const WARNING =
  "You are repeating calls whose results you already have. Do something else, or call finish_run and say what stops you.";

/** Notices a model that goes round in circles of any length: steps in a row that bring nothing new. */
export class Circles {
  private readonly seen = new Set<string>();
  private repeats = 0;

  note(results: { call: ToolCall; result: ToolResult }[], milliseconds: number): void {
    const known = this.seen.size;
    for (const { call, result } of results) {
      // A comment gets a new id even if it says the same.
      const outcome = call.name === "add_comment" ? result.isError : result;
      this.seen.add(
        createHash("sha256")
          .update(JSON.stringify([call.name, call.input, outcome]))
          .digest("base64"),
      );
    }
    this.repeats = this.seen.size > known || milliseconds >= WAITING_MILLISECONDS ? 0 : this.repeats + 1;
  }

  /** For when the model no longer has the results, and so has reason to ask again. */
  forget(): void {
    this.seen.clear();
  }

  get warning(): string | undefined {
    return this.repeats >= WARN_AFTER ? WARNING : undefined;
  }

  get endless(): boolean {
    return this.repeats >= END_AFTER;
  }
}

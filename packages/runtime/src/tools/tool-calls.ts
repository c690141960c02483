import type { Core } from "@dugout/core/kernel";
import { callTool, type ToolResult } from "./call-tool.ts";
import type { Tool } from "./tool.ts";

export const FINISH = "finish_run";

/**
 * The tool calls of a run that Dugout hosts. A model writes all the calls of one answer before it knows how any
 * of them went, so its `finish_run` does not count while there is a failure that it has not been shown.
 */
export class ToolCalls {
  private readonly unseenFailures = new Set<string>();
  private readonly underWay = new Set<Promise<unknown>>();

  constructor(
    private readonly core: Core,
    private readonly tools: Tool[],
  ) {}

  /** Call when the model is asked again, with the results so far. */
  shown(): void {
    this.unseenFailures.clear();
  }

  async call(name: string, input: unknown): Promise<ToolResult> {
    if (name === FINISH) return this.finish(input);
    const calling = callTool(this.core, this.tools, name, input).then((result) => this.note(name, result));
    this.underWay.add(calling);
    return calling.finally(() => this.underWay.delete(calling));
  }

  /** Also for the result of a call that never reached its tool. */
  note(name: string, result: ToolResult): ToolResult {
    if (result.isError) this.unseenFailures.add(name);
    return result;
  }

  private async finish(input: unknown): Promise<ToolResult> {
    await Promise.all(this.underWay);
    if (this.unseenFailures.size === 0) return callTool(this.core, this.tools, FINISH, input);
    const failed = [...this.unseenFailures].join(" and ");
    const text = `CONFLICT: Your run has not ended, and nothing in this call was posted or changed: ${failed} failed in the same answer. Act on that, then finish with what is true.`;
    return { text, isError: true, files: [] };
  }
}

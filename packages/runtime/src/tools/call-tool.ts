import { asRefusal, type Core, quoted, refuse } from "@dugout/core/kernel";
import type { Tool, ToolFile } from "./tool.ts";

export interface ToolResult {
  text: string;
  isError: boolean;
  files: ToolFile[];
  news?: boolean;
}

/** Never throws: whatever goes wrong comes back as words that the caller can act on. */
export async function callTool(core: Core, tools: Tool[], name: string, input: unknown): Promise<ToolResult> {
  try {
    const tool =
      tools.find((each) => each.name === name) ??
      refuse(
        "NOT_FOUND",
        `You have no tool ${quoted(name)}. Use one of ${tools.map((each) => each.name).join(", ")}.`,
      );
    const output = await tool.call(input);
    return { isError: false, files: [], ...(typeof output === "string" ? { text: output } : output) };
  } catch (error) {
    const { code, message } = asRefusal(error, core.log);
    return { text: `${code}: ${message}`, isError: true, files: [] };
  }
}

import { parseInput } from "@dugout/core/kernel";
import type { z } from "zod";
import { type JsonSchema, toolSchema } from "./tool-schema.ts";

/** What a model or an MCP client can call. A `Refusal` that `call` throws reaches it as an error to act on. */
export interface Tool {
  name: string;
  description: string;
  inputSchema: JsonSchema;
  readOnly?: boolean;
  /** It comes from an MCP server that the agent was granted. */
  outside?: boolean;
  call(input: unknown): Promise<ToolOutput>;
}

/** With `news`, it says something that the agent must read before any further call that it has chosen is made. */
export type ToolOutput = string | { text: string; isError?: boolean; files?: ToolFile[]; news?: boolean };

/** An image or a PDF for the model to look at. */
export interface ToolFile {
  mediaType: string;
  base64: string;
}

export function defineTool<Input extends z.ZodType>(definition: {
  name: string;
  description: string;
  input: Input;
  call(input: z.output<Input>): Promise<ToolOutput>;
}): Tool {
  const { name, description, input, call } = definition;
  return {
    name,
    description,
    inputSchema: toolSchema(input),
    call: async (given) => call(parseInput(input, given)),
  };
}

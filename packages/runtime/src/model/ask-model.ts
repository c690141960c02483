import { type ProviderFault, providerFault } from "@dugout/core/credentials";
import {
  type FinishReason,
  jsonSchema,
  type LanguageModelUsage,
  type ModelMessage,
  type StepResult,
  streamText,
  type ToolSet,
} from "ai";
import type { Reporter, Tokens, Turn } from "../runtime.ts";
import type { Tool } from "../tools/tool.ts";
import type { Connection } from "./providers.ts";

export interface Question {
  system: string;
  messages: ModelMessage[];
  tools: Tool[];
}

export interface ToolCall {
  id: string;
  name: string;
  /** The model's own text, where that is not JSON. */
  input: unknown;
}

export interface Reply {
  text: string;
  calls: ToolCall[];
  /** What to send back as the model's side of the conversation. */
  messages: ModelMessage[];
  finish: FinishReason;
  tokens: Tokens;
}

// The library would print its warnings into the server's terminal.
globalThis.AI_SDK_LOG_WARNINGS = false;

/** One request. No tool is called here, so a stream that breaks off has changed nothing and can be asked for again. */
export async function askModel(
  turn: Pick<Turn, "access" | "signal"> & { reporter: Pick<Reporter, "usage"> },
  connection: Connection,
  question: Question,
): Promise<Reply | ProviderFault> {
  const { model, request, cacheMark, toolOptions } = connection;
  const { system, messages, tools } = question;
  const errors: unknown[] = [];
  let step: StepResult<ToolSet> | undefined;
  try {
    const result = streamText<ToolSet>({
      model,
      ...request,
      system: { role: "system", content: system, ...cacheMark },
      messages: messages.map((message) =>
        message === messages.at(-1) ? { ...message, ...cacheMark } : message,
      ),
      tools: Object.fromEntries(
        tools.map(({ name, description, inputSchema }) => [
          name,
          { description, inputSchema: jsonSchema(inputSchema as object), ...toolOptions },
        ]),
      ),
      maxRetries: 0,
      abortSignal: turn.signal,
      onError: ({ error }) => void errors.push(error),
    });
    [step] = await result.steps;
  } catch (error) {
    errors.push(error);
  }
  turn.signal.throwIfAborted();

  // Outside the `try`, since a failure to book the tokens is not the provider's.
  const tokens = step && tokensOf(step.usage);
  if (tokens) await turn.reporter.usage(tokens);
  const whole = step?.finishReason !== "error" && (step?.finishReason !== "other" || step.rawFinishReason);
  if (step && whole && tokens && errors.length === 0) {
    return {
      text: step.text,
      calls: step.toolCalls.map(({ toolCallId, toolName, input }) => ({
        id: toolCallId,
        name: toolName,
        input,
      })),
      messages: step.response.messages.filter((message) => message.role === "assistant"),
      finish: step.finishReason,
      tokens,
    };
  }
  turn.signal.throwIfAborted();
  return faultOf(errors[0] ?? { message: "The answer broke off" }, turn.access.apiKey);
}

function tokensOf({ inputTokens = 0, outputTokens = 0, inputTokenDetails }: LanguageModelUsage): Tokens {
  const { cacheReadTokens: cacheRead = 0, cacheWriteTokens: cacheWrite = 0 } = inputTokenDetails;
  return {
    input: Math.max(0, inputTokens - cacheRead - cacheWrite),
    cacheRead,
    cacheWrite,
    output: outputTokens,
  };
}

interface ClientError {
  message?: string;
  type?: string;
  code?: string | number;
  statusCode?: number;
  responseHeaders?: Record<string, string>;
  responseBody?: string;
}

/** The client's own errors hold the whole request, so only these fields go any further. */
function faultOf(error: unknown, apiKey: string | null): ProviderFault {
  const given: ClientError = typeof error === "string" ? { message: error } : (error as ClientError);
  const { message, type, code, statusCode = Number(code), responseHeaders: headers, responseBody } = given;
  // An error in the middle of a stream comes after a status of 200.
  const status = statusCode >= 400 && statusCode < 600 ? statusCode : undefined;
  return providerFault(
    { status, headers, body: responseBody || JSON.stringify({ message, type, code }) },
    apiKey,
  );
}

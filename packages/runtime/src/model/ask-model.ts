import { type ProviderFault, providerFault } from "@dugout/core/credentials";
import {
  type FinishReason,
  jsonSchema,
  type LanguageModelUsage,
  type ModelMessage,
  type StepResult,
  streamText,
  type ToolSet,
  UnsupportedFunctionalityError,
} from "ai";
import { BYTES_PER_TOKEN, type Reporter, type Tokens, type Turn } from "../runtime.ts";
import type { Tool } from "../tools/tool.ts";
import type { Connection } from "./providers.ts";
import { withoutReasoning } from "./reply-text.ts";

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
  /** Without the model's reasoning. */
  text: string;
  calls: ToolCall[];
  /** What to send back as the model's side of the conversation. */
  messages: ModelMessage[];
  finish: FinishReason;
  tokens: Tokens;
}

// The library would print its warnings into the server's terminal.
globalThis.AI_SDK_LOG_WARNINGS = false;

/** On the safe side for English and code. */
export const CHARACTERS_PER_TOKEN = 3;
/** About what a large image costs, whatever its bytes. */
const TOKENS_PER_FILE = 1500;
const LEAST_OUTPUT_TOKENS = 4096;

type Asker = Pick<Turn, "access" | "signal"> & { reporter: Pick<Reporter, "usage"> };

/** One answer. No tool is called here, so a stream that breaks off has changed nothing and can be asked for again. */
export async function askModel(
  turn: Asker,
  connection: Connection,
  question: Question,
): Promise<Reply | ProviderFault> {
  const { cutsAtTokens, maxOutputTokens = 0 } = connection;
  if (cutsAtTokens && promptTokens(question, CHARACTERS_PER_TOKEN) > cutsAtTokens) {
    const message = `The request is too long for the ${cutsAtTokens} tokens of context that Ollama gives this model: start Ollama with OLLAMA_CONTEXT_LENGTH=32000 or more.`;
    return { kind: "context", message, retryAfterSeconds: undefined };
  }
  const answer = await request(turn, connection, question);
  if (!("kind" in answer) || !answer.blamesOutputLimit || maxOutputTokens <= LEAST_OUTPUT_TOKENS)
    return answer;
  // Only its provider knows how much a model may write.
  connection.maxOutputTokens = Math.max(LEAST_OUTPUT_TOKENS, Math.floor(maxOutputTokens / 2));
  const again = await askModel(turn, connection, question);
  // A context that is full now has room again once it is compacted.
  if (answer.kind === "context") connection.maxOutputTokens = maxOutputTokens;
  return again;
}

async function request(
  turn: Asker,
  connection: Connection,
  question: Question,
): Promise<Reply | ProviderFault> {
  const { model, providerOptions = {}, maxOutputTokens, cacheMark, toolOptions } = connection;
  const { system, messages, tools } = question;
  const errors: unknown[] = [];
  let step: StepResult<ToolSet> | undefined;
  let written = 0;
  try {
    const result = streamText<ToolSet>({
      model,
      providerOptions,
      ...(maxOutputTokens && { maxOutputTokens }),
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
      onChunk({ chunk }) {
        written += Buffer.byteLength("text" in chunk ? chunk.text : "delta" in chunk ? chunk.delta : "");
      },
      onError: ({ error }) => void errors.push(error),
    });
    [step] = await result.steps;
  } catch (error) {
    errors.push(error);
  }

  const whole = step?.finishReason !== "error" && (step?.finishReason !== "other" || step.rawFinishReason);
  const output = step ? outputOf(step) : Math.ceil(written / BYTES_PER_TOKEN);
  // An answer that has begun is paid for, also where the run is stopped before its end.
  const begun = step ? whole || step.content.length > 0 : turn.signal.aborted && written > 0;
  const tokens = (step && counted(step.usage)) ?? (begun ? estimated(question, output) : undefined);
  // Outside the `try`, since a failure to book the tokens is not the provider's.
  if (tokens) await turn.reporter.usage(tokens);
  turn.signal.throwIfAborted();
  if (step && whole && tokens && errors.length === 0) {
    return {
      text: withoutReasoning(step.text),
      calls: step.toolCalls.map(({ toolCallId, toolName, input }) => ({
        id: toolCallId,
        name: toolName,
        input,
      })),
      messages: messagesOf(step, connection),
      finish: step.finishReason,
      tokens,
    };
  }
  return faultOf(errors[0] ?? { message: "The answer broke off" }, turn.access.apiKey);
}

/** Providers refuse a blank text, and a message with nothing but reasoning. */
function messagesOf(step: StepResult<ToolSet>, { returned }: Connection): ModelMessage[] {
  return step.response.messages.flatMap((message) => {
    if (message.role !== "assistant" || typeof message.content === "string") return [];
    const content = message.content.filter((part) => part.type !== "text" || part.text.trim());
    if (content.every((part) => part.type === "reasoning")) return [];
    return returned?.({ ...message, content }, step.providerMetadata) ?? { ...message, content };
  });
}

/** No prompt is empty, so a server that counts none of it does not count. */
function counted({
  inputTokens,
  outputTokens = 0,
  inputTokenDetails,
}: LanguageModelUsage): Tokens | undefined {
  if (!inputTokens) return undefined;
  const { cacheReadTokens: cacheRead = 0, cacheWriteTokens: cacheWrite = 0 } = inputTokenDetails;
  return {
    input: Math.max(0, inputTokens - cacheRead - cacheWrite),
    cacheRead,
    cacheWrite,
    output: outputTokens,
  };
}

function outputOf({ text, reasoningText = "", toolCalls, usage }: StepResult<ToolSet>): number {
  const calls = toolCalls.map(({ toolName, input }) => toolName + JSON.stringify(input));
  const written = Buffer.byteLength([reasoningText, text, ...calls].join(""));
  return usage.outputTokens || Math.ceil(written / BYTES_PER_TOKEN);
}

function estimated(question: Question, output: number): Tokens {
  return {
    input: promptTokens(question, BYTES_PER_TOKEN),
    cacheRead: 0,
    cacheWrite: 0,
    output,
    estimated: true,
  };
}

function promptTokens(question: Question, bytesPerToken: number): number {
  let files = 0;
  const text = JSON.stringify(question, (_, value) =>
    value?.type === "file" && value.mediaType ? ++files : value,
  );
  return Math.ceil(Buffer.byteLength(text) / bytesPerToken) + files * TOKENS_PER_FILE;
}

interface ClientError {
  message?: string;
  type?: string;
  code?: string | number;
  metadata?: unknown;
  statusCode?: number;
  responseHeaders?: Record<string, string>;
  responseBody?: string;
}

/** The client's own errors hold the whole request, so only these fields go any further. */
function faultOf(error: unknown, apiKey: string | null): ProviderFault {
  const given: ClientError = typeof error === "string" ? { message: error } : (error as ClientError);
  const {
    message,
    type,
    code,
    metadata,
    statusCode = Number(code),
    responseHeaders: headers,
    responseBody,
  } = given;
  // A client refuses by itself a kind of file that its provider cannot take.
  if (UnsupportedFunctionalityError.isInstance(error))
    return providerFault({ status: 400, body: error.message }, apiKey);
  // An error in the middle of a stream comes after a status of 200.
  const status = statusCode >= 400 && statusCode < 600 ? statusCode : undefined;
  return providerFault(
    { status, headers, body: responseBody || JSON.stringify({ message, type, code, metadata }) },
    apiKey,
  );
}

import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export interface Asked {
  system: string;
  prompt: string;
  /** It has replied before in this conversation. */
  answered: boolean;
}

/** Words, or a call of one tool. */
export type Script = (asked: Asked) => string | { tool: string; input: object };

interface ChatRequest {
  messages: { role: string; content: unknown }[];
}

/** Serves `script` as a streaming OpenAI-compatible model on the loopback address, for as long as `use` takes. */
export async function withScriptedModel<T>(script: Script, use: (url: string) => Promise<T>): Promise<T> {
  const server = createServer((request, response) => {
    answer(script, request, response).catch(() => response.writeHead(404).end());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    return await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`);
  } finally {
    server.close();
    server.closeAllConnections();
  }
}

async function answer(script: Script, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { messages } = (await json(request)) as ChatRequest;
  const said = (role: string): string => {
    const { content } = messages.find((message) => message.role === role) ?? {};
    return typeof content === "string" ? content : JSON.stringify(content ?? "");
  };
  const answered = messages.some(({ role }) => role === "assistant");
  const reply = script({ system: said("system"), prompt: said("user"), answered });
  const call =
    typeof reply === "string" ? null : { name: reply.tool, arguments: JSON.stringify(reply.input) };
  const delta = call
    ? { tool_calls: [{ index: 0, id: `call_${messages.length}`, type: "function", function: call }] }
    : { content: reply };
  const tokens = (value: unknown): number => Math.ceil(JSON.stringify(value).length / 4);
  const chunk = {
    choices: [
      { index: 0, delta: { role: "assistant", ...delta }, finish_reason: call ? "tool_calls" : "stop" },
    ],
    usage: { prompt_tokens: tokens(messages), completion_tokens: tokens(reply) },
  };
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
}

import type { IncomingMessage, ServerResponse } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { type CallToolResult, createMcpHandler, Server } from "@modelcontextprotocol/server";
import { version } from "../../../../package.json" with { type: "json" };
import type { ToolResult } from "../tools/call-tool.ts";
import type { Tool } from "../tools/tool.ts";
import type { Guidance } from "./guidance.ts";

type Call = (name: string, input: unknown) => Promise<ToolResult>;

/** Answers one request of MCP's streamable HTTP. There are no sessions, so any node can answer any request. */
export async function serveMcp(
  tools: Tool[],
  call: Call,
  request: IncomingMessage,
  response: ServerResponse,
  guidance?: Guidance,
): Promise<void> {
  const handler = createMcpHandler(() => serverWith(tools, call, guidance));
  try {
    await toNodeHandler(handler)(request as IncomingMessage & { method: string; url: string }, response);
  } finally {
    await handler.close();
  }
}

function serverWith(tools: Tool[], call: Call, guidance: Guidance | undefined): Server {
  const server = new Server(
    { name: "dugout", version },
    { capabilities: { tools: {} }, instructions: guidance?.instructions },
  );
  guidance?.attach(server);
  server.setRequestHandler("tools/list", () => ({
    tools: tools.map(({ name, description, inputSchema, readOnly = false }) => ({
      name,
      description,
      inputSchema: inputSchema as { type: "object" },
      annotations: { readOnlyHint: readOnly },
    })),
  }));
  server.setRequestHandler("tools/call", async ({ params }) =>
    asContent(await call(params.name, params.arguments ?? {})),
  );
  return server;
}

function asContent({ text, isError, files }: ToolResult): CallToolResult {
  const shown = files.map(({ mediaType: mimeType, base64 }) =>
    mimeType.startsWith("image/")
      ? { type: "image" as const, mimeType, data: base64 }
      : { type: "resource" as const, resource: { uri: "dugout:attachment", mimeType, blob: base64 } },
  );
  return { content: [{ type: "text", text }, ...shown], isError };
}

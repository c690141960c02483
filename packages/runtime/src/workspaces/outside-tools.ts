import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { refuse } from "@dugout/core/kernel";
import type { Grants, McpServer } from "@dugout/core/workspaces";
import {
  Client,
  ReadBuffer,
  SdkErrorCode,
  StreamableHTTPClientTransport,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/client";
import { version } from "../../../../package.json" with { type: "json" };
import { clip } from "../clip.ts";
import { networkCause } from "../forges/forge-fault.ts";
import type { Equipment, Turn } from "../runtime.ts";
import { outputOf } from "../sandbox/shell.ts";
import { installationOf } from "../sandbox/surroundings.ts";
import { asOneObject, LONGEST_TOOL_NAME } from "../tools/portable-tools.ts";
import type { Tool } from "../tools/tool.ts";
import { openAgentSandbox, tell } from "./agent-sandbox.ts";
import { localMachine, unsealed } from "./local-machine.ts";

const START_MILLISECONDS = 120_000;
const CALL_MILLISECONDS = 600_000;
const MAX_CHARACTERS = 40_000;

/** The tools of a granted MCP server. One that does not answer is named on the thread, and the run goes on without it. */
export async function outsideTools(turn: Turn, grants: Grants, server: McpServer): Promise<Equipment> {
  let client = clientFor("legacy");
  const close = (): Promise<void> => client.close().catch(() => {});
  let lastWords = "";
  const options = { timeout: START_MILLISECONDS, signal: turn.signal };
  const connect = async (): Promise<void> => {
    lastWords = "";
    const transport = server.url
      ? overHttp(turn, server.url, server)
      : await inSandbox(turn, grants, server, (words) => (lastWords = words));
    await client.connect(transport, options);
  };
  try {
    // The handshake goes first, since older servers may exit or stay silent at any other opening.
    // One that speaks only 2026-07-28 or later has no handshake, and refuses it at once.
    await connect().catch(async (error) => {
      if (turn.signal.aborted || error.code === SdkErrorCode.RequestTimeout) throw error;
      await close();
      client = clientFor("auto");
      await connect();
    });
    const tools: Tool[] = [];
    let cursor: string | undefined;
    do {
      const page = await client.listTools(cursor ? { cursor } : undefined, options);
      tools.push(...page.tools.map((tool) => asTool(turn, client, server, tool)));
      cursor = page.tools.length > 0 && tools.length < 500 ? page.nextCursor : undefined;
    } while (cursor);
    return { tools, close };
  } catch (error) {
    await close();
    const cause = clip(turn.reporter.masked(lastWords || networkCause(error)), 500).replace(/\.$/, "");
    const fault = `The MCP server "${server.name}" gave no tools: ${cause}. A global admin can check it in @${turn.agent.handle}'s grants.`;
    if (!turn.signal.aborted) await tell(turn, fault);
    return { tools: [], briefing: fault, close };
  }
}

function clientFor(mode: "legacy" | "auto"): Client {
  return new Client({ name: "dugout", version }, { versionNegotiation: { mode } });
}

function asTool(
  turn: Turn,
  client: Client,
  server: McpServer,
  tool: { name: string; description?: string | undefined; inputSchema: object },
): Tool {
  const whole = `${server.name}_${tool.name}`;
  const name = whole.replace(/[^\w-]/g, "_").slice(0, LONGEST_TOOL_NAME);
  // What was cut from the name may be all that tells two tools apart.
  const title = whole.length > name.length ? `${tool.name}: ` : "";
  return {
    name,
    outside: true,
    description: clip(tool.description ? title + tool.description : tool.name, 2000),
    inputSchema: asOneObject(tool.inputSchema as Tool["inputSchema"]),
    async call(input) {
      const { content, structuredContent, isError } = await client
        .callTool(
          { name: tool.name, arguments: input as Record<string, unknown> },
          { timeout: CALL_MILLISECONDS, signal: turn.signal },
        )
        .catch((error) =>
          refuse(
            "UNAVAILABLE",
            `The MCP server "${server.name}" failed: ${turn.reporter.masked(networkCause(error))}`,
          ),
        );
      const texts = content.flatMap((part) =>
        part.type === "text"
          ? [part.text]
          : part.type === "image" || part.type === "audio"
            ? []
            : [JSON.stringify(part)],
      );
      const files = content.flatMap((part) =>
        part.type === "image" ? [{ mediaType: part.mimeType, base64: part.data }] : [],
      );
      const text = texts.join("\n") || JSON.stringify(structuredContent ?? "Done.");
      return { text: clip(turn.reporter.masked(text), MAX_CHARACTERS), isError: isError ?? false, files };
    },
  };
}

function overHttp({ core }: Turn, url: string, { sealedToken }: McpServer): Transport {
  const headers: Record<string, string> = sealedToken
    ? { authorization: `Bearer ${unsealed(core, sealedToken, "Its token")}` }
    : {};
  return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }) as Transport;
}

/** Its folder is kept, so that what it downloads to start is downloaded once. */
async function inSandbox(
  turn: Turn,
  grants: Grants,
  server: McpServer,
  onExit: (words: string) => void,
): Promise<Transport> {
  const machine = await localMachine(turn.core);
  const [name = "", ...args] = server.command;
  const program =
    machine.locate(name) ?? refuse("UNAVAILABLE", `the program ${name} is not installed on the server`);
  const work = join(machine.root, turn.project.id, "mcp", turn.agent.id, server.name);
  await mkdir(work, { recursive: true, mode: 0o700 });
  const sandbox = await openAgentSandbox(turn, grants, {
    work,
    home: work,
    programs: [installationOf(program)],
  });
  const { processes } = sandbox;
  const { input, output } = processes.attachment;
  const unread = new ReadBuffer();
  const transport: Transport = {
    async start() {
      output.on("data", (chunk: Buffer) => {
        try {
          unread.append(chunk);
          for (let message = unread.readMessage(); message; message = unread.readMessage())
            transport.onmessage?.(message);
        } catch (error) {
          transport.onerror?.(error as Error);
        }
      });
      void processes
        .run({ command: [program, ...args], attached: true, head: 0, tail: 1000 })
        .then((finished) => {
          if (!finished.ended)
            onExit(outputOf({ ...finished, dropped: 0 }).trim() || `it ended with code ${finished.code}`);
          transport.onclose?.();
          // The client does not close a transport that has ended by itself.
          return sandbox.close();
        })
        .catch((err) => turn.core.log.warn({ err }, "a sandbox did not close"));
    },
    send: async (message) => void input.write(serializeMessage(message)),
    close: () => sandbox.close(),
  };
  return transport;
}

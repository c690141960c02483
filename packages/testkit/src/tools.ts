import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import type { TestDugout } from "./dugout.ts";

/** Calls tools over MCP as a token's holder. Each answers with what the model would read. */
export async function toolsOf(
  dugout: TestDugout,
  token: string,
): Promise<(name: string, input: object) => Promise<string>> {
  const client = new Client({ name: "test", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", dugout.url), { requestInit }));
  dugout.onStop(() => client.close());
  return async (name, input) =>
    ((await client.callTool({ name, arguments: { ...input } })) as any).content[0].text;
}

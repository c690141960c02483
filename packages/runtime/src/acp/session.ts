import { Readable, Writable } from "node:stream";
import {
  client,
  methods,
  type NewSessionResponse,
  ndJsonStream,
  PROTOCOL_VERSION,
  type PromptResponse,
} from "@agentclientprotocol/sdk";
import type { Launch } from "./launch.ts";
import type { Transcript } from "./transcript.ts";

const START_SECONDS = 180;

/** One prompt to the agent that is attached to a sandbox. It may do anything, since the sandbox is what confines it. */
export function converse(
  streams: { input: Writable; output: Readable },
  { cwd, url, key }: { cwd: string; url: string; key: string },
  launch: Pick<Launch, "mode" | "meta">,
  prompt: string,
  transcript: Transcript,
): Promise<PromptResponse> {
  const stream = ndJsonStream(
    Writable.toWeb(streams.input),
    Readable.toWeb(streams.output) as ReadableStream<Uint8Array>,
  );
  return client({ name: "dugout" })
    .onRequest(methods.client.session.requestPermission, ({ params: { options } }) => {
      const allow =
        options.find(({ kind }) => kind === "allow_once") ??
        options.find(({ kind }) => kind === "allow_always");
      return {
        outcome: allow ? { outcome: "selected", optionId: allow.optionId } : { outcome: "cancelled" },
      };
    })
    .onNotification(methods.client.session.update, ({ params }) => transcript.note(params.update))
    .connectWith(stream, async (agent) => {
      const timer = setTimeout(
        () => streams.output.destroy(new Error(`It did not start a session within ${START_SECONDS} seconds`)),
        START_SECONDS * 1000,
      );
      const begin = async (): Promise<{ sessionId: string }> => {
        const { agentCapabilities } = await agent.request(methods.agent.initialize, {
          protocolVersion: PROTOCOL_VERSION,
          clientCapabilities: {},
        });
        if (!agentCapabilities?.mcpCapabilities?.http)
          throw new Error("It takes no MCP servers over HTTP, and so cannot have the board's tools");
        const headers = [{ name: "Authorization", value: `Bearer ${key}` }];
        const mcpServers = [{ type: "http" as const, name: "dugout", url: `${url}/mcp`, headers }];
        const { sessionId, modes }: NewSessionResponse = await agent.request(methods.agent.session.new, {
          cwd,
          mcpServers,
          ...(launch.meta && { _meta: launch.meta }),
        });
        if (launch.mode && modes && modes.currentModeId !== launch.mode)
          await agent.request(methods.agent.session.setMode, { sessionId, modeId: launch.mode });
        return { sessionId };
      };
      const { sessionId } = await begin().finally(() => clearTimeout(timer));
      return agent.request(methods.agent.session.prompt, {
        sessionId,
        prompt: [{ type: "text", text: prompt }],
      });
    });
}

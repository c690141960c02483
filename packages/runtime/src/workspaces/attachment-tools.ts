import { basename, join } from "node:path";
import { findAttachment, MAX_ATTACHMENT_BYTES } from "@dugout/core/board";
import { authenticate, parseInput, quoted, Refusal, refuse } from "@dugout/core/kernel";
import { z } from "zod";
import type { Turn } from "../runtime.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import type { Tool } from "../tools/tool.ts";
import { readBytes } from "./file-tools.ts";
import type { GivenFiles } from "./given-files.ts";

const byPath = z.looseObject({
  path: z.string().max(4000).nullish(),
  name: z.unknown().optional(),
  content: z.unknown().optional(),
});

/** With a sandbox, any file can be attached from it, and any attachment can be had in it. Other tools stay as they are. */
export function withSandboxFiles(
  turn: Turn,
  tool: Tool,
  sandbox: () => Promise<Sandbox>,
  given: GivenFiles,
): Tool {
  if (tool.name === "attach_file") return attachingByPath(turn, tool, sandbox);
  if (tool.name !== "read_attachment") return tool;
  return {
    ...tool,
    async call(input) {
      const output = await tool.call(input).catch((error) => {
        if (error instanceof Refusal && error.details.unreadable) return error;
        throw error;
      });
      const { attachment } = input as { attachment: string };
      const file = await findAttachment(await authenticate(turn.core, turn.claim.token), attachment.trim());
      if (!(output instanceof Refusal)) {
        // It may have come since the run began, or be another task's.
        if (given.laid) await given.place(file);
        return output;
      }
      const { attachments } = (await sandbox()).inside;
      return `${output.details.unreadable} Work on it in the shell, at ${JSON.stringify(join(attachments, await given.place(file)))}.`;
    },
  };
}

function attachingByPath({ reporter }: Turn, tool: Tool, sandbox: () => Promise<Sandbox>): Tool {
  const { required: _, properties, ...schema } = tool.inputSchema;
  return {
    ...tool,
    description: "Attaches any file at `path` to a task, or a text `content` as `name`.",
    inputSchema: { ...schema, properties: { ...properties, path: { type: "string" } } },
    async call(input) {
      const { path, ...rest } = parseInput(byPath, input ?? {});
      if (!path) return tool.call(rest);
      if (rest.content) refuse("BAD_INPUT", "Give `path` or `content`, not both.");
      const content = await readBytes(await sandbox(), path, MAX_ATTACHMENT_BYTES);
      // Masking would spoil a file that is not text.
      const text = content.toString();
      if (reporter.masked(text) !== text)
        refuse("BAD_INPUT", `${quoted(path)} holds a secret. Take that out, and attach it again.`);
      return tool.call({ ...rest, name: rest.name || basename(path), content });
    },
  };
}

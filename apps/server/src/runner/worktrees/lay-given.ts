import { text } from "node:stream/consumers";
import type { RunnerRun } from "@dugout/client";
import { Refusal } from "@dugout/core/kernel";
import type { Beginning } from "@dugout/runtime/runner-calls";
import { GivenFiles } from "@dugout/runtime/runner-parts";
import { plainName, type ServerLink } from "../server-link.ts";

type Given = NonNullable<Beginning["given"]>;

/** Puts the project's skills and the task's attachments beside a worktree. Returns the variables that lead to them. */
export async function layGiven(
  server: ServerLink,
  { id: run, token, signal }: RunnerRun,
  given: Given,
  state: string,
): Promise<Record<string, string>> {
  const broken = (error: Error): never => server.outOfReach(error);
  const files = new GivenFiles<Given["attachments"][number]>(
    {
      async *skills() {
        const lines = await text(await server.download("skills", { run }, signal)).catch(broken);
        for (const line of lines.split("\n").filter(Boolean)) {
          const { path, bytes, runs } = JSON.parse(line) as { path: string; bytes: string; runs: boolean };
          yield { path: path.split("/").map(plainName).join("/"), bytes: Buffer.from(bytes, "base64"), runs };
        }
      },
      async *contentOf({ id }) {
        const headers = { authorization: `Bearer ${token}` };
        const response = await fetch(`${server.url}/files/${id}`, { headers, signal }).catch(broken);
        if (response.status === 404) throw new Refusal("NOT_FOUND", "It has been deleted.");
        if (!response.ok) broken(new Error(`HTTP ${response.status}`));
        yield Buffer.from(await response.arrayBuffer().catch(broken));
      },
    },
    state,
  );
  const attachments = given.attachments.map(({ id, name }) => ({ id: plainName(id), name: plainName(name) }));
  await files.lay({ skills: given.skills, attachments });
  return { DUGOUT_SKILLS: files.folders.skills, DUGOUT_ATTACHMENTS: files.folders.attachments };
}

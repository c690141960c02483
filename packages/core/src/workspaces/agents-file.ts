import { posix } from "node:path";
import { z } from "zod";
import { findTask, refuseWithoutRepository } from "../board/index.ts";
import { readOperation, reference, text } from "../kernel/index.ts";
import { requireTip } from "./branch.ts";
import { versionsOf } from "./branch-versions.ts";
import { remoteOf } from "./repository.ts";
import { describeInstructions, instructionsIn } from "./repository-guide.ts";

export interface AgentsFile {
  path: string;
  /** On the default branch. Null where it has none. */
  text: string | null;
  /** Whether it read otherwise when the task's branch began. */
  changedSinceTask: boolean;
}

/** What the repository itself tells agents: its AGENTS.md or else its CLAUDE.md, with what that imports. */
export const readAgentsFile = readOperation(
  z.object({
    task: reference,
    folder: text(1000).nullish().describe("For one that is not at the repository's top"),
  }),
  async (caller, input): Promise<AgentsFile> => {
    const { core } = caller;
    const task = await findTask(caller, input.task);
    const remote = (await remoteOf(core, task)) ?? refuseWithoutRepository();
    const folder = posix.join("/", input.folder ?? "").slice(1);
    const read = async (commit: string): Promise<Omit<AgentsFile, "changedSinceTask">> => {
      const [first, ...imported] = await instructionsIn(remote, commit, folder);
      const text = first ? [first.text, ...describeInstructions(imported)].join("\n\n") : null;
      return { path: first?.path ?? posix.join(folder, "AGENTS.md"), text };
    };
    await remote.fetch();
    const now = await read(await requireTip(remote, remote.repository.defaultBranch));
    const [first] = await versionsOf(core, [task.id]);
    const start = first && (await remote.has(first.forkPoint)) && first.forkPoint;
    return { ...now, changedSinceTask: start ? (await read(start)).text !== now.text : false };
  },
);

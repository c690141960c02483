import { posix } from "node:path";
import { z } from "zod";
import { findTask, refuseWithoutRepository } from "../board/index.ts";
import { operation, reference, text } from "../kernel/index.ts";
import { requireTip } from "./branch.ts";
import { versionsOf } from "./branch-versions.ts";
import { remoteOf } from "./repository.ts";

export interface AgentsFile {
  path: string;
  /** On the default branch. Null where it has none. */
  text: string | null;
  /** Whether it read otherwise when the task's branch began. */
  changedSinceTask: boolean;
}

/** What the repository itself tells agents. Nothing else of it can be read this way. */
export const readAgentsFile = operation(
  z.object({
    task: reference,
    folder: text(1000).nullish().describe("For one that is not at the repository's top"),
  }),
  async (caller, input): Promise<AgentsFile> => {
    const { core } = caller;
    const task = await findTask(caller, input.task);
    const remote = (await remoteOf(core, task)) ?? refuseWithoutRepository();
    const path = posix.join("/", input.folder ?? "", "AGENTS.md").slice(1);
    await remote.fetch();
    const now = await remote.readFile(await requireTip(remote, remote.repository.defaultBranch), path);
    const [first] = await versionsOf(core, [task.id]);
    const start = first && (await remote.has(first.forkPoint)) && first.forkPoint;
    return {
      path,
      text: now,
      changedSinceTask: start ? (await remote.readFile(start, path)) !== now : false,
    };
  },
);

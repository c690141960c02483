import { z } from "zod";
import { findTask } from "../board/index.ts";
import { type Branch, type Core, operation, reference, refuse, text } from "../kernel/index.ts";
import { branchOf } from "./branch.ts";
import type { CodeDiff } from "./machine.ts";
import { refuseWithoutRepository, remoteOf } from "./repository.ts";

export const readBranchDiff = operation(
  z.object({ task: reference, path: text(4000).nullish() }),
  async (caller, { task, path }): Promise<CodeDiff> => {
    const branch = await branchOf(caller.core, (await findTask(caller, task)).id);
    if (!branch)
      refuse(
        "NOT_FOUND",
        "This task has no branch yet. It gets one when an agent with a workspace runs on it.",
      );
    const diff = await branchDiff(caller.core, branch);
    return { ...diff, files: diff.files.filter((file) => !path || file.path === path) };
  },
);

/** What the branch changes, from the mirror. Only a node that lacks its head asks the remote. */
export async function branchDiff(core: Core, branch: Branch): Promise<CodeDiff> {
  if (branch.head === branch.forkPoint) return { files: [], truncated: false };
  const remote = (await remoteOf(core, branch.projectId)) ?? refuseWithoutRepository();
  if (!(await remote.has(branch.head))) await remote.fetch();
  if (!(await remote.has(branch.head)))
    refuse(
      "UNAVAILABLE",
      "Neither this server nor the remote has the branch's commits, so there is no diff to show.",
    );
  return remote.diff(branch.forkPoint, branch.head);
}

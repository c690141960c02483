import { type InRepository, isOpen, keysOf, liveRunsOf } from "../board/index.ts";
import { type Branch, type CodeRepository, type Draft, idsOf, refuse, type Task } from "../kernel/index.ts";
import { versionsOf } from "./branch-versions.ts";
import { forgetChecks } from "./checks/settle-checks.ts";
import { withdrawMergeRequest } from "./merge-request.ts";

/** A task changes its repository only while it has nothing to leave behind there. */
export async function leaveRepository(draft: Draft, task: Task): Promise<void> {
  const branch = await draft.row("Branch", task.id);
  if (!branch) return;
  const instead = "File a task or a sub-task for the other repository.";
  if (task.unmerged || task.strayWork || branch.mergedHead)
    refuse("CONFLICT", `This task has work in its present repository. ${instead}`);
  if (
    (await draft.find("Branch", { projectId: task.projectId, base: branch.name, deleted: false })).length > 0
  )
    refuse("CONFLICT", `Other tasks have branches that start from ${branch.name}. ${instead}`);
  if ((await liveRunsOf(draft, task)).some(({ status }) => status === "RUNNING"))
    refuse("CONFLICT", `A run is at work in this task's present repository. ${instead}`);
  forgetBranch(draft, branch);
  for (const version of await versionsOf(draft.core, [task.id])) draft.delete("BranchVersion", version);
}

/** Pull request numbers and commits mean nothing in another repository. A branch that it also has is found again by name. */
export async function forgetBranches(draft: Draft, repository: CodeRepository): Promise<void> {
  const within = placeIn(repository);
  for (const task of await draft.findStored("Task", {
    ...within,
    OR: [{ unmerged: true }, { strayWork: { not: null } }],
  })) {
    await withdrawMergeRequest(draft, task);
    draft.emit("CHANGED", draft.update("Task", task, { unmerged: false, strayWork: null }));
    await forgetChecks(draft, task);
  }
  const branches = await draft.find("Branch", within);
  for (const branch of branches) forgetBranch(draft, branch);
  for (const version of await versionsOf(draft.core, idsOf(branches))) draft.delete("BranchVersion", version);
}

/** Open tasks would go on in the main repository without a word, so they keep theirs from being removed. */
export async function releaseTasks(draft: Draft, repository: CodeRepository): Promise<void> {
  const tasks = await draft.findStored("Task", placeIn(repository));
  const open = tasks.filter(isOpen);
  if (open.length > 0)
    refuse(
      "CONFLICT",
      `Open tasks are in ${repository.name}: ${keysOf(draft.directory, open)}. Close them, or give them another repository.`,
    );
  for (const task of tasks) draft.update("Task", task, { repositoryId: null });
}

function forgetBranch(draft: Draft, branch: Branch): void {
  for (const table of ["Branch", "BranchChecks", "ForgeReviews"] as const) draft.delete(table, branch);
}

function placeIn({ id, projectId }: CodeRepository): InRepository {
  return { projectId, repositoryId: id === projectId ? null : id };
}

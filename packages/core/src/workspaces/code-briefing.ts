import { isOpen, repositoryIdOf, sectionsFor } from "../board/index.ts";
import type { Branch, CodeRepository, Core, Directory, Run, Task } from "../kernel/index.ts";
import { branchName, branchOf } from "./branch.ts";
import { checksOf, defaultMergeRules } from "./checks/check-state.ts";
import { gatheringTask } from "./gathering-task.ts";
import { repositoriesOf } from "./repository.ts";

/** Where a task's code is, for whoever has no checkout to tell them, or has a choice to make. */
export async function codeBriefing(
  core: Core,
  directory: Directory,
  run: Run,
  task: Task,
): Promise<string | null> {
  if (task.projectId === directory.hq.id || run.agentId === directory.coach.id) return null;
  const all = await repositoriesOf(core, [task.projectId]);
  const repository = all.find(({ id }) => id === repositoryIdOf(task));
  if (!repository) return null;
  const others = all.filter((each) => each !== repository).map(({ name }) => name);
  const lines = [
    others.length > 0 &&
      `This task is in the repository ${repository.name}. Work in another (${others.join(", ")}) needs a task with that \`repository\`.`,
    directory.actor(run.agentId).runtime === "EXTERNAL" &&
      !run.runnerId &&
      (await ownCheckout(core, directory, run, task, repository)),
    await standingOfChecks(core, run, task),
    task.onePullRequest &&
      task.assigneeId === run.agentId &&
      (task.unmerged && task.openSubtasks === 0
        ? "Its sub-tasks are merged into its branch. Call open_pull_request as you hand it in."
        : "Its sub-tasks merge into its branch, which ships as one pull request."),
  ].filter(Boolean);
  return lines.length > 0 ? sectionsFor(core, run).section("code", lines.join("\n")) : null;
}

/** The thread has each failure, but no word of a pass. */
async function standingOfChecks(core: Core, run: Run, task: Task): Promise<string | false> {
  if (!task.unmerged || task.status !== "IN_REVIEW") return false;
  if (task.checks === "FAILED")
    return (
      task.assigneeId === run.agentId &&
      "A new commit runs the failed checks again. Leave the status as it is."
    );
  const row = !task.checks && (await core.db.byIds("BranchChecks", [task.id])).get(task.id);
  if (!row) return false;
  const rules = (await core.db.byIds("MergeRules", [row.repositoryId])).get(row.repositoryId);
  const checks = checksOf(row, task, rules ?? defaultMergeRules(row.repositoryId));
  const passed = checks.length > 0 && checks.every(({ state }) => state === "PASSED");
  return passed && `All checks pass on its head, ${row.head.slice(0, 7)}.`;
}

async function ownCheckout(
  core: Core,
  directory: Directory,
  run: Run,
  task: Task,
  { url, defaultBranch }: CodeRepository,
): Promise<string> {
  const stored = await branchOf(core, task.id);
  const branch = stored?.deleted ? undefined : stored;
  const name = branchName(directory, task);
  const above = branch ? null : await gatheringTask(core, task);
  const base = branch?.base ?? (above ? branchName(directory, above.task) : defaultBranch);
  // A gathering branch without commits is put on the remote only with the first pull request.
  const start = above && !hasCommits(above.branch) ? (above.branch?.base ?? defaultBranch) : base;
  const commits = task.assigneeId === run.agentId && isOpen(task);
  return [
    `The code is at ${url}, and Dugout makes no checkout for you. This task's branch is ${name}, which merges into ${base}.`,
    hasCommits(branch) ? `Its head is ${branch?.head}.` : commits && `Start it from ${start}.`,
    branch?.pullState &&
      `Its pull request is ${branch.pullState.toLowerCase()}${branch.pullUrl ? `: ${branch.pullUrl}` : "."}`,
    commits &&
      "Push it yourself, and call open_pull_request after each push so that Dugout sees the commits.",
    branch?.problem,
  ]
    .filter(Boolean)
    .join(" ");
}

function hasCommits(branch: Branch | undefined): boolean {
  return branch !== undefined && branch.ahead > 0 && !branch.unpushed;
}

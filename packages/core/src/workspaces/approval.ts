import { isOpen, postNotice, requireNoStrayWork, reviewerOf } from "../board/index.ts";
import {
  type Branch,
  type CallerDraft,
  type CodeRepository,
  type Draft,
  may,
  refuse,
  type Task,
  type TaskStatus,
  type Viewer,
} from "../kernel/index.ts";
import { BRANCH_PREFIX } from "./branch.ts";
import { approverOf } from "./merge-request.ts";

export function mayMerge(viewer: Viewer, repository: CodeRepository, branch: Branch): boolean {
  if (!may(viewer, "editTasks", repository.projectId)) return false;
  return (
    viewer.actor.kind === "PERSON" || !(whyPersonMerges(repository, branch) || lacksApproval(viewer, branch))
  );
}

/**
 * The gates on an agent's merge. It refuses, or returns why a person must merge instead, or null where the agent may.
 * Whatever a person has said that would keep the task from Done also keeps its code from being merged.
 */
export async function checkAgentsMerge(
  draft: CallerDraft,
  task: Task,
  repository: CodeRepository,
  branch: Branch,
): Promise<string | null> {
  const { viewer, directory } = draft;
  if (!isOpen(task)) refuse("CONFLICT", "This task is closed, so only a person merges its branch.");
  await draft.react("taskClosing", task);
  requireNoStrayWork(task);
  const objectors = (await draft.row("ForgeReviews", branch.id))?.changesRequestedBy ?? [];
  const why =
    objectors.length > 0
      ? `On the forge, changes requested by ${objectors.join(" and ")} are still open, so only a person merges.`
      : whyPersonMerges(repository, branch);
  if (why || !lacksApproval(viewer, branch)) return why;
  if (viewer.actor === reviewerOf(directory, task))
    return "The reviewer has worked on this branch, and nobody approves their own commits.";
  const next = task.status === "IN_REVIEW" ? "Leave the task in review" : "Move the task to IN_REVIEW";
  refuse(
    "REVIEW_REQUIRED",
    `Somebody else must approve ${branch.name} as it is now. ${next} and end your turn: its reviewer approves by merging.`,
  );
}

/** Whoever asks to merge commits that are not their own approves them. */
export function recordApproval(draft: CallerDraft, task: Task, branch: Branch): void {
  const { actor } = draft.viewer;
  if (branch.authorIds.includes(actor.id) || approverOf(branch) === actor.id) return;
  draft.update("Branch", branch, { approvedHead: branch.head, approvedById: actor.id });
  if (actor.kind === "AGENT")
    postNotice(draft, task, `@${actor.handle} approved ${branch.name} as of ${branch.head.slice(0, 7)}.`);
}

/** Work that is sent back is no longer approved. What a person sent back, only a person can merge unchanged. */
export async function withdrawApproval(draft: Draft, task: Task, before: TaskStatus): Promise<void> {
  const branch =
    before === "IN_REVIEW" && isOpen(task) && task.unmerged && (await draft.row("Branch", task.id));
  if (!branch) return;
  draft.update("Branch", branch, {
    approvedHead: null,
    ...(draft.actor?.kind === "PERSON" && { declinedHead: branch.head }),
  });
}

/** An agent merges into another task's branch. Any other needs a person, unless an admin allows agents. */
export function whyPersonMerges(repository: CodeRepository, branch: Branch): string | null {
  const intoTask = branch.base.startsWith(BRANCH_PREFIX) && branch.base !== repository.defaultBranch;
  if (!repository.agentsMayMerge && !intoTask) return `Only a person merges into ${branch.base}.`;
  return branch.declinedHead === branch.head
    ? "A person has turned down these very commits, so only a person merges them."
    : null;
}

function lacksApproval({ actor, directory }: Viewer, branch: Branch): boolean {
  const { requireReview } = directory.project(branch.projectId);
  return requireReview && branch.authorIds.includes(actor.id) && !approverOf(branch);
}

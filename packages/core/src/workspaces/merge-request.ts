import { addToInboxes, closeInboxItems, firstAbleOrAdmins, postNotice, taskKey } from "../board/index.ts";
import type { Branch, Draft, Task } from "../kernel/index.ts";

/** Who has approved the branch's present head. */
export function approverOf(branch: Branch): string | null {
  return branch.approvedHead === branch.head ? branch.approvedById : null;
}

/** The subject of the inbox item that asks for a merge, apart from the one that asks for a review. */
export function mergeSubject(task: Task): string {
  return `${task.id} merge`;
}

export function requestMerge(draft: Draft, task: Task, branch: Branch): void {
  if (task.awaitingMerge) return;
  draft.update("Task", task, { awaitingMerge: true });
  const entry = postNotice(draft, task, `${branch.name} waits for a person to merge it into ${branch.base}.`);
  const unreviewed = approverOf(branch) ? "" : " Nobody has reviewed it.";
  const text = `${taskKey(draft.directory, task)} is ready to merge.${unreviewed}`;
  addToInboxes(draft, firstAbleOrAdmins(draft, task.requesterId), {
    kind: "REVIEW",
    task,
    entry,
    text,
    subjectId: mergeSubject(task),
  });
}

/** A task whose status changes no longer waits only for its merge. */
export async function withdrawMergeRequest(draft: Draft, task: Task): Promise<void> {
  if (!task.awaitingMerge) return;
  draft.update("Task", task, { awaitingMerge: false });
  await closeInboxItems(draft, mergeSubject(task), ["REVIEW"]);
}

/** For when somebody who was asked to merge no longer can, or checks had interrupted the request. */
export async function passOnMergeRequest(draft: Draft, task: Task): Promise<void> {
  await withdrawMergeRequest(draft, task);
  requestMerge(draft, task, (await draft.row("Branch", task.id)) as Branch);
}

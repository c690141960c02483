import { closeInboxItems, postNotice } from "../../board/index.ts";
import { type Branch, type BranchChecks, type Draft, type Task, write } from "../../kernel/index.ts";
import type { BranchWork } from "../branch.ts";
import type { Check } from "../forge.ts";
import { mergeSubject } from "../merge-request.ts";
import type { CallerWork } from "../pull-requests.ts";
import { isQueued, QUEUE_CHECK } from "./check-state.ts";
import { changeChecks } from "./look-at-checks.ts";
import { settleChecks } from "./settle-checks.ts";

/** A merge queue counts as one more check, so that it is waited for, and fails, as any other does. */
export function recordQueued(
  { caller, task: { id, projectId } }: CallerWork,
  branch: Branch,
  also?: (draft: Draft) => unknown,
): Promise<void> {
  return write(caller, projectId, async (draft) => {
    const [task, row] = [await draft.task(id), await draft.row("BranchChecks", id)];
    if (row?.head !== branch.head || !task.unmerged) return;
    const queue: Check = { name: QUEUE_CHECK, state: "PENDING", url: branch.pullUrl, summary: null };
    const told = row.told.filter((name) => name !== QUEUE_CHECK);
    draft.update("BranchChecks", row, { queue, told, since: draft.now });
    await closeInboxItems(draft, mergeSubject(task), ["REVIEW"]);
    draft.update("Task", task, { awaitingMerge: true });
    postNotice(
      draft,
      task,
      `@${caller.viewer.actor.handle} put ${branch.name} in the merge queue of ${branch.base}.`,
    );
    await settleChecks(draft, task);
    await also?.(draft);
  });
}

/** A change of status or a hand-back takes back the merge, which the queue would otherwise go on to make. */
export function mustLeaveQueue(task: Task, row: BranchChecks): boolean {
  return isQueued(row) && (!task.awaitingMerge || task.handBackById !== null);
}

export async function leaveQueue(work: BranchWork, branch: Branch): Promise<void> {
  if (branch.pullNumber) await work.remote.forge?.queue?.leave(branch.pullNumber);
  await changeChecks(work, branch.head, (draft, task, row) => {
    if (!isQueued(row)) return;
    draft.update("BranchChecks", row, { queue: null, fault: null });
    draft.update("Task", task, { awaitingMerge: false });
    postNotice(draft, task, `${branch.name} was taken out of the merge queue.`);
  });
}

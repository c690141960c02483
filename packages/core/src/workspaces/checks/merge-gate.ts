import { closeInboxItems, postNotice } from "../../board/index.ts";
import {
  type Branch,
  type BranchChecks,
  type CallerDraft,
  type Draft,
  refuse,
  write,
} from "../../kernel/index.ts";
import type { Check } from "../forge.ts";
import { takeReviews } from "../forge-reviews/take-reviews.ts";
import { mergeSubject } from "../merge-request.ts";
import type { CallerWork } from "../pull-requests.ts";
import { checksOf, isQueued, namesOf, QUEUE_CHECK } from "./check-state.ts";
import { changeChecks, lookAtChecks, storedChecks } from "./look-at-checks.ts";
import { rulesFor, settleChecks } from "./settle-checks.ts";

/** A merge goes by what the forge says now, and not by the last sweep. */
export async function lookBeforeMerge(work: CallerWork, branch: Branch): Promise<void> {
  const { core, caller, remote } = work;
  const pull = branch.pullNumber && (await remote.forge?.read(branch.pullNumber));
  const spoke = pull ? await takeReviews(work, pull) : [];
  // An agent is told of them by the gate on unread comments.
  if (spoke.length > 0 && caller.viewer.actor.kind === "PERSON")
    refuse(
      "CONFLICT",
      `${spoke.join(" and ")} has just commented on the forge. Read it on the thread, then merge.`,
    );
  await changeChecks(work, branch.head, (draft, _, row) =>
    draft.update("BranchChecks", row, { mergeTried: true }),
  );
  if (!(await storedChecks(core, branch.id))?.overriddenById) await lookAtChecks(work, branch);
}

export async function requireChecksPassed(draft: CallerDraft, branch: Branch): Promise<void> {
  const task = await draft.task(branch.id);
  if (!task.checks) return;
  const row = (await draft.row("BranchChecks", branch.id)) as BranchChecks;
  if (isQueued(row)) refuse("CONFLICT", `${branch.name} is in the forge's merge queue already.`);
  const rules = await rulesFor(draft, row);
  const names = namesOf(checksOf(row, task, rules), task.checks);
  const state = task.checks === "FAILED" ? `fails ${names}` : `waits for ${names || "its checks to report"}`;
  const next =
    draft.viewer.actor.kind === "PERSON"
      ? "Merge once they have passed, or override them."
      : `${task.status === "IN_REVIEW" ? "Leave the task in review" : "Move the task to IN_REVIEW"} and end your turn: its reviewer is woken once the checks pass.`;
  refuse("CONFLICT", `${branch.name} ${state}. ${next}`, { checks: task.checks });
}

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

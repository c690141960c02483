import { type Branch, type BranchChecks, type CallerDraft, refuse } from "../../kernel/index.ts";
import { takeReviews } from "../forge-reviews/take-reviews.ts";
import type { CallerWork } from "../pull-requests.ts";
import { checksOf, isQueued, namesOf } from "./check-state.ts";
import { changeChecks, lookAtChecks, storedChecks } from "./look-at-checks.ts";
import { rulesFor } from "./settle-checks.ts";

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

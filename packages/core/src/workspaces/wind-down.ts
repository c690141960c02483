import { addToInboxes, OPEN, postNotice } from "../board/index.ts";
import {
  type Branch,
  type Core,
  type Draft,
  padded,
  Refusal,
  refuse,
  secondsAfter,
  type Task,
} from "../kernel/index.ts";
import { type BranchWork, changeBranch } from "./branch.ts";
import { fetchAndFollow } from "./follow-branch.ts";

export const LONGEST_CLEAR_UP_PAUSE = 1800;
const RETRY_SECONDS = [60, 300, LONGEST_CLEAR_UP_PAUSE];

/** Stored with the answer to a hand-back. The sweep then closes the pull request and deletes the branch. */
export async function windDownBranch(draft: Draft, task: Task): Promise<void> {
  const branch = await draft.row("Branch", task.id);
  if (!branch || branch.deleted) return;
  draft.update("Branch", branch, { woundDown: true, settled: false, failures: 0, retryAt: null });
  draft.signal("workspaces");
}

/** Closes the pull request and deletes the branch. Its commits stay in the mirror, and the thread names the last. */
export async function dropBranch(work: BranchWork, branch: Branch, why: string | null): Promise<Branch> {
  const { core, remote } = work;
  if (work.caller && (await isBaseOfOpenTask(core, branch)))
    refuse("CONFLICT", `Open tasks have branches that start from ${branch.name}. Close those tasks first.`);
  const open = branch.pullState === "OPEN";
  if (open && branch.pullNumber) await remote.forge?.close(branch.pullNumber);
  const tip = await remote.tip(branch.name);
  if (tip && !(await remote.push(branch.name, tip, null)))
    refuse(
      "UNAVAILABLE",
      `Somebody pushed to ${branch.name} while it was being deleted. Look at it, then try again.`,
    );
  const pullState = open ? "CLOSED" : branch.pullState;
  return changeBranch(work, { deleted: true, settled: true, problem: null, pullState }, (draft, task) => {
    if (!why || !(tip || open || branch.ahead > 0)) return;
    const done = `${open ? "The pull request is closed and the" : "The"} branch ${branch.name} is deleted`;
    postNotice(draft, task, `${why} ${done}. Its last commit was ${branch.head}.`);
  });
}

/** Clears up after a closed task. Unmerged commits are given up only where it was wound down. */
export async function settleBranch(work: BranchWork, stored: Branch, stopping: AbortSignal): Promise<void> {
  try {
    const branch = await fetchAndFollow(work, stored);
    if (branch.woundDown) await dropBranch(work, branch, "The task was wound down.");
    else if (branch.ahead === 0) await dropBranch(work, branch, null);
    else {
      const kept =
        branch.pullState === "OPEN" ? `${branch.name} and its pull request stay` : `${branch.name} stays`;
      await changeBranch(work, { settled: true }, (draft, task, before) => {
        if (!before.settled)
          postNotice(draft, task, `The task is closed with commits that are not merged, so ${kept}.`);
      });
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (!stopping.aborted) await retryLater(work, stored, error.message);
  }
}

async function retryLater(work: BranchWork, branch: Branch, cause: string): Promise<void> {
  const seconds = RETRY_SECONDS[branch.failures];
  const retryAt = secondsAfter(work.core.clock.now(), seconds ?? 0);
  const problem = `${branch.name} could not be cleared up. ${cause}`;
  await changeBranch(
    work,
    { problem, failures: branch.failures + 1, retryAt, settled: !seconds },
    (draft, task) => {
      if (seconds) return;
      const text = `Dugout has stopped trying to clear up ${branch.name}. Delete it from the task's page once the fault is mended.`;
      const entry = postNotice(draft, task, text);
      addToInboxes(draft, draft.directory.adminsOf(draft.project), { kind: "PROBLEM", task, entry, text });
    },
  );
}

async function isBaseOfOpenTask({ db }: Core, { projectId, name }: Branch): Promise<boolean> {
  const where = { projectId, base: name, settled: false, deleted: false };
  const ids = (await db.prisma.branch.findMany({ where, select: { id: true } })).map(({ id }) => id);
  return (await db.prisma.task.count({ where: { id: { in: padded(ids) }, ...OPEN } })) > 0;
}

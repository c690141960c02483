import { isOpen, liveRunsOf, noteProgress, postNotice, setStatus, wake } from "../board/index.ts";
import type { Branch, Draft, Task } from "../kernel/index.ts";
import { BRANCH_PREFIX, type BranchWork, branchOf, changeBranch, inTurn, measure } from "./branch.ts";
import type { Pull } from "./forge.ts";

/** Brings the record of a branch up to date with the fetched mirror and with its pull request, if that is given. */
export async function followBranch(work: BranchWork, branch: Branch, pull?: Pull): Promise<Branch> {
  const { remote } = work;
  if (pull?.state === "MERGED")
    return recordMerge(work, { ...branch, base: pull.base }, pull.head, "on the forge");
  const known = await remote.has(branch.head);
  const based = { ...branch, base: pull?.base ?? branch.base };
  const recorded = known && branch.ahead > 0 ? await measure(remote, based, branch.head) : null;
  if (recorded?.ahead === 0) return recordMerge(work, based, branch.head, "outside Dugout");

  const tip = await remote.tip(branch.name);
  const head = branch.unpushed || !tip ? branch.head : tip;
  // Another node holds a head that the remote has refused, and only it can measure that.
  const measurable = head === tip || known;
  const state =
    recorded?.head === head
      ? recorded
      : measurable
        ? await measure(remote, based, head)
        : { ahead: branch.ahead };
  const taken = pull && (branch.pullState === "OPEN" || state.ahead > 0);
  return changeBranch(work, { ...state, ...(taken ? pullFields(pull) : {}) }, (draft, task, before) => {
    if (before.pullState === "OPEN" && pull?.state === "CLOSED")
      postNotice(draft, task, `The pull request was closed on the forge without a merge: ${pull.url}`);
  });
}

/** Reads the forge before it fetches, so that the mirror has whatever the forge speaks of. */
export async function fetchAndFollow(work: BranchWork, branch: Branch): Promise<Branch> {
  const open = branch.pullState === "OPEN" && branch.pullNumber;
  const pull = open ? await work.remote.forge?.read(open) : undefined;
  await work.remote.fetch();
  return followBranch(work, branch, pull);
}

/**
 * Whoever notices a merge first finishes the task or wakes its assignee, and nobody after them. `also` joins the write
 * that records it, and returns whether the task must stay open.
 */
export async function recordMerge(
  work: BranchWork,
  branch: Branch,
  merged: string,
  how: string,
  also?: (draft: Draft, task: Task) => Promise<boolean>,
): Promise<Branch> {
  const { remote } = work;
  const newest = (branch.unpushed ? null : await remote.tip(branch.name)) ?? branch.head;
  const state = (await remote.has(newest))
    ? await measure(remote, { ...branch, mergedHead: merged }, newest)
    : {};
  const pullState = branch.pullState === "OPEN" ? "MERGED" : branch.pullState;
  const patch = { ...state, mergedHead: merged, pullState, problem: null, settled: false } as const;
  const recorded = await changeBranch(work, patch, async (draft, task, before) => {
    const isNews = before.mergedHead !== merged;
    if (isNews) {
      postNotice(draft, task, `${branch.name} was merged into ${branch.base} ${how}.`);
      noteProgress(draft);
    }
    const staysOpen = await also?.(draft, task);
    if (!isNews || !isOpen(task)) return;
    const offered = task.status === "IN_REVIEW" || before.awaitingMerge;
    if (offered && !staysOpen && (await nothingIsLeft(draft, task))) await setStatus(draft, task, "DONE");
    else await wake(draft, task, draft.directory.actor(task.assigneeId), "UNBLOCKED");
  });
  await followBase(work, recorded);
  return recorded;
}

/** A merge finishes no task that an agent could not finish, nor one on which somebody still has something to do. */
async function nothingIsLeft(draft: Draft, task: Task): Promise<boolean> {
  const { unmerged, strayWork, hold, handBackById, askerIds, openBlockers, openSubtasks, kind } = task;
  if (unmerged || strayWork || hold || handBackById || kind === "STANDING") return false;
  if (askerIds.length + openBlockers + openSubtasks > 0) return false;
  return (await liveRunsOf(draft, task)).every(
    (run) =>
      run.kind !== "WORK" ||
      run.id === draft.viewer?.run?.id ||
      run.reasons.every((reason) => reason === "READY_FOR_REVIEW"),
  );
}

/** A merge into another task's branch gives that task unmerged commits, which must keep it from Done at once. */
async function followBase({ core, remote }: BranchWork, { projectId, base }: Branch): Promise<void> {
  if (!base.startsWith(BRANCH_PREFIX)) return;
  const found = await core.db.prisma.branch.findFirst({
    where: { projectId, name: base, settled: false },
    select: { id: true },
  });
  const task = found && (await core.db.prisma.task.findUnique({ where: { id: found.id } }));
  if (!task) return;
  const work = { core, remote, task };
  await inTurn(work, async () => {
    const branch = await branchOf(core, task.id);
    if (branch && !branch.deleted) await followBranch(work, branch);
  });
}

export function pullFields(pull: Pull): Pick<Branch, "pullState" | "pullNumber" | "pullUrl"> {
  return { pullState: pull.state, pullNumber: pull.number, pullUrl: pull.url };
}

import { closeInboxItems, escalateReview, postNotice, restartReview, taskKey } from "../board/index.ts";
import {
  type Branch,
  type Caller,
  type Core,
  type Directory,
  type Draft,
  perNode,
  quoted,
  type Run,
  refuse,
  type Task,
  write,
} from "../kernel/index.ts";
import { recordVersion } from "./branch-versions.ts";
import { trackChecks } from "./checks/settle-checks.ts";
import { gatheringTask } from "./gathering-task.ts";
import type { Remote } from "./machine.ts";
import { mergeSubject } from "./merge-request.ts";
import { NamedLocks } from "./named-locks.ts";

export const BRANCH_PREFIX = "dugout/";

/** Work on one task's branch, by a caller or by the server itself. */
export interface BranchWork {
  core: Core;
  caller?: Caller;
  /** The run in whose checkout the commits were made. */
  run?: Pick<Run, "id" | "agentId">;
  remote: Remote;
  task: Task;
}

const turnsOf = perNode(() => new NamedLocks());

/** Runs this node's steps on one branch one at a time. Between nodes, the remote's own compare-and-swap decides. */
export async function inTurn<T>({ core, task }: BranchWork, step: () => Promise<T>): Promise<T> {
  const release = await turnsOf(core).take(task.id);
  try {
    return await step();
  } finally {
    release();
  }
}

export function branchName(directory: Directory, task: Task): string {
  return BRANCH_PREFIX + taskKey(directory, task).toLowerCase();
}

export async function branchOf(core: Core, taskId: string): Promise<Branch | undefined> {
  return (await core.db.byIds("Branch", [taskId])).get(taskId);
}

/** The task's branch, begun from that of the task which gathers it, or else from the default one if it has none. Fetch first. */
export async function beginBranch(work: BranchWork): Promise<Branch> {
  const { core, remote, task } = work;
  const stored = await branchOf(core, task.id);
  if (stored && !stored.deleted) {
    const revived = { settled: false, woundDown: false, failures: 0, retryAt: null };
    return stored.settled || stored.woundDown ? changeBranch(work, revived) : stored;
  }
  const base = (await parentBranch(work)) ?? remote.repository.defaultBranch;
  const start = await requireTip(remote, base);
  return write(work.caller ?? core, task.projectId, async (draft) => {
    const current = await draft.row("Branch", task.id);
    if (current && !current.deleted) return current;
    if ((await draft.task(task.id)).repositoryId !== task.repositoryId)
      refuse("CONFLICT", "The task's repository was changed meanwhile. Try again.");
    const branch: Branch = {
      id: task.id,
      projectId: task.projectId,
      repositoryId: task.repositoryId,
      name: branchName(draft.directory, task),
      base,
      head: start,
      forkPoint: start,
      mergedHead: null,
      ahead: 0,
      unpushed: false,
      pullState: null,
      pullNumber: null,
      pullUrl: null,
      problem: null,
      authorIds: [],
      approvedHead: null,
      approvedById: null,
      declinedHead: null,
      woundDown: false,
      deleted: false,
      settled: false,
      failures: 0,
      retryAt: null,
    };
    return current ? draft.update("Branch", current, branch) : draft.insert("Branch", branch);
  });
}

/** Stores what has been learned of a branch, and with it whether the task has unmerged commits. */
export async function changeBranch(
  { core, caller, remote, task: { id, projectId } }: Omit<BranchWork, "remote"> & { remote?: Remote },
  patch: Partial<Branch>,
  also?: (draft: Draft, task: Task, before: Branch & Pick<Task, "awaitingMerge">) => unknown,
): Promise<Branch> {
  const { branch, version } = await write(caller ?? core, projectId, async (draft) => {
    const branch = await draft.row("Branch", id);
    if (!branch) refuse("CONFLICT", "The project's repository was changed meanwhile. Try again.");
    const task = await draft.task(id);
    const before = { ...branch, awaitingMerge: task.awaitingMerge };
    draft.update("Branch", branch, patch);
    const unmerged = branch.ahead > 0 && !branch.deleted;
    const stillReady = unmerged && branch.pullState === "OPEN" && branch.head === before.head;
    if (task.awaitingMerge && !stillReady) await closeInboxItems(draft, mergeSubject(task), ["REVIEW"]);
    draft.update("Task", task, { unmerged, awaitingMerge: task.awaitingMerge && stillReady });
    if (!unmerged) draft.update("Branch", branch, { authorIds: [] });
    else if (!patch.authorIds && (branch.head !== before.head || branch.authorIds.length === 0))
      draft.update("Branch", branch, {
        authorIds: [...new Set([...branch.authorIds, ...(await assigneesOf(draft, task))])],
      });
    if (unmerged && branch.head !== before.head) await restartReview(draft, task);
    const givenUp =
      (before.pullState === "OPEN" && branch.pullState === "CLOSED") || (branch.deleted && !before.deleted);
    if (givenUp && draft.actor?.kind !== "AGENT") {
      draft.update("Branch", branch, { declinedHead: branch.head, approvedHead: null });
      await escalateReview(draft, task, `The work on ${branch.name} was closed without a merge.`);
    }
    if (patch.problem && patch.problem !== before.problem) postNotice(draft, task, patch.problem);
    await trackChecks(draft, task, branch, before, remote);
    await also?.(draft, task, before);
    if (!draft.effects.isEmpty && draft.outbox.events.length === 0) draft.emit("CHANGED", task);
    return { branch, version: await recordVersion(draft, branch, before) };
  });
  if (version) await remote?.keep(version.id, version.head);
  return branch;
}

/** Nothing says who pushed commits straight to the remote, so they count as the work of everyone who has had the task. */
async function assigneesOf(draft: Draft, task: Task): Promise<string[]> {
  const changes = await draft.find("Entry", { taskId: task.id, field: "ASSIGNEE" });
  const earlier = changes.flatMap(
    ({ before }) => draft.directory.agentIn(draft.project, before ?? "")?.id ?? [],
  );
  return [...earlier, task.assigneeId];
}

/** Counts the head's unmerged commits and finds where its diff starts. A merged branch keeps the diff that was merged. */
export async function measure(
  remote: Remote,
  branch: Branch,
  head: string,
): Promise<Pick<Branch, "base" | "head" | "ahead" | "forkPoint">> {
  const base = (await remote.tip(branch.base)) ? branch.base : remote.repository.defaultBranch;
  const baseTip = await requireTip(remote, base);
  const [ahead, forkPoint] = await Promise.all([
    remote.count(head, [baseTip, branch.mergedHead]),
    head === baseTip ? head : remote.mergeBase(baseTip, head),
  ]);
  if (ahead > 0) return { base, head, ahead, forkPoint: forkPoint ?? baseTip };
  return { base, head, ahead, forkPoint: branch.mergedHead ? branch.forkPoint : head };
}

export async function requireTip(remote: Remote, name: string): Promise<string> {
  const advice = "A global admin can name another in the project's settings.";
  return (
    (await remote.tip(name)) ??
    refuse("UNAVAILABLE", `The repository has no branch ${quoted(name)}. ${advice}`)
  );
}

/** A pull request needs its base on the remote, so a parent's branch without commits is put there now. */
async function parentBranch({ core, remote, task }: BranchWork): Promise<string | null> {
  const above = await gatheringTask(core, task);
  if (!above) return null;
  const parent = above.branch ?? (await beginBranch({ core, remote, task: above.task }));
  if (await remote.tip(parent.name)) return parent.name;
  const { defaultBranch } = remote.repository;
  const start =
    parent.ahead > 0
      ? parent.head
      : ((await remote.tip(parent.base)) ?? (await requireTip(remote, defaultBranch)));
  if (!(await remote.push(parent.name, null, start))) await remote.fetch();
  return parent.name;
}

import {
  addToInboxes,
  closeInboxItems,
  dropWakes,
  firstAbleOrAdmins,
  isInAnInbox,
  isOpen,
  liveRunsOf,
  postNotice,
  taskKey,
  waitingOn,
} from "../../board/index.ts";
import type { Branch, BranchChecks, Draft, MergeRules, Task, TaskEvent } from "../../kernel/index.ts";
import type { Remote } from "../machine.ts";
import { mergeSubject, passOnMergeRequest } from "../merge-request.ts";
import {
  ARRIVAL_MINUTES,
  awaitsArrival,
  checksOf,
  defaultMergeRules,
  hasWaited,
  holdsBack,
  namesOf,
  reportedOf,
} from "./check-state.ts";

/** How long the checks may be unreadable before a person is told. */
const FAULT_MINUTES = 3;

/** Call when a branch has changed. A new head starts its checks again. */
export async function trackChecks(
  draft: Draft,
  task: Task,
  branch: Branch,
  before: Branch,
  remote: Remote | undefined,
): Promise<void> {
  const row = await draft.row("BranchChecks", branch.id);
  const wait = { since: draft.now, asked: false, expectsAny: null };
  if (task.unmerged && remote && row?.head !== branch.head) {
    const fresh: BranchChecks = {
      id: branch.id,
      repositoryId: remote.repository.id,
      onForge: remote.forge !== null,
      head: branch.head,
      ...wait,
      // A branch from before checks were followed stays in review until the forge says otherwise.
      asked: !row && before.head === branch.head,
      reported: [],
      fault: null,
      awaited: row ? [...new Set([...row.awaited, ...reportedOf(row).map(({ name }) => name)])] : [],
      own: null,
      ownCommand: null,
      claimedUntil: null,
      mergeTried: false,
      queue: null,
      told: [],
      overriddenById: null,
    };
    if (row) draft.update("BranchChecks", row, fresh);
    else draft.insert("BranchChecks", fresh);
    if (row?.told.length) await dropWakes(draft, task, "CHECKS_FAILED", "The branch has a new head.");
    if (fresh.onForge) draft.signal("workspaces");
  } else if (row?.onForge && task.unmerged) {
    // Checks start only once the forge has the commits, and many only for a pull request.
    const opened = branch.pullState === "OPEN" && before.pullState !== "OPEN";
    if (opened || (before.unpushed && !branch.unpushed)) draft.update("BranchChecks", row, wait);
    if (branch.pullState !== "OPEN") draft.update("BranchChecks", row, { queue: null });
  }
  await settleChecks(draft, task);
}

/** Work that goes to review waits until the remote has been asked once more, since it may have news of either kind. */
export async function checkOnReview(draft: Draft, task: Task): Promise<void> {
  const row = task.unmerged && (await draft.row("BranchChecks", task.id));
  if (!row) return;
  if (task.status === "IN_REVIEW") draft.update("BranchChecks", row, { asked: false, since: draft.now });
  await settleChecks(draft, task);
}

/** After every write, a task whose checks have failed has a run or an inbox item. */
export async function keepChecksMoving(draft: Draft, events: TaskEvent[]): Promise<void> {
  for (const task of new Set(events.map(({ task }) => task)))
    if (task.checks === "FAILED") await settleChecks(draft, task);
}

/** Does all that follows from the checks of a task's branch, and from the time that they have taken. */
export async function settleChecks(draft: Draft, task: Task): Promise<void> {
  const row = task.unmerged && isOpen(task) && (await draft.row("BranchChecks", task.id));
  if (!row) return forgetChecks(draft, task);
  const rules = await rulesFor(draft, row);
  if (row.asked && awaitsArrival(row) && hasWaited(row, ARRIVAL_MINUTES, draft.now)) {
    const held = waitingOn(draft.directory, task) === "CHECKS";
    draft.update("BranchChecks", row, { awaited: [], expectsAny: false });
    if (held && reportedOf(row).length === 0)
      postNotice(
        draft,
        task,
        `No check has reported on ${row.head.slice(0, 7)} in ${ARRIVAL_MINUTES} minutes, so Dugout waits for none.`,
      );
  }
  await holdBack(draft, task, holdsBack(row, task, rules));
  if (task.checks) await askPersonIfStuck(draft, task, row, rules);
}

export async function rulesFor(draft: Draft, { repositoryId }: BranchChecks): Promise<MergeRules> {
  return (await draft.row("MergeRules", repositoryId)) ?? defaultMergeRules(repositoryId);
}

export function forgetChecks(draft: Draft, task: Task): Promise<void> {
  return holdBack(draft, task, null);
}

/** Whoever was asked to review or merge is no longer asked, and is asked again once the checks let go. */
async function holdBack(draft: Draft, task: Task, checks: Task["checks"]): Promise<void> {
  const before = task.checks;
  if (checks === before) return;
  draft.emit("CHANGED", draft.update("Task", task, { checks }));
  await closeInboxItems(draft, task.id, ["CHECKS"]);
  if (before === "FAILED") await dropWakes(draft, task, "CHECKS_FAILED", "No failed check is left to mend.");
  if (checks === "PENDING") draft.signal("workspaces");
  if (!checks && task.awaitingMerge) await passOnMergeRequest(draft, task);
  if (before) return;
  draft.update("Task", task, { reviewEscalated: false });
  for (const subject of [task.id, mergeSubject(task)]) await closeInboxItems(draft, subject, ["REVIEW"]);
  await dropWakes(draft, task, "READY_FOR_REVIEW", "The review waits for the branch's checks.");
}

async function askPersonIfStuck(
  draft: Draft,
  task: Task,
  row: BranchChecks,
  rules: MergeRules,
): Promise<void> {
  const text = waitingOn(draft.directory, task) === "CHECKS" && (await whyStuck(draft, task, row, rules));
  if (!text) return closeInboxItems(draft, task.id, ["CHECKS"]);
  if (await isInAnInbox(draft, task.id, ["CHECKS"])) return;
  addToInboxes(draft, firstAbleOrAdmins(draft, task.requesterId), { kind: "CHECKS", task, text });
}

async function whyStuck(
  draft: Draft,
  task: Task,
  row: BranchChecks,
  rules: MergeRules,
): Promise<string | null> {
  const key = taskKey(draft.directory, task);
  const checks = checksOf(row, task, rules);
  if (task.checks === "FAILED") {
    if ((await liveRunsOf(draft, task)).some((run) => run.kind === "WORK")) return null;
    const { handle } = draft.directory.actor(task.assigneeId);
    return `${key} still fails ${namesOf(checks, "FAILED")}, and @${handle} is not working on it. Say what to do, run the checks again, or override them.`;
  }
  const fault = row.fault ?? checks.find(({ own, state }) => own && state === "PENDING")?.summary;
  if (fault && hasWaited(row, FAULT_MINUTES, draft.now))
    return `Dugout cannot tell how the checks of ${key} stand. ${fault}`;
  if (!hasWaited(row, rules.checkMinutes, draft.now)) return null;
  return `${key} has waited ${rules.checkMinutes} minutes for ${namesOf(checks, "PENDING") || "its checks"}. See whether they are stuck, or override them.`;
}

import type { Actor, Draft, Entry, Task } from "../../kernel/index.ts";
import { closeInboxItems } from "../inbox/inbox-items.ts";
import { preloadForChange } from "../tasks/change-field.ts";
import { callReviewer, reviewerOf } from "../tasks/reviewer.ts";
import { openDescendants, taskKey } from "../tasks/task.ts";
import { waitingOn } from "../tasks/waiting-on.ts";
import { addEntry, postNotice } from "../threads/entries.ts";
import { pendingRun } from "../wakes/pending-run.ts";
import { dropRun } from "../wakes/settle-runs.ts";
import { wake, wakeToStart } from "../wakes/wake.ts";
import { watchHandBack } from "./unanswered.ts";

export const NO_HAND_BACK = {
  handBackById: null,
  handBackReason: null,
  handBackFromId: null,
  handBackUnanswered: false,
} as const;

/** Opens a hand-back on the task and its open sub-tasks. Returns those on which it did. */
export async function openHandBack(draft: Draft, task: Task, by: Actor, reason: string): Promise<Task[]> {
  const notice = addEntry(draft, task, {
    kind: "NOTICE",
    body: `@${by.handle} asks for this task to be wound down: ${reason}`,
  });
  await mark(draft, task, notice, { handBackById: by.id, handBackReason: reason });
  await callAssignee(draft, task);

  const subtasks = (await openDescendants(draft, task)).filter((each) => yieldsTo(draft, each, task));
  await preloadForChange(draft, subtasks);
  for (const subtask of subtasks) await cover(draft, subtask, task);
  return [task, ...subtasks];
}

/** Call for a task that is new, moved or reopened: it may have come under one that is handed back. */
export async function inheritHandBack(draft: Draft, task: Task): Promise<void> {
  const parent = task.parentId ? await draft.task(task.parentId) : null;
  if (!parent?.handBackById) return;
  for (const each of [task, ...(await openDescendants(draft, task))])
    if (yieldsTo(draft, each, parent)) await cover(draft, each, parent);
}

/** Wakes the assignee to answer, if a hand-back is open. */
export async function callAssignee(draft: Draft, task: Task, by: Actor | null = draft.actor): Promise<void> {
  if (task.handBackById) await wake(draft, task, draft.directory.actor(task.assigneeId), "HAND_BACK", { by });
  if (task.takenById) watchHandBack(draft, task);
}

/** For a task that is closing. */
export async function endHandBack(draft: Draft, task: Task): Promise<void> {
  if (!task.handBackById) return;
  if (task.handBackUnanswered) await closeInboxItems(draft, task.id, ["HAND_BACK"]);
  draft.update("Task", task, NO_HAND_BACK);
  if (task.parentId) watchHandBack(draft, await draft.task(task.parentId));
}

/** Ends a hand-back with the task still open, and lets the work go on there and on the sub-tasks that it covered. */
export async function liftHandBack(draft: Draft, task: Task, why: string): Promise<void> {
  const { handBackFromId } = task;
  const covered = handBackFromId
    ? (await openDescendants(draft, task)).filter((each) => each.handBackFromId === handBackFromId)
    : await draft.find("Task", { handBackFromId: task.id });
  await preloadForChange(draft, covered);
  for (const each of [task, ...covered]) {
    await endHandBack(draft, each);
    noteNews(draft, each, postNotice(draft, each, each === task ? why : `${why} This task goes on too.`));
    await resume(draft, each);
  }
}

/** A person's own hand-back of a sub-task stays as they gave it, and so does an agent's unless a person's comes. */
function yieldsTo({ directory }: Draft, task: Task, above: Task): boolean {
  if (!task.handBackById || task.handBackFromId === above.id) return true;
  const isPerson = ({ handBackById }: Task): boolean =>
    directory.actor(handBackById as string).kind === "PERSON";
  return isPerson(above) && !isPerson(task);
}

async function cover(draft: Draft, task: Task, above: Task): Promise<void> {
  const { directory } = draft;
  const { handBackById, handBackReason } = above;
  const by = directory.actor(handBackById as string);
  const text = `@${by.handle} asks for ${taskKey(directory, above)} to be wound down, and this task with it: ${handBackReason}`;
  const handBackFromId = above.handBackFromId ?? above.id;
  await mark(draft, task, postNotice(draft, task, text), { handBackById, handBackReason, handBackFromId });
  // Nothing is under way in the backlog, and a run for each task there would be wasted.
  if (task.status !== "BACKLOG") await callAssignee(draft, task);
}

async function mark(draft: Draft, task: Task, notice: Entry, fields: Partial<Task>): Promise<void> {
  if (task.handBackUnanswered) await closeInboxItems(draft, task.id, ["HAND_BACK"]);
  draft.update("Task", task, { ...NO_HAND_BACK, ...fields });
  noteNews(draft, task, notice);
}

/** A run needs no news of what it did itself. */
function noteNews(draft: Draft, task: Task, { seq }: Entry): void {
  draft.update("Task", task, { handBackSeq: draft.viewer?.run?.taskId === task.id ? null : seq });
}

async function resume(draft: Draft, task: Task): Promise<void> {
  const pending = await pendingRun(draft, task, task.assigneeId, "WORK");
  const reasons = pending?.reasons.filter((reason) => reason !== "HAND_BACK") ?? [];
  if (pending && reasons.length === 0) dropRun(draft, task, pending, "The hand-back is over.");
  else if (pending) draft.update("Run", pending, { reasons });

  const wait = waitingOn(draft.directory, task);
  if (wait === "REVIEWER" && reviewerOf(draft.directory, task)?.kind === "AGENT")
    await callReviewer(draft, task);
  else if (wait === null || wait === "TAKEN" || wait === "CONSENT")
    await wakeToStart(draft, task, "ASSIGNED");
}

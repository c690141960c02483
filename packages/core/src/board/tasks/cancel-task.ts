import {
  type Actor,
  type CallerDraft,
  type Directory,
  type Draft,
  idsOf,
  may,
  refuse,
  type Task,
  type Viewer,
} from "../../kernel/index.ts";
import { endHandBack } from "../hand-backs/open-hand-back.ts";
import { requireNotTakenAtAll } from "../taking/gates.ts";
import { liveRunsOf } from "../wakes/live-runs.ts";
import type { LiveRun } from "../wakes/run-state.ts";
import { blockedTasks } from "./blockers.ts";
import { preloadForChange } from "./change-field.ts";
import { requireAnswered, requireClosedSubtasks, requireNotStanding } from "./closing-gates.ts";
import { setStatus } from "./set-status.ts";
import { openDescendants } from "./task.ts";

export async function cancelTask(draft: CallerDraft, task: Task): Promise<void> {
  const { viewer } = draft;
  if (!may(viewer, "cancelOutright", task.projectId)) {
    requireNotStanding(draft, task);
    requireRightToCancel(viewer, task);
    await requireClosedSubtasks(draft, task, { roundsAside: task.kind === "STANDING" });
    requireAnswered(draft, task);
    if (needsHandBack(viewer, task, await liveRunsOf(draft, task))) {
      refuse(
        "HAND_BACK_REQUIRED",
        "Work on this task is under way. Request its cancellation, so that its assignee can wind it down.",
      );
    }
  }
  // Cancelling is what a hand-back asks for.
  await endHandBack(draft, task);
  await draft.react("taskClosing", task);
  await cancelWithSubtasks(draft, task);
}

/** Cancels a task together with its open sub-tasks. */
export async function cancelWithSubtasks(draft: Draft, task: Task): Promise<void> {
  const tasks = [task, ...(await openDescendants(draft, task))];
  for (const each of tasks) requireNotTakenAtAll(draft, each);
  await preloadForChange(draft, tasks);
  await draft.preload(blockedTasks, idsOf(tasks));
  for (const each of tasks) await setStatus(draft, each, "CANCELLED");
  await draft.react("tasksCancelled", tasks);
}

export type CancellableTask = Pick<
  Task,
  "projectId" | "kind" | "status" | "assigneeId" | "creatorId" | "handBackUnanswered" | "takenById"
>;

export function hasRightToCancel(viewer: Viewer, task: CancellableTask): boolean {
  const { actor, directory } = viewer;
  if (!may(viewer, "editTasks", task.projectId)) return false;
  if (actor.kind === "PERSON" || actor.id === task.creatorId || may(viewer, "cancelOutright", task.projectId))
    return true;
  return managersAbove(directory, directory.actor(task.assigneeId)).includes(actor);
}

export function requireRightToCancel(viewer: Viewer, task: Task): void {
  if (hasRightToCancel(viewer, task)) return;
  refuse(
    "FORBIDDEN",
    "Only a member, the task's creator or a manager above its assignee may cancel it. Ask one in a comment.",
  );
}

export function needsHandBack(viewer: Viewer, task: CancellableTask, liveRuns: LiveRun[]): boolean {
  const { actor, directory } = viewer;
  if (may(viewer, "cancelOutright", task.projectId)) return false;
  if (
    actor.kind === "PERSON" &&
    (task.kind === "STANDING" ||
      task.handBackUnanswered ||
      task.takenById ||
      !directory.isConnected(directory.actor(task.assigneeId)))
  ) {
    return false;
  }
  const running = liveRuns.some((run) => run.status === "RUNNING" && run.kind === "WORK");
  return running || task.status === "IN_PROGRESS" || task.status === "IN_REVIEW";
}

function managersAbove(directory: Directory, agent: Actor): Actor[] {
  const manager = directory.managerOf(agent);
  return manager ? [manager, ...managersAbove(directory, manager)] : [];
}

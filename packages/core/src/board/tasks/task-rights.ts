import { may, type Task, type Viewer } from "../../kernel/index.ts";
import type { LiveRun } from "../wakes/run-state.ts";
import { type CancellableTask, hasRightToCancel, needsHandBack } from "./cancel-task.ts";
import { isOpen } from "./task.ts";

// What a client may offer. These follow from roles and the task's own state; a gate can still refuse.

export function mayReopen(viewer: Viewer, task: Pick<Task, "projectId" | "status">): boolean {
  return !isOpen(task) && may(viewer, "steer", task.projectId);
}

export function mayRequestCancellation(viewer: Viewer, task: CancellableTask): boolean {
  const standsForAgents = task.kind === "STANDING" && viewer.actor.kind === "AGENT";
  return isOpen(task) && !standsForAgents && hasRightToCancel(viewer, task);
}

/** Whoever asked for it may, and so may an admin. Any member may overrule an agent. */
export function mayWithdrawCancellation(
  viewer: Viewer,
  task: Pick<Task, "projectId" | "handBackById">,
): boolean {
  const by = viewer.directory.actors.get(task.handBackById ?? "");
  if (!by) return false;
  const action = by.id === viewer.actor.id ? "editTasks" : by.kind === "AGENT" ? "steer" : "administer";
  return may(viewer, action, task.projectId);
}

export async function mayCancel(
  viewer: Viewer,
  task: CancellableTask,
  liveRuns: () => Promise<LiveRun[]>,
): Promise<boolean> {
  if (isOpen(task) && may(viewer, "cancelOutright", task.projectId)) return true;
  return mayRequestCancellation(viewer, task) && !needsHandBack(viewer, task, await liveRuns());
}

export function mayReleaseHold(viewer: Viewer, task: Pick<Task, "projectId" | "hold">): boolean {
  return (
    task.hold !== null && may(viewer, task.hold === "RETROSPECTIVE" ? "administer" : "steer", task.projectId)
  );
}

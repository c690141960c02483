import { useRef } from "react";
import type { Refusal } from "../api/refusal.ts";
import { isClosed } from "./status.tsx";
import type { TaskRow } from "./task-row.ts";

/** For the refusals whose cause shows on the task, whether it is still there. */
const causes: Partial<Record<NonNullable<Refusal["code"]>, (task: TaskRow) => boolean>> = {
  OPEN_SUBTASKS: (task) => task.openSubtaskCount > 0,
  ASSIGNEE_LOCKED: (task) => task.runState.assigneeLock !== null,
  HAND_BACK_REQUIRED: (task) => !isClosed(task.status) && task.waitingOn !== "HAND_BACK",
  STANDING_TASK: (task) => task.cadence !== null,
  CONFLICT: (task) => task.waitingOn === "BLOCKER",
};

/**
 * The refusal, for as long as it is true. Over a slow link it can arrive before its cause shows, so the cause must
 * have been seen and then be gone. One whose cause is elsewhere lasts until the task is next changed.
 */
export function useStandingRefusal(
  refusal: Refusal | undefined,
  task: TaskRow | undefined,
): Refusal | undefined {
  const watched = useRef<{ refusal: Refusal; version: number; seen: boolean; over: boolean }>(undefined);
  if (!refusal || !task) return refusal;
  // An edit that was overtaken names the version that overtook it.
  const version = Math.max(task.version, Number(refusal.details?.version ?? 0));
  if (watched.current?.refusal !== refusal) watched.current = { refusal, version, seen: false, over: false };
  const state = watched.current;
  const holds = Boolean(refusal.code && !refusal.details?.changed && causes[refusal.code]?.(task));
  state.over ||= !holds && (state.seen || task.version > state.version);
  state.seen ||= holds;
  return state.over ? undefined : refusal;
}

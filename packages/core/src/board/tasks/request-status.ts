import { type CallerDraft, permit, refuse, type Task, type TaskStatus } from "../../kernel/index.ts";
import { requireNotTaken } from "../taking/gates.ts";
import { requireUnblocked } from "./blockers.ts";
import { cancelTask } from "./cancel-task.ts";
import {
  requireAnswered,
  requireClosedSubtasks,
  requireMerged,
  requireNotStanding,
} from "./closing-gates.ts";
import { requireRoomUnder } from "./move-task.ts";
import { openRoundOf } from "./rounds.ts";
import { setStatus } from "./set-status.ts";
import { isOpen, taskKey } from "./task.ts";

/** Changes the status if the caller may, and the gates let them. */
export async function requestStatus(
  draft: CallerDraft,
  task: Task,
  status: TaskStatus,
  confirmed: { leaveUnmerged?: boolean | null | undefined } = {},
): Promise<void> {
  if (status === task.status) return;
  if (!isOpen(task)) await requireReopenable(draft, task, status);
  requireNotTaken(draft, task);
  if (status === "CANCELLED") return cancelTask(draft, task);
  if (status === "DONE") await requireFinishable(draft, task, Boolean(confirmed.leaveUnmerged));
  // A reviewer can always send work back. If it has been blocked meanwhile, it waits to be started again.
  if (status === "IN_PROGRESS" && task.status === "IN_REVIEW" && task.openBlockers > 0)
    return setStatus(draft, task, "TODO");
  if (status === "IN_PROGRESS" || status === "IN_REVIEW") await requireUnblocked(draft, task);
  await setStatus(draft, task, status);
}

async function requireFinishable(draft: CallerDraft, task: Task, leaveUnmerged: boolean): Promise<void> {
  requireNotStanding(draft, task);
  await requireClosedSubtasks(draft, task);
  requireAnswered(draft, task);
  if (draft.viewer.actor.kind === "AGENT") await requireUnblocked(draft, task);
  requireMerged(draft, task, leaveUnmerged);
  await draft.react("taskClosing", task);
}

async function requireReopenable(draft: CallerDraft, task: Task, status: TaskStatus): Promise<void> {
  permit(draft.viewer, "steer", draft.project);
  if (!isOpen({ status }))
    refuse("CONFLICT", `${taskKey(draft.directory, task)} is already closed. Reopen it first.`);
  if (!task.parentId) return;
  const parent = await draft.task(task.parentId);
  await requireRoomUnder(draft, parent, { levels: 1, open: true });
  const round = task.kind === "ROUND" && (await openRoundOf(draft, parent));
  if (round)
    refuse("CONFLICT", `Only one round is open at a time. Close ${taskKey(draft.directory, round)} first.`);
}

import { type CallerDraft, refuse, type Task } from "../../kernel/index.ts";
import { keysOf, openSubtasks } from "./task.ts";

export function requireNotStanding(draft: CallerDraft, task: Task): void {
  if (task.kind !== "STANDING" || draft.viewer.actor.kind === "PERSON") return;
  refuse("STANDING_TASK", "A standing task stays open. Close its round instead, or ask @admin to end it.");
}

export async function requireClosedSubtasks(
  draft: CallerDraft,
  task: Task,
  { roundsAside = false, advice = "Close or move them first." } = {},
): Promise<void> {
  const open = (await openSubtasks(draft, task)).filter(
    (subtask) => !(roundsAside && subtask.kind === "ROUND"),
  );
  if (open.length === 0) return;
  refuse("OPEN_SUBTASKS", `This task has open sub-tasks: ${keysOf(draft.directory, open)}. ${advice}`);
}

export function requireAnswered(draft: CallerDraft, task: Task): void {
  if (task.askerIds.length === 0 || draft.viewer.actor.kind === "PERSON") return;
  refuse(
    "AWAITING_ADMIN",
    "A question to @admin on this task is unanswered. Leave it open: the answer wakes whoever asked.",
  );
}

import { type CallerDraft, refuse, type Task } from "../../kernel/index.ts";
import { keysOf, openSubtasks, taskKey } from "./task.ts";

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

/** Done means that the code is delivered. Only a person can say otherwise, and must say so expressly. */
export function requireMerged(draft: CallerDraft, task: Task, leaveUnmerged: boolean): void {
  if (draft.viewer.actor.kind === "AGENT") {
    requireNoStrayWork(task);
    if (!task.unmerged) return;
    refuse(
      "UNMERGED",
      "This task's branch has commits that are not merged. Its reviewer merges the pull request first: where that takes a person, trying asks one.",
    );
  }
  const left = [
    task.unmerged && "Its branch has commits that are not merged. Approving it merges them.",
    task.strayWork && `Its checkout holds ${task.strayWork}, which no merge delivers.`,
  ].filter(Boolean);
  if (left.length === 0 || leaveUnmerged) return;
  const message = `Finishing ${taskKey(draft.directory, task)} now would leave work behind. ${left.join(" ")}`;
  refuse("UNMERGED", message, { confirmWith: "leaveUnmerged" });
}

export function requireNoStrayWork({ strayWork }: Task): void {
  if (!strayWork) return;
  refuse(
    "UNMERGED",
    `The task's checkout holds ${strayWork}. Only commits on the task's own branch are delivered. Whoever made that work must commit or merge it there, or discard it if it is not wanted.`,
  );
}

import { type Draft, refuse, type Task } from "../../kernel/index.ts";
import { reviewerOf } from "../tasks/reviewer.ts";
import { taskKey } from "../tasks/task.ts";

/** An agent leaves a taken task to its person, except as the reviewer of what they sent for review. */
export function requireNotTaken(draft: Draft, task: Task): void {
  if (task.status !== "IN_REVIEW" || draft.actor?.id !== reviewerOf(draft.directory, task)?.id)
    requireNotTakenAtAll(draft, task);
}

export function requireNotTakenAtAll({ actor, directory }: Draft, task: Task): void {
  if (!task.takenById || actor?.kind !== "AGENT") return;
  const { handle } = directory.actor(task.takenById);
  refuse(
    "CONFLICT",
    `@${handle} has taken ${taskKey(directory, task)}, so that is theirs to decide. Tell them in a comment.`,
  );
}

import type { Draft, Task } from "../../kernel/index.ts";
import { closeInboxItems } from "../inbox/inbox-items.ts";

// A task rests once its assignee has found nothing to do there. The heartbeat then wakes nobody for it.

/** Call when anything happens on the task. */
export function endRest(draft: Draft, task: Task): void {
  if (!task.resting) return;
  draft.update("Task", task, { resting: false });
  draft.steps.beforeCommit(`rest ${task.id}`, () => closeInboxItems(draft, task.id, ["NOTHING_TO_DO"]));
}

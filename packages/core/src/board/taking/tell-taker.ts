import type { Draft, Task } from "../../kernel/index.ts";
import { addToInboxes, closeInboxItems } from "../inbox/inbox-items.ts";
import { isOpen, taskKey } from "../tasks/task.ts";
import type { WakeReason } from "../wakes/wake-reasons.ts";

/** What the taker reads in place of the assignee's wake. A hand-back has an item of its own. */
const news: Partial<Record<WakeReason, (key: string, who: string) => string>> = {
  ASSIGNED: (key) => `${key} is yours to do.`,
  UNBLOCKED: (key) => `${key} can go ahead now.`,
  SENT_BACK: (key, who) => `${who} sent ${key} back to you.`,
  COMMENT: (key, who) => `${who} commented on ${key}.`,
  CHECKS_FAILED: (key) => `A check of ${key} has failed.`,
  SUBTASKS_CLOSED: (key) => `The last sub-task of ${key} has closed.`,
};

/** Tells the person who has taken a task, unless it is their own doing. The newest item replaces any other. */
export async function tellTaker(draft: Draft, task: Task, reason: WakeReason): Promise<void> {
  const { directory, actor } = draft;
  const text = news[reason]?.(taskKey(directory, task), actor ? `@${actor.handle}` : "Dugout");
  if (!text || !isOpen(task) || actor?.id === task.takenById) return;
  await closeInboxItems(draft, task.id, ["TAKEN"]);
  addToInboxes(draft, [directory.actor(task.takenById as string)], { kind: "TAKEN", task, text });
}

import { addToInboxes, openInboxItems, reviewerOf, taskKey, waitingOn } from "../board/index.ts";
import type { Draft, Task } from "../kernel/index.ts";

/** The heartbeat wakes nobody for a task in review. If its last run has ended with no verdict, a person must hear of it. */
export async function reportUndecidedReview(draft: Draft, task: Task): Promise<void> {
  if ((await openInboxItems(draft, task.id, ["REVIEW"])).length > 0) return;
  const { directory, project } = draft;
  const reviewer = reviewerOf(directory, task);
  if (waitingOn(directory, task) !== "REVIEWER" || task.awaitingMerge || reviewer?.kind !== "AGENT") return;
  const requester = directory.actors.get(task.requesterId ?? "");
  const role = requester && directory.roleOf(requester, project.id);
  const people = requester && role && role !== "VIEWER" ? [requester] : directory.adminsOf(project);
  const text = `@${reviewer.handle} has left ${taskKey(directory, task)} in review. Finish it, send it back, or mention them.`;
  addToInboxes(draft, people, { kind: "REVIEW", task, text });
}

import { type Draft, idsOf, type Run, type Task, type TaskEvent } from "../../kernel/index.ts";
import { addToInboxes, closeInboxItems, firstAbleOrAdmins, isInAnInbox } from "../inbox/inbox-items.ts";
import { isLive, liveRuns, liveRunsOf } from "../wakes/live-runs.ts";
import { callReviewer, reviewerOf } from "./reviewer.ts";
import { taskKey } from "./task.ts";
import { waitingOn } from "./waiting-on.ts";

/**
 * After every write, a task that waits for its review has a run or an inbox item. Where it has neither, its reviewer
 * is called again, or a person is told if it is the reviewer who has just come to no verdict.
 */
export async function keepReviewsMoving(draft: Draft, events: TaskEvent[]): Promise<void> {
  const tasks = [...new Set(events.map(({ task }) => task))].filter((task) => awaitsReview(draft, task));
  if (tasks.length === 0) return;
  const ended = new Set(
    events.flatMap(({ run }) => (run?.kind === "WORK" && !isLive(run) ? `${run.taskId} ${run.agentId}` : [])),
  );
  await draft.preload(liveRuns, idsOf(tasks));
  for (const task of tasks) {
    if (!(await isStalled(draft, task))) continue;
    if (ended.has(`${task.id} ${reviewerOf(draft.directory, task)?.id}`)) await escalateReview(draft, task);
    else await callReviewer(draft, task);
  }
}

/** Hands a review to a person, if nothing else will move it. `what` has happened; by default, no verdict came. */
export async function escalateReview(draft: Draft, task: Task, what?: string): Promise<void> {
  if (!(await isStalled(draft, task))) return;
  const reviewer = reviewerOf(draft.directory, task);
  if (reviewer?.kind !== "AGENT") return callReviewer(draft, task);
  const happened = what ?? `@${reviewer.handle} has left ${taskKey(draft.directory, task)} in review.`;
  const text = `${happened} Finish it, send it back, or mention @${reviewer.handle}.`;
  draft.update("Task", task, { reviewEscalated: true });
  addToInboxes(draft, firstAbleOrAdmins(draft, task.requesterId), { kind: "REVIEW", task, text });
  draft.emit("CHANGED", task);
}

/** The work in review has changed, so a review that was handed to a person goes back to its agent. */
export async function restartReview(draft: Draft, task: Task): Promise<void> {
  if (task.status !== "IN_REVIEW" || !task.reviewEscalated) return;
  draft.update("Task", task, { reviewEscalated: false });
  await closeInboxItems(draft, task.id, ["REVIEW"]);
}

function awaitsReview({ directory }: Draft, task: Task): boolean {
  return task.status === "IN_REVIEW" && waitingOn(directory, task) === "REVIEWER";
}

async function isStalled(draft: Draft, task: Task): Promise<boolean> {
  if (!awaitsReview(draft, task)) return false;
  const reviewer = reviewerOf(draft.directory, task);
  // A disconnected reviewer is named in the task's own notice. Nothing says when any other absent agent will be back.
  const willRun = (run: Run): boolean =>
    run.status !== "WAITING" ||
    (!run.unclaimed &&
      (run.agentId === reviewer?.id || draft.directory.isConnected(draft.directory.actor(run.agentId))));
  if ((await liveRunsOf(draft, task)).some((run) => run.kind === "WORK" && willRun(run))) return false;
  return !(await isInAnInbox(draft, task.id, ["REVIEW"]));
}

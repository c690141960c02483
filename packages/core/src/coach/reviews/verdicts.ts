import { type Draft, newId, type Task, type TaskStatus, type VerdictKind } from "../../kernel/index.ts";
import { isReviewable } from "./request-review.ts";

/** Call right after a change of status is on the thread. A completion recorded here is owed one review. */
export async function recordVerdict(draft: Draft, task: Task, before: TaskStatus): Promise<void> {
  const kind = verdictOf(before, task.status);
  // Work that a person has taken is not the agent's to answer for.
  if (!kind || (task.takenById && kind !== "FINISHED")) return;
  draft.insert("Verdict", {
    id: newId(),
    projectId: task.projectId,
    taskId: task.id,
    agentId: workerOf(draft, task),
    kind,
    seq: draft.sequence.events,
    completion: task.completions + (kind === "FINISHED" ? 1 : 0),
    unreviewed: await isReviewable(draft, task),
    createdAt: draft.now,
  });
}

function verdictOf(before: TaskStatus, after: TaskStatus): VerdictKind | null {
  if (after === "DONE") return "FINISHED";
  if (before === "DONE") return "REOPENED";
  if (before === "CANCELLED") return "REVIVED";
  return before === "IN_REVIEW" && (after === "TODO" || after === "IN_PROGRESS") ? "SENT_BACK" : null;
}

/** One update can send work back and give it to somebody else, who is not the one judged. */
function workerOf(draft: Draft, task: Task): string {
  const [handOver] = draft.findAdded("Entry", { taskId: task.id, field: "ASSIGNEE" });
  return draft.directory.agentIn(draft.project, handOver?.before ?? "")?.id ?? task.assigneeId;
}

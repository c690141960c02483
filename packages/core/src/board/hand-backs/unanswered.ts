import type { Draft, Task } from "../../kernel/index.ts";
import { addToInboxes, firstAbleOrAdmins, isInAnInbox } from "../inbox/inbox-items.ts";
import { openSubtasks, taskKey } from "../tasks/task.ts";
import { postNotice } from "../threads/entries.ts";
import { liveRunsOf } from "../wakes/live-runs.ts";

/** Call where an answer to the task's hand-back may no longer be on its way. */
export function watchHandBack(draft: Draft, task: Task): void {
  if (task.handBackById)
    draft.steps.beforeCommit(`hand-back ${task.id}`, () => reportUnanswered(draft, task));
}

/** Tells a person of a hand-back that no run is going to answer. From then on a member may cancel the task. */
async function reportUnanswered(draft: Draft, task: Task): Promise<void> {
  if (!task.handBackById || (await isInAnInbox(draft, task.id, ["HAND_BACK"]))) return;
  const { directory } = draft;
  if (task.takenById) return tellTakerOfHandBack(draft, task);
  const assignee = directory.actor(task.assigneeId);
  const runs = (await liveRunsOf(draft, task)).filter((run) => run.agentId === assignee.id);
  const obstacle = task.hold
    ? "the task is on hold"
    : !directory.isConnected(assignee)
      ? `it ${directory.disconnection(assignee)}`
      : runs.some((run) => run.unclaimed) && "it claims no runs";
  if (runs.some((run) => run.status === "RUNNING" || !obstacle)) return;
  // Nobody is called for these. The task that covers them waits for them, and is reported.
  if (task.handBackFromId && task.status === "BACKLOG") return;
  if ((await openSubtasks(draft, task)).some((each) => each.handBackById && each.status !== "BACKLOG"))
    return;

  draft.update("Task", task, { handBackUnanswered: true });
  const text = `@${assignee.handle} has not answered the hand-back of ${taskKey(directory, task)}${obstacle ? `: ${obstacle}` : ""}. Cancel the task, ask again with Run now, or withdraw the hand-back.`;
  const entry = postNotice(draft, task, text);
  addToInboxes(draft, firstAbleOrAdmins(draft, task.handBackById, task.requesterId), {
    kind: "HAND_BACK",
    task,
    entry,
    text,
  });
}

/** No agent is called for a task that a person has taken. */
function tellTakerOfHandBack(draft: Draft, task: Task): void {
  const { directory } = draft;
  const { handle } = directory.actor(task.handBackById as string);
  const text = `@${handle} asks for ${taskKey(directory, task)} to be wound down. Cancel it, or have the hand-back withdrawn.`;
  draft.update("Task", task, { handBackUnanswered: true });
  addToInboxes(draft, firstAbleOrAdmins(draft, task.takenById), { kind: "HAND_BACK", task, text });
  draft.emit("CHANGED", task);
}

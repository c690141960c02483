import type { Draft, Task } from "../../kernel/index.ts";
import { blockedTasks } from "../tasks/blockers.ts";
import { narrowVouchers, noteHand } from "./vouchers.ts";

/** A task's title is in the briefings of its parent, its sub-tasks and the tasks that it blocks. */
export async function noteNewTitle(draft: Draft, task: Task): Promise<void> {
  const neighbours = [
    ...(task.parentId ? [await draft.task(task.parentId)] : []),
    ...(task.subtaskCount > 0 ? await draft.find("Task", { parentId: task.id }) : []),
    ...(await draft.lookUp(blockedTasks, task.id)),
  ];
  for (const neighbour of neighbours) noteHand(draft, neighbour);
}

/** Leaves only those who also vouch for everything under the task. */
export async function narrowToSubtasks(draft: Draft, task: Task): Promise<void> {
  if (task.subtaskCount === 0 || task.vouchedBy.length === 0) return;
  for (const subtask of await draft.find("Task", { parentId: task.id })) {
    await narrowToSubtasks(draft, subtask);
    narrowVouchers(draft, task, subtask.vouchedBy);
  }
}

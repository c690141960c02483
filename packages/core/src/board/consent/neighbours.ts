import type { Draft, Task } from "../../kernel/index.ts";
import { blockedTasks } from "../tasks/blockers.ts";
import { noteHand } from "./vouchers.ts";

/** A task's title is in the briefings of its parent, its sub-tasks and the tasks that it blocks. */
export async function noteNewTitle(draft: Draft, task: Task): Promise<void> {
  const neighbours = [
    ...(task.parentId ? [await draft.task(task.parentId)] : []),
    ...(task.subtaskCount > 0 ? await draft.find("Task", { parentId: task.id }) : []),
    ...(await draft.lookUp(blockedTasks, task.id)),
  ];
  for (const neighbour of neighbours) noteHand(draft, neighbour);
}

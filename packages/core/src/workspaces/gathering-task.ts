import { isOpen } from "../board/index.ts";
import type { Branch, Core, Task } from "../kernel/index.ts";

/**
 * The task into whose branch this one's merges: its parent, if that has a branch at work, or else the nearest task above it
 * that ships as one pull request. That one may have no branch yet. Null for a task that merges into the default branch.
 */
export async function gatheringTask(
  { db }: Core,
  task: Task,
): Promise<{ task: Task; branch: Branch | undefined } | null> {
  for (let id = task.parentId; id; ) {
    const [tasks, branches] = await Promise.all([db.byIds("Task", [id]), db.byIds("Branch", [id])]);
    const [above, stored] = [tasks.get(id) as Task, branches.get(id)];
    const branch = stored?.deleted ? undefined : stored;
    const atWork = id === task.parentId && branch && !(branch.mergedHead && branch.ahead === 0);
    // A standing task never ends, so its rounds would never ship.
    const gathers = above.onePullRequest && above.kind !== "STANDING" && isOpen(above);
    if (above.repositoryId === task.repositoryId && (atWork || gathers)) return { task: above, branch };
    id = above.parentId;
  }
  return null;
}

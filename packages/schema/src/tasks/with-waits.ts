import { isOutOfBudget, type LiveRun, liveRunsOfEach } from "@dugout/core/board";
import type { Directory, Task } from "@dugout/core/kernel";
import type { Context } from "../builder.ts";
import { batched } from "../loaders.ts";

export const loadLiveRuns = batched(({ core }, taskIds: readonly string[]) => liveRunsOfEach(core, taskIds));

/** Tells what a task waits on. That takes its runs only while the budget is spent, so most boards read none. */
export function withWaits<Row extends Pick<Task, "id" | "projectId">, Result>(
  tell: (directory: Directory, task: Row, runs?: LiveRun[]) => Result,
  task: Row,
  context: Context,
): Result | Promise<Result> {
  const { directory } = context.viewer;
  if (!isOutOfBudget(directory, task)) return tell(directory, task);
  return loadLiveRuns(context, task.id).then((runs) => tell(directory, task, runs));
}

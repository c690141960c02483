import type { Draft, Filter, Lookup, Run, Task } from "../../kernel/index.ts";

/** Waiting, queued or running. Unlike a condition on `status`, this lets Prisma's queries use the index of live runs. */
export const LIVE = { endedAt: null } satisfies Filter<"Run">;

export const liveRuns: Lookup<"Run"> = {
  table: "Run",
  column: "taskId",
  keys: "Task",
  where: LIVE,
  remembered: true,
};

export function isLive(run: Pick<Run, "endedAt">): boolean {
  return run.endedAt === null;
}

export function liveRunsOf(draft: Draft, task: Task): Promise<Run[]> {
  return draft.lookUp(liveRuns, task.id);
}

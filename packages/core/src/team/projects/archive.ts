import { LIVE, preloadForChange, settleRun } from "../../board/index.ts";
import { type Draft, refuse } from "../../kernel/index.ts";
import { endRun } from "../../runs/index.ts";

/** Call in the write that archives a project. Its runs end in the next, which sees it archived and so queues none. */
export function shutDown(draft: Draft): void {
  if (draft.project.id === draft.directory.hq.id)
    refuse("BAD_INPUT", "HQ is neither archived nor deleted: the CEO and the Coach live there.");
  draft.followUp(draft.project.id, "suspendRuns", {});
}

/** Every wake is kept, and is served if the project is brought back. */
export async function suspendRuns(draft: Draft): Promise<void> {
  if (!draft.project.archived) return;
  const runs = await draft.findStoredInParts("Run", { projectId: draft.project.id, ...LIVE });
  await preloadForChange(
    draft,
    await draft.rows(
      "Task",
      runs.flatMap((run) => run.taskId ?? []),
    ),
  );
  for (const run of runs) {
    if (run.status === "RUNNING")
      await endRun(draft, run, { status: "CANCELLED", note: "The project is archived.", keepWakes: true });
    else settleRun(draft, run.taskId ? await draft.task(run.taskId) : null, run);
  }
}

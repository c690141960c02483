import type { Draft, FollowUps } from "../../kernel/index.ts";

/** Call where a run changes a field other than the summary, or makes a task, a file or a commit. */
export function noteProgress(draft: Draft): void {
  const run = draft.viewer?.run;
  if (!run || run.progressed) return;
  const data = { runId: run.id };
  if (!draft.steps.isFirst("progress")) return;
  if (run.projectId === draft.project.id)
    draft.steps.beforeCommit("progress", () => recordProgress(draft, data));
  else draft.followUp(run.projectId, "recordProgress", data);
}

export async function recordProgress(draft: Draft, { runId }: FollowUps["recordProgress"]): Promise<void> {
  draft.update("Run", await draft.run(runId), { progressed: true });
}

import { type CallerDraft, refuse, type Task } from "../../kernel/index.ts";
import { settleRuns } from "../wakes/settle-runs.ts";
import { requireClosableBlockers } from "./blockers.ts";
import { nextRoundAfter, parseCadence } from "./cadence.ts";
import { changeField } from "./change-field.ts";
import { isOpen } from "./task.ts";

/** The fields that make a task a standing one from now on. */
export function standingFields(
  draft: CallerDraft,
  task: Pick<Task, "parentId" | "status" | "kind">,
  input: string,
): Pick<Task, "kind" | "cadence" | "cadenceSince" | "nextRoundAt"> {
  const cadence = parseCadence(input, draft.viewer.actor.kind === "AGENT", draft.now);
  if (task.parentId) refuse("STANDING_TASK", "Only a top-level task can carry a cadence. Promote it first.");
  if (!isOpen(task)) refuse("STANDING_TASK", "A standing task stays open. Give the cadence to an open task.");
  if (task.kind === "COHERENCE_REVIEW")
    refuse("STANDING_TASK", "A coherence review cannot recur. File a new task.");
  const schedule = { cadence, cadenceSince: draft.now };
  return {
    kind: "STANDING",
    ...schedule,
    nextRoundAt: nextRoundAfter(schedule, draft.project.timeZone, draft.now),
  };
}

export function setCadence(draft: CallerDraft, task: Task, input: string): void {
  if (input === task.cadence) return;
  const fields = standingFields(draft, task, input);
  if (fields.cadence === task.cadence) return;
  changeField(draft, task, "CADENCE", fields, { before: task.cadence, after: fields.cadence });
  requireClosableBlockers(draft, task);
  settleRuns(draft, task);
}

export function clearCadence(draft: CallerDraft, task: Task): void {
  if (task.cadence === null) return;
  if (draft.viewer.run && !draft.viewer.run.byPerson) {
    refuse("STANDING_TASK", "Only a person's word ends a standing task. Ask @admin whether it should stop.");
  }
  const fields = { kind: "WORK", cadence: null, cadenceSince: null, nextRoundAt: null } as const;
  changeField(draft, task, "CADENCE", fields, { before: task.cadence, after: null });
}

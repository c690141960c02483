// A task is code for the machine that works on it, so a runner takes only what its owner vouches for.
// `Task.vouchedBy` lists the people who stand behind all that is on a task. Whoever has a hand in it narrows the list
// to those who stand behind them too, and only a person's own wake or approval puts them on it.
import type { Directory, Draft, Entry, Run, Task } from "../../kernel/index.ts";
import { handStep, settleRuns } from "../wakes/settle-runs.ts";

const aimedAt = new WeakMap<Draft, Set<Task>>();

/** Who stands behind what a run does, given who stands behind its task. */
export function vouchersOfRun(directory: Directory, run: Run, ofTask: string[]): string[] {
  if (run.credentialId) return ofTask;
  // Whoever holds a run's token can say anything with it. Of an external program, nobody knows who that is.
  const ownerId = directory.runners.get(run.runnerId ?? "")?.ownerId;
  return ofTask.filter((id) => id === ownerId);
}

/** Who stands behind what this write's caller does. */
export async function vouchersOfCaller(draft: Draft): Promise<string[]> {
  const { viewer, directory, project, core } = draft;
  if (viewer?.actor.kind === "PERSON") return [viewer.actor.id];
  if (!viewer?.run) return [];
  const { taskId, projectId } = viewer.run;
  if (!taskId) return vouchersOfRun(directory, viewer.run, viewer.run.vouchedBy);
  const source =
    projectId === project.id
      ? await draft.row("Task", taskId)
      : await core.db.prisma.task.findUnique({ where: { id: taskId }, select: { vouchedBy: true } });
  return vouchersOfRun(directory, viewer.run, source?.vouchedBy ?? []);
}

/** The caller has put words on the task, or has changed what an agent will do there. */
export function noteHand(draft: Draft, task: Task): void {
  const { actor, run } = draft.viewer ?? {};
  if (task.vouchedBy.length === 0) return;
  if (actor?.kind === "PERSON") narrowVouchers(draft, task, [actor.id]);
  else if (run?.taskId === task.id)
    narrowVouchers(draft, task, vouchersOfRun(draft.directory, run, task.vouchedBy));
  else {
    draft.steps.beforeCommit(handStep(task), async () =>
      narrowVouchers(draft, task, await vouchersOfCaller(draft)),
    );
  }
}

export function noteEntry(draft: Draft, task: Task, entry: Entry): void {
  const { kind, field, after, authorId, source } = entry;
  // These carry no words, and start no work on the task.
  if (field === "PRIORITY" || field === "DUE_DATE") return;
  if (field === "STATUS" && (after === "DONE" || after === "CANCELLED")) return;
  if (source ? source !== "CHECK" : kind === "COMMENT" && !authorId) narrowVouchers(draft, task, []);
  else if (!authorId) return;
  else if (authorId === draft.actor?.id) noteHand(draft, task);
  else if (draft.directory.actor(authorId).kind === "PERSON") narrowVouchers(draft, task, [authorId]);
}

/** The caller named this task. What a write does to other tasks on the way is nobody's say about those. */
export function aimAt(draft: Draft, task: Task): void {
  aimedAt.set(draft, (aimedAt.get(draft) ?? new Set<Task>()).add(task));
}

/** A person who sets an agent to work on a task of their choosing takes it as it stands. */
export function noteSummons(draft: Draft, task: Task, personId: string): void {
  narrowVouchers(draft, task, [personId]);
  if (aimedAt.get(draft)?.has(task) && draft.actor?.id === personId) vouch(draft, task, personId);
}

export function vouch(draft: Draft, task: Task, personId: string): void {
  if (task.vouchedBy.includes(personId)) return;
  draft.update("Task", task, { vouchedBy: [...task.vouchedBy, personId] });
  if (ownsRunner(draft.directory, personId)) settleRuns(draft, task);
}

export function narrowVouchers(draft: Draft, task: Task, to: string[]): void {
  const lost = task.vouchedBy.filter((id) => !to.includes(id));
  if (lost.length === 0) return;
  draft.update("Task", task, { vouchedBy: task.vouchedBy.filter((id) => to.includes(id)) });
  if (!lost.some((id) => ownsRunner(draft.directory, id))) return;
  draft.steps.beforeCommit(`vouch ${task.id}`, () => draft.react("vouchLost", task));
  settleRuns(draft, task);
}

function ownsRunner({ rows }: Directory, personId: string): boolean {
  return rows.runners.some(({ ownerId }) => ownerId === personId);
}

import { type Draft, type Entry, idsOf, type Task, type TaskField } from "../../kernel/index.ts";
import { openItems } from "../inbox/inbox-items.ts";
import { addEntry } from "../threads/entries.ts";
import { excerpts } from "../threads/excerpts.ts";
import { liveRuns } from "../wakes/live-runs.ts";
import { noteProgress } from "../wakes/progress.ts";

/** The three texts, and the fields under which their edits are recorded. */
export const longTexts = { description: "DESCRIPTION", rules: "RULES", summary: "SUMMARY" } as const;

export const NO_LATER_WAKE = { wakeAt: null, wakeFor: null };

interface Shown {
  before: string | null;
  after: string | null;
  /** The whole earlier value, where `before` is an excerpt. */
  body?: string;
  /** Null where it is the server's doing, whoever's request brought it about. */
  authorId?: null;
}

/** Every change of a field goes through here: it is recorded on the thread, and moves `version` once for each write. */
export function changeField(
  draft: Draft,
  task: Task,
  field: TaskField,
  patch: Partial<Task>,
  shown: Shown,
): Entry {
  const fieldVersions = { others: task.version, ...versionsOf(task), [field]: task.version + 1 };
  draft.update("Task", task, { ...patch, fieldVersions });
  // An agent's request to be woken holds only while it has the task to work on.
  if (
    field === "ASSIGNEE" ||
    task.takenById ||
    (task.status !== "TODO" && task.status !== "IN_PROGRESS") ||
    task.kind === "STANDING"
  )
    draft.update("Task", task, NO_LATER_WAKE);
  touch(draft, task);
  if (field !== "SUMMARY" && shown.authorId !== null) noteProgress(draft);
  return addEntry(draft, task, { kind: "CHANGE", field, ...shown });
}

type Versioned = Pick<Task, "version" | "fieldVersions">;

/** The field has had its present value since this version at the latest. */
export function fieldVersion(task: Versioned, field: TaskField): number {
  const versions = versionsOf(task);
  return versions[field] ?? versions.others ?? task.version;
}

function versionsOf(task: Versioned): Partial<Record<TaskField | "others", number>> {
  return (task.fieldVersions ?? {}) as Record<string, number>;
}

export function touch(draft: Draft, task: Task): void {
  draft.steps.beforeCommit(`version ${task.id}`, () =>
    draft.update("Task", task, { version: task.version + 1, updatedAt: draft.now }),
  );
}

export function changeText(draft: Draft, task: Task, name: keyof typeof longTexts, value: string): void {
  const earlier = task[name];
  if (value === earlier) return;
  changeField(
    draft,
    task,
    longTexts[name],
    { [name]: value },
    { ...excerpts(earlier, value), body: earlier },
  );
}

/** Call before changing many tasks in one write. It reads at once what each change would look up. */
export async function preloadForChange(draft: Draft, tasks: Task[]): Promise<void> {
  await draft.preload(liveRuns, idsOf(tasks));
  const withItems = tasks.filter(
    (task) =>
      task.status === "IN_REVIEW" ||
      task.hold ||
      task.askerIds.length > 0 ||
      task.takenById ||
      task.reminders > 0,
  );
  await draft.preload(openItems, idsOf(withItems));
}

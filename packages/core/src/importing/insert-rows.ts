import {
  blankEntry,
  blankTask,
  firstRank,
  type Imported,
  labelKey,
  labelsIn,
  remindersReached,
} from "../board/index.ts";
import { type Draft, type Entry, newId, type Task, type TaskEventType } from "../kernel/index.ts";
import type { KeyedEntry } from "./batches.ts";
import type { Planned } from "./check-records.ts";
import type { ImportedTask } from "./records.ts";

const eventTypes = { COMMENT: "COMMENTED", CHANGE: "CHANGED", NOTICE: "NOTICE" } as const;

/** What is the same for all the tasks of a write. */
interface Shared {
  /** By `labelKey`. */
  labelIds: Map<string, string>;
  reached: (dueOn: string) => number;
}

export function sharedIn(draft: Draft): Shared {
  const labels = labelsIn(draft.directory, draft.project.id);
  const labelIds = new Map(labels.map(({ name, id }) => [labelKey(name), id]));
  return { labelIds, reached: remindersReached(draft) };
}

/** Returns its id. */
export function insertTask(
  draft: Draft,
  planned: Planned,
  task: ImportedTask,
  { labelIds, reached }: Shared,
): string {
  const { sequence, project, directory } = draft;
  sequence.tasks = Math.max(sequence.tasks + 1, planned.number ?? 0);
  const createdAt = pastTime(draft, task.createdAt ?? task.closedAt ?? task.updatedAt);
  const since = (time: string | null | undefined): Date =>
    new Date(Math.max(+createdAt, time ? +pastTime(draft, time) : 0));
  const imported: Imported = {
    source: task.source,
    url: task.url ?? null,
    author: task.author ?? null,
    assignee: task.assignee ?? null,
    status: task.statusName ?? null,
  };
  const fields = {
    id: newId(),
    projectId: project.id,
    number: sequence.tasks,
    rank: firstRank(sequence.tasks),
    title: task.title,
    description: task.description ?? "",
    status: task.status,
    priority: task.priority ?? "NORMAL",
    assigneeId: directory.captain(project).id,
    creatorId: null,
    labelIds: (task.labels ?? []).flatMap(({ name }) => labelIds.get(labelKey(name)) ?? []),
    dueOn: task.dueOn ?? null,
    // Otherwise every task that was overdue there would be an inbox item here.
    reminders: task.dueOn && planned.open ? reached(task.dueOn) : 0,
    completions: task.status === "DONE" ? 1 : 0,
    createdAt,
    updatedAt: since(task.updatedAt ?? task.closedAt),
    closedAt: planned.open ? null : since(task.closedAt ?? task.updatedAt),
    oldKey: task.key ?? null,
    imported,
    idempotencyKey: planned.key,
  } satisfies Partial<Task>;
  const { id } = draft.insert("Task", laid(blankTask(), fields, task.columns));
  recordEvent(draft, "CREATED", id, null);
  return id;
}

export function insertEntry(draft: Draft, taskId: string, entry: KeyedEntry, taskTime: number): void {
  const fields = {
    id: newId(),
    projectId: draft.project.id,
    taskId,
    seq: draft.sequence.events + 1,
    kind: "COMMENT",
    body: entry.body,
    source: "IMPORTED",
    importedAuthor: entry.author ?? null,
    createdAt: pastTime(draft, entry.createdAt ?? taskTime),
    idempotencyKey: entry.key,
  } satisfies Partial<Entry>;
  const { id, kind } = draft.insert("Entry", laid(blankEntry(), fields, entry.columns));
  recordEvent(draft, eventTypes[kind], taskId, id);
}

/**
 * Unlike `draft.emit`, this hands the event to no reaction, so no webhook or other feature takes it for something
 * that has just happened. Search and subscribers read it from the table, once `announceEvents` has told them.
 */
export function recordEvent(draft: Draft, type: TaskEventType, taskId: string, entryId: string | null): void {
  const [projectId, seq] = [draft.project.id, ++draft.sequence.events];
  draft.insert("Event", { projectId, seq, type, taskId, entryId, runId: null, taskNumber: null });
}

export function announceEvents(draft: Draft): void {
  draft.signal(`events:${draft.project.id}`, String(draft.sequence.events));
}

/** A time without a zone may seem to lie ahead, and would then stay on top of every list. */
function pastTime({ now }: Draft, time: string | number | null | undefined): Date {
  return time && new Date(time) < now ? new Date(time) : now;
}

/** Spreading so many columns into a new object would take several times as long. */
function laid<Blank extends object, Fields>(
  blank: Blank,
  fields: Fields,
  columns: object = {},
): Blank & Fields {
  const row = Object.assign(blank, fields);
  for (const [name, value] of Object.entries(columns))
    Object.assign(row, {
      [name]: /(At|Since)$/.test(name) && typeof value === "string" ? new Date(value) : value,
    });
  return row;
}

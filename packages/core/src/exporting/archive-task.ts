import {
  type AttachedFile,
  filesOf,
  forgeOriginOf,
  type Imported,
  importedOf,
  labelsOf,
  linesOf,
  taskKey,
} from "../board/index.ts";
import type { Directory, Entry, Task, TaskField } from "../kernel/index.ts";
import type { ArchivedEntry, ArchivedFile, ArchivedTask } from "./archive-format.ts";

/** The `source` of a task that came with an archive, and had been filed in Dugout itself. */
export const NATIVE = "Dugout";

/** What an archive said of a task and an import could not apply, kept in `Task.imported` for the next export. */
export type Arrived = Pick<
  ArchivedTask,
  "kind" | "status" | "assignee" | "reviewer" | "takenBy" | "pullRequest"
>;

export interface Surroundings {
  directory: Directory;
  /** By id, for its parent and its blockers. */
  numbers: Map<string, number>;
  pullRequest: string | null;
  /** From `lastingIds`, for the whole thread. */
  ids: Map<string, string>;
  archived(file: AttachedFile): ArchivedFile;
}

export function archiveTask(task: Task, thread: Entry[], around: Surroundings): ArchivedTask {
  const { directory, numbers, ids, archived } = around;
  const { kind, title, description, rules, summary, priority, dueOn, cadence, onePullRequest, rank } = task;
  const imported = importedOf(task);
  const arrived = arrivedOf(task);
  const changed = Object.keys(task.fieldVersions ?? {});
  const present = <Name extends keyof Arrived>(
    name: Name,
    field: TaskField,
    value: Arrived[Name],
  ): Arrived[Name] => (arrived && !changed.includes(field) ? arrived[name] : value);
  const handleOf = (id: string | null): string | null => id && directory.actor(id).handle;
  const numbered = (ids: (string | null)[]): string[] =>
    ids
      .flatMap((id) => numbers.get(id ?? "") ?? [])
      .sort((a, b) => a - b)
      .map((number) => taskKey(directory, { ...task, number }));
  return {
    id: lastingId(task),
    key: taskKey(directory, task),
    kind: present("kind", "CADENCE", kind),
    title,
    description,
    rules,
    summary,
    status: task.status === "BACKLOG" ? present("status", "STATUS", task.status) : task.status,
    priority,
    creator: creatorOf(directory, task),
    assignee: present("assignee", "ASSIGNEE", directory.actor(task.assigneeId).handle),
    reviewer: present("reviewer", "REVIEWER", handleOf(task.reviewerId)),
    takenBy: present("takenBy", "TAKER", handleOf(task.takenById)),
    parent: numbered([task.parentId])[0] ?? null,
    blockedBy: numbered(task.blockerIds),
    labels: labelsOf(directory, task).map(({ name }) => name),
    dueOn,
    cadence,
    onePullRequest,
    rank,
    pullRequest: around.pullRequest ?? arrived?.pullRequest ?? null,
    origin: imported && imported.source !== NATIVE ? originOf(task, imported) : null,
    createdAt: task.createdAt.toISOString(),
    updatedAt: task.updatedAt.toISOString(),
    closedAt: task.closedAt?.toISOString() ?? null,
    files: filesOf(task).map(archived),
    thread: thread.map(
      (entry): ArchivedEntry => ({
        id: lastingId(entry),
        kind: entry.kind,
        author: authorOf(directory, entry),
        createdAt: entry.createdAt.toISOString(),
        editedAt: entry.editedAt?.toISOString() ?? null,
        body: entry.body,
        replyTo: ids.get(entry.replyToId ?? "") ?? null,
        options: entry.options,
        change: entry.field && { field: entry.field, before: entry.before, after: entry.after },
        lines: linesOf(entry).map(({ path, line, removed, body, head, code }) => ({
          path,
          line,
          removed,
          body,
          head,
          code,
        })),
        files: filesOf(entry).map(archived),
      }),
    ),
  };
}

export function creatorOf(directory: Directory, task: Task): string | null {
  return task.creatorId ? nameOf(directory, task.creatorId) : (importedOf(task)?.author ?? null);
}

function arrivedOf(task: Task): Arrived | undefined {
  return (task.imported as { arrived?: Arrived } | null)?.arrived;
}

function originOf(
  { oldKey: key }: Task,
  { source, url, assignee, status }: Imported,
): ArchivedTask["origin"] {
  return { source, key, url, assignee, status };
}

export function lastingIds(thread: Pick<Entry, "id" | "idempotencyKey">[]): Map<string, string> {
  return new Map(thread.map((entry) => [entry.id, lastingId(entry)]));
}

/** The id under which it first came to any Dugout, so that no chain of exports and imports adds it twice. */
function lastingId({ id, idempotencyKey }: Pick<Task | Entry, "id" | "idempotencyKey">): string {
  return /^import (.*)$/s.exec(idempotencyKey ?? "")?.[1] ?? `dugout ${id}`;
}

function authorOf(directory: Directory, entry: Entry): string | null {
  if (entry.authorId) return nameOf(directory, entry.authorId);
  if (entry.source === "IMPORTED") return entry.importedAuthor;
  const origin = forgeOriginOf(entry);
  return origin ? `${origin.login} on the forge` : "Dugout";
}

function nameOf(directory: Directory, actorId: string): string {
  const { name, handle } = directory.actor(actorId);
  return `${name} (@${handle})`;
}

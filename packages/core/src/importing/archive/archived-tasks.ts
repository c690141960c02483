import { getHeapStatistics } from "node:v8";
import {
  deletedImports,
  type Imported,
  importKey,
  isOpen,
  nextRoundAfter,
  parseCadence,
} from "../../board/index.ts";
import {
  type ArchivedEntry,
  type ArchivedTask,
  type Arrived,
  archivedTask,
  NATIVE,
} from "../../exporting/index.ts";
import { type Core, newId, type Project, quoted, Refusal, type Task } from "../../kernel/index.ts";
import type { Columns, ImportedEntry, ImportedTask, ImportRecord, Link, UploadedFile } from "../records.ts";
import { checked, jsonOf, membersOf, refuseArchive } from "./archive-members.ts";
import type { ArchivedFiles } from "./archived-files.ts";
import type { Team } from "./archived-team.ts";

/** A task is held whole, and several times over, so a server with a small heap takes less. */
export const MAX_TASK_BYTES =
  Math.min(64, Math.floor(getHeapStatistics().heap_size_limit / 2 ** 24)) * 2 ** 20;
const NOT_HERE =
  "People and retired agents do not come with an archive. Their tasks are the Captain's, and name no reviewer or taker.";

interface Arrival {
  core: Core;
  project: Project;
  archive: UploadedFile;
  team: Team;
  files: ArchivedFiles;
}

export function isTaskFile(path: string): boolean {
  return /^tasks\/[^/.][^/]*\.json$/.test(path);
}

export async function* taskRecords(arrival: Arrival): AsyncGenerator<ImportRecord> {
  const { core, project, archive, team } = arrival;
  const wasEmpty = !(await core.db.prisma.task.findFirst({
    where: { projectId: project.id },
    select: { id: true },
  }));
  for await (const member of membersOf(archive)) {
    if (!isTaskFile(member.path)) continue;
    const task = checked(archive, member.path, archivedTask, await jsonOf(archive, member, MAX_TASK_BYTES));
    const fault = faultOf(task, core.clock.now());
    if (fault) refuseArchive(archive, `has a fault in ${quoted(member.path)}: ${fault}`);
    const needsIds =
      task.files.length > 0 || task.thread.some(({ replyTo, files }) => replyTo || files.length > 0);
    const stored = needsIds && !wasEmpty ? await storedEntries(core, project, task) : null;
    if (needsIds && !stored && (await deletedImports(core, project.id, [importKey(task.id)])).size > 0) {
      // It will be left out, so its files must not be stored.
      yield { task: recordOf(arrival, { ...task, files: [], thread: [] }, member.path, null) };
      continue;
    }
    const absent = [task.assignee, task.reviewer, task.takenBy].filter(
      (handle) => handle && !team.agentIds.has(handle),
    );
    if (absent.length > 0 && isOpen(task))
      yield { note: { what: NOT_HERE, where: `${task.key}: @${absent.join(", @")}` } };
    yield { task: recordOf(arrival, task, member.path, stored) };
  }
}

/** What the board would never have stored, and the shape alone does not catch. */
function faultOf({ kind, cadence, parent, thread }: ArchivedTask, now: Date): string | null {
  if (isRefused(() => cadence === null || parseCadence(cadence, false, now))) return "its `cadence` is none";
  if (cadence !== null && kind !== "STANDING") return "only a standing task has a `cadence`";
  if (kind === "STANDING" && (cadence === null || parent))
    return "a standing task has a `cadence` and no `parent`";
  if (new Set(thread.map(({ id }) => id)).size < thread.length)
    return "two entries of its thread have one `id`";
  return thread.some((entry) => (entry.kind === "CHANGE") !== (entry.change !== null))
    ? "exactly the entries of the kind CHANGE have a `change`"
    : null;
}

function isRefused(check: () => unknown): boolean {
  try {
    check();
    return false;
  } catch (error) {
    if (error instanceof Refusal) return true;
    throw error;
  }
}

/** The ids of the entries that an earlier import has brought, by their keys. Null where it has not brought the task. */
async function storedEntries(
  { db }: Core,
  project: Project,
  { id }: ArchivedTask,
): Promise<Map<string | null, string> | null> {
  const task = await db.prisma.task.findFirst({
    where: { idempotencyKey: importKey(id), projectId: project.id },
    select: { entries: { select: { id: true, idempotencyKey: true } } },
  });
  return task && new Map(task.entries.map((entry) => [entry.idempotencyKey, entry.id]));
}

function recordOf(
  arrival: Arrival,
  task: ArchivedTask,
  place: string,
  stored: Map<string | null, string> | null,
): ImportedTask {
  const { team, files } = arrival;
  const { id, key, title, description, priority, dueOn, createdAt, updatedAt, closedAt, origin } = task;
  const { kind, status, assignee, reviewer, takenBy, pullRequest, rules, summary, onePullRequest, rank } =
    task;
  const link = (name: string): Link => ({ id: `archived ${name}`, name });
  const imported: Imported & { arrived: Arrived } = {
    source: origin?.source ?? NATIVE,
    url: origin?.url ?? null,
    author: task.creator,
    assignee: origin ? origin.assignee : (takenBy ?? assignee),
    status: origin ? origin.status : statusName(task),
    arrived: { kind, status, assignee, reviewer, takenBy, pullRequest },
  };
  const ids = new Map(task.thread.map((entry) => [entry.id, stored?.get(importKey(entry.id)) ?? newId()]));
  const entryOf = (entry: ArchivedEntry): ImportedEntry => ({
    id: entry.id,
    body: entry.body,
    createdAt: entry.createdAt,
    columns: {
      id: ids.get(entry.id),
      kind: entry.kind,
      importedAuthor: entry.author,
      editedAt: entry.editedAt,
      replyToId: ids.get(entry.replyTo ?? "") ?? null,
      options: entry.options,
      lines: entry.lines.length > 0 ? entry.lines : null,
      attachments: stored?.has(importKey(entry.id)) ? null : files.attach(entry.files, `${id}\n${entry.id}`),
      ...entry.change,
    },
  });
  return {
    ...{ id, place, title, description, priority, dueOn, createdAt, updatedAt, closedAt },
    source: imported.source,
    key: origin ? origin.key : key,
    number: Number(key.slice(key.indexOf("-") + 1)),
    status: status === "DONE" || status === "CANCELLED" ? status : "BACKLOG",
    statusName: statusName(task),
    author: task.creator,
    labels: task.labels.map((name) => ({ name })),
    aliases: [link(key).id],
    parent: task.parent ? link(task.parent) : null,
    blockedBy: task.blockedBy.map(link),
    columns: {
      ...{ rules, summary, onePullRequest, rank, imported },
      ...kindOf(arrival, task),
      ...(team.agentIds.has(assignee) && assignee !== "coach" && { assigneeId: team.agentIds.get(assignee) }),
      reviewerId: (reviewer !== "coach" && team.agentIds.get(reviewer ?? "")) || null,
      attachments: stored ? null : files.attach(task.files, id),
    },
    entries: task.thread.map(entryOf),
  };
}

function kindOf({ core, project }: Arrival, task: ArchivedTask): Columns<Task> {
  const { kind, cadence, parent } = task;
  // An open coherence review would gather this project's later changes, and nobody is woken in the backlog.
  if ((kind === "COHERENCE_REVIEW" && isOpen(task)) || (kind === "ROUND" && !parent)) return { kind: "WORK" };
  if (cadence === null) return { kind };
  const now = core.clock.now();
  const schedule = { cadence: parseCadence(cadence, false, now), cadenceSince: now };
  const next = isOpen(task) ? nextRoundAfter(schedule, project.timeZone, now) : null;
  return { kind, ...schedule, cadenceSince: now.toISOString(), nextRoundAt: next?.toISOString() ?? null };
}

function statusName({ status }: ArchivedTask): string {
  return {
    BACKLOG: "Backlog",
    TODO: "To do",
    IN_PROGRESS: "In progress",
    IN_REVIEW: "In review",
    DONE: "Done",
    CANCELLED: "Cancelled",
  }[status];
}

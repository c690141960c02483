import { filesOf, narrowVouchers, renewPlans, takeUploads } from "../board/index.ts";
import { type CallerDraft, type Draft, idsOf, type ScratchFile } from "../kernel/index.ts";
import { batchesOf, type Piece } from "./batches.ts";
import { type Planned, storedTaskIds } from "./check-records.ts";
import { announceEvents, insertEntry, insertTask, sharedIn } from "./insert-rows.ts";
import type { Job } from "./job.ts";
import type { ImportedTask } from "./records.ts";
import type { ImportReport } from "./report.ts";
import { entriesWithKeys } from "./sql.ts";

/** The plans are renewed at so many new rows, and again each time they have grown so many times. */
const REPLAN = { first: 500, growth: 8 };
const SAMPLE_TASKS = 8;
const LISTED_STATUSES = 100;

/** A piece without what the project has already. */
interface News extends Piece {
  taskId: string | null;
}

/** Each write adds only what is missing, so an import that was cut off anywhere can be run again. */
export async function writeTasks(job: Job, tasks: Planned[], spool: ScratchFile): Promise<void> {
  const { report } = job;
  let [done, replanAt] = [0, REPLAN.first];
  let last: Planned | undefined;
  for (const batch of batchesOf(tasks, spool)) {
    await job.giveWay();
    const news = report.preview
      ? await newsIn(job, batch)
      : await job.write(async (draft) => {
          const written = await insertNews(draft, await newsIn(job, batch));
          await takeFiles(draft, written);
          return written;
        });
    for (const [index, piece] of batch.entries()) {
      const added = news[index] as News;
      piece.planned.taskId = added.taskId;
      count(report, piece, added);
      if (piece.planned !== last) done++;
      last = piece.planned;
    }
    if (!report.preview && report.added.tasks + report.added.comments >= replanAt) {
      replanAt *= REPLAN.growth;
      await renewPlans(job.caller.core);
    }
    job.tell("tasks", done, tasks.length);
  }
}

async function newsIn(job: Job, batch: Piece[]): Promise<News[]> {
  const ids = await storedTaskIds(
    job,
    batch.map(({ planned }) => planned),
  );
  const asked = batch.flatMap(({ planned, entries }) => {
    const taskId = ids.get(planned.key);
    return taskId ? entries.map((entry) => ({ taskId, entry })) : [];
  });
  const wanted = { taskIds: asked.map(({ taskId }) => taskId), keys: asked.map(({ entry }) => entry.key) };
  const found = asked.length > 0 ? await job.caller.core.db.query(entriesWithKeys(wanted)) : [];
  const stored = new Set(found.map(({ place }) => asked[place - 1]?.entry));
  return batch.map(({ planned, task, entries }) => ({
    planned,
    taskId: ids.get(planned.key) ?? null,
    // One that had an id, and has none now, has been deleted since the import began.
    task: ids.has(planned.key) || planned.taskId ? null : task,
    entries: entries.filter((entry) => !stored.has(entry)),
  }));
}

async function insertNews(draft: Draft, news: News[]): Promise<News[]> {
  const grown = await draft.rows(
    "Task",
    news.flatMap(({ taskId, entries }) => (taskId && entries.length > 0 ? taskId : [])),
  );
  // Nobody here stands behind the new words.
  for (const task of grown) narrowVouchers(draft, task, []);
  const shared = sharedIn(draft);
  const before = draft.sequence.events;
  const written = news.map((piece) => {
    const { planned, task, entries } = piece;
    const taskId = task ? insertTask(draft, planned, task, shared) : piece.taskId;
    // Somebody has deleted it since an earlier batch.
    if (!taskId) return { ...piece, entries: [] };
    for (const entry of entries) insertEntry(draft, taskId, entry, planned.time);
    return { ...piece, taskId };
  });
  if (draft.sequence.events > before) announceEvents(draft);
  return written;
}

/** An archive's files wait as uploads until the write that adds their task or comment. */
async function takeFiles(draft: CallerDraft, written: News[]): Promise<void> {
  const holders = written.flatMap(({ task, entries }) => [...(task ? [task] : []), ...entries]);
  await takeUploads(
    draft,
    idsOf(holders.flatMap(({ columns }) => filesOf({ attachments: columns?.attachments ?? null }))),
  );
}

function count(report: ImportReport, piece: Piece, news: News): void {
  const comments = ({ entries }: Piece): number =>
    entries.filter(({ columns }) => (columns?.kind ?? "COMMENT") === "COMMENT").length;
  report.added.comments += comments(news);
  report.known.comments += comments(piece) - comments(news);
  if (news.task) countTask(report, news.task);
  else if (piece.task) report.known.tasks++;
}

function countTask({ added, statuses, sample }: ImportReport, task: ImportedTask): void {
  const { key = null, title, status, statusName: name = null, author = null, createdAt = null } = task;
  added.tasks++;
  const listed = statuses.find((each) => each.name === name && each.status === status);
  if (listed) listed.count++;
  else if (statuses.length < LISTED_STATUSES) statuses.push({ name, status, count: 1 });
  if (sample.length === SAMPLE_TASKS) return;
  sample.push({
    key,
    title,
    status,
    author,
    createdAt,
    labels: (task.labels ?? []).map((each) => each.name),
  });
}

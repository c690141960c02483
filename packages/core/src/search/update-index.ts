import { Mutex } from "async-mutex";
import { wordsOf } from "../board/index.ts";
import {
  type Core,
  type Entry,
  type Erasure,
  perNode,
  type SearchText,
  type Task,
  unmetered,
} from "../kernel/index.ts";
import { isInCases } from "../memory/index.ts";
import { fold } from "./fold.ts";
import {
  changedFiles,
  type IndexBacklog,
  indexBacklogs,
  mergePendingEntries,
  storeTexts,
  textEvents,
} from "./sql.ts";

const EVENT_BATCH = 250;
const COMMIT_BATCH = 50;
const MEMORY = "memory";

interface Batch {
  upTo: number;
  texts: SearchText[];
  removed: string[];
}

const lockOf = perNode(() => new Mutex());

/**
 * Indexes all that was committed to these projects before the call. Writes leave the index alone, so that
 * they pay nothing for it: it is brought up to date in the background, and before each search.
 */
export async function updateIndex(core: Core, projectIds: string[], signal?: AbortSignal): Promise<void> {
  if (core.fork) return;
  const backlogs = (): Promise<IndexBacklog[]> =>
    core.db.query(indexBacklogs({ projectIds, memory: MEMORY }));
  const goals = await backlogs();
  if (goals.length === 0) return;
  for (const goal of goals) {
    // The lock is held for one batch at a time, so that a search of one project does not wait for the whole of another.
    const step = async (): Promise<boolean> => {
      const backlog = (await backlogs()).find(({ id }) => id === goal.id);
      if (!backlog || backlog.position >= goal.head) return false;
      const batch = await (backlog.id === MEMORY ? readCommits : readEvents)(core, backlog);
      await core.db.query(storeTexts({ ...backlog, ...batch, texts: JSON.stringify(batch.texts) }));
      return true;
    };
    while (!signal?.aborted && (await unmetered(() => lockOf(core).runExclusive(step))));
  }
  await core.db.query(mergePendingEntries());
}

async function readEvents(core: Core, { id: projectId, position, head }: IndexBacklog): Promise<Batch> {
  const upTo = Math.min(head, position + EVENT_BATCH);
  const events = await core.db.query(textEvents({ projectId, after: position, upTo }));
  const isOfComment = ({ type }: { type: string }): boolean => type.startsWith("COMMENT");
  const comments = [...new Map(events.filter(isOfComment).map((comment) => [comment.id, comment])).values()];
  // Deleting a task deletes its texts, but a batch that was read just before may have put them back.
  const deleted = events.filter(({ type }) => type === "DELETED").map(({ taskId }) => taskId);
  if (deleted.length > 0)
    await core.db.prisma.searchText.deleteMany({ where: { projectId, taskId: { in: deleted } } });
  const tasks = await core.db.byIds(
    "Task",
    events.filter((event) => !isOfComment(event)).map(({ taskId }) => taskId),
  );
  // A deleted comment has no body.
  const texts = comments.flatMap(({ body, ...comment }) =>
    body === null ? [] : [commentText({ ...comment, body, projectId })],
  );
  const removed = comments.filter(({ body }) => body === null).map(({ id }) => id);
  return { upTo, texts: [...texts, ...[...tasks.values()].map(taskText)], removed };
}

/** The index follows the deletion's event. Taking the row out directly could be undone by a batch that was read before. */
export function eraseFromIndex({ core, task }: Erasure): Promise<void> {
  return updateIndex(core, [task.projectId]);
}

async function readCommits(core: Core, { position, head }: IndexBacklog): Promise<Batch> {
  const upTo = Math.min(head, position + COMMIT_BATCH);
  const files = await core.db.query(changedFiles({ after: position, upTo }));
  const texts = files.flatMap(({ projectId, ...file }) =>
    projectId && !isInCases(file.path) ? [fileText({ ...file, projectId })] : [],
  );
  return { upTo, texts, removed: files.filter(({ projectId }) => !projectId).map(({ path }) => path) };
}

export function commentText(
  comment: Pick<Entry, "id" | "projectId" | "taskId" | "body" | "lines" | "createdAt">,
): SearchText {
  const { id, projectId, taskId, createdAt } = comment;
  return { id, projectId, taskId, title: null, text: fold(wordsOf(comment)), writtenAt: createdAt };
}

export function fileText(file: {
  path: string;
  projectId: string;
  text: string;
  committedAt: Date;
}): SearchText {
  const { path, projectId, text, committedAt } = file;
  // Without `projects/<key>/`, which every file of the project would match.
  const title = fold(path.split("/").slice(2).join("/"));
  return {
    id: path,
    projectId,
    taskId: null,
    title,
    text: `${title}\n${fold(text)}`,
    writtenAt: committedAt,
  };
}

export function taskText(task: Task): SearchText {
  const { id, projectId, title, description, rules, summary, oldKey, updatedAt } = task;
  const text = [title, description, rules, summary, oldKey ?? ""].filter(Boolean).map(fold).join("\n");
  return { id, projectId, taskId: id, title: fold(title), text, writtenAt: updatedAt };
}

const INTERVAL_MS = 5000;

/** Indexes in the background, so that a search has little to catch up on. Returns the function that stops it. */
export function keepIndexed(core: Core): () => Promise<void> {
  const stopping = new AbortController();
  let pass: Promise<void> | undefined;
  const timer = setInterval(() => {
    pass ??= updateIndex(core, [...(core.directories.newest?.projects.keys() ?? [])], stopping.signal)
      .catch((err) => core.log.warn({ err }, "could not update the search index"))
      .finally(() => {
        pass = undefined;
      });
  }, INTERVAL_MS);
  return async () => {
    clearInterval(timer);
    stopping.abort();
    await pass;
  };
}

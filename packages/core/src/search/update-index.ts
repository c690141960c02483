import { Mutex, Semaphore } from "async-mutex";
import { wordsOf } from "../board/index.ts";
import {
  type Core,
  type Entry,
  type Erasure,
  giveWay,
  inSlices,
  perNode,
  type SearchCursor,
  type SearchText,
  type Task,
  unmetered,
  type Work,
} from "../kernel/index.ts";
import { isInCases } from "../memory/index.ts";
import { fold, foldLong } from "./fold.ts";
import {
  changedFiles,
  type IndexBacklog,
  indexBacklogs,
  mergePendingEntries,
  storeTexts,
  textEvents,
} from "./sql.ts";

const BATCH_ITEMS = 250;
const BATCH_BYTES = 500_000;

interface Batch {
  cursor: Partial<SearchCursor>;
  texts: SearchText[];
  removed: string[];
}

const indexerOf = perNode(() => ({
  /** By project, so that a search of one never waits for another's backlog. */
  locks: new Map<string, Mutex>(),
  /** Each batch takes a connection, and requests need theirs. */
  batches: new Semaphore(3),
  merging: new Mutex(),
}));

/**
 * Indexes all that was committed to these projects before the call. Writes leave the index alone, so that
 * they pay nothing for it: it is brought up to date in the background, and before each search.
 */
export async function updateIndex(core: Core, projectIds: string[], signal?: AbortSignal): Promise<void> {
  if (core.fork) return;
  const goals = await core.db.query(indexBacklogs({ projectIds }));
  if (goals.length === 0) return;
  const { locks, batches, merging } = indexerOf(core);
  await unmetered(async () => {
    for (const goal of goals) {
      const lock = locks.get(goal.id) ?? new Mutex();
      locks.set(goal.id, lock);
      const step = (): Promise<boolean> => batches.runExclusive(() => indexBatch(core, goal));
      while (!signal?.aborted && (await lock.runExclusive(step)));
    }
    // It merges every project's entries, and a search finds them unmerged too, so nobody waits for it.
    if (merging.isLocked()) return;
    merging
      .runExclusive(() => core.db.query(mergePendingEntries()))
      .catch((err) => core.log.warn({ err }, "could not tidy the search index"));
  });
}

/** False once the goal has been reached. */
async function indexBatch(core: Core, goal: IndexBacklog): Promise<boolean> {
  const backlog = await core.db.first(indexBacklogs({ projectIds: [goal.id] }));
  if (!backlog) return false;
  const lacksFiles =
    backlog.commit < goal.commits || (backlog.commit === goal.commits && backlog.path !== null);
  const read = backlog.position < goal.events ? readEvents : lacksFiles && readCommits;
  if (!read) return false;
  const { cursor, texts, removed } = await read(core, backlog);
  await core.db.query(
    storeTexts({
      ...backlog,
      to: JSON.stringify({ ...backlog, ...cursor }),
      texts: JSON.stringify(texts),
      removed,
    }),
  );
  return true;
}

async function readEvents(
  core: Core,
  { id: projectId, position, events: head }: IndexBacklog,
): Promise<Batch> {
  const upTo = Math.min(head, position + BATCH_ITEMS);
  const events = await core.db.query(textEvents({ projectId, after: position, upTo, maxBytes: BATCH_BYTES }));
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
  const texts: SearchText[] = [];
  for (const { body, ...comment } of comments) {
    // A deleted comment has no body.
    if (body !== null) texts.push(commentText({ ...comment, body, projectId }));
    await giveWay();
  }
  for (const task of tasks.values()) {
    texts.push(taskText(task));
    await giveWay();
  }
  const removed = comments.filter(({ body }) => body === null).map(({ id }) => id);
  const last = events.at(-1);
  return { cursor: { position: last?.more ? last.seq : upTo }, texts, removed };
}

/** The index follows the deletion's event. Taking the row out directly could be undone by a batch that was read before. */
export function eraseFromIndex({ core, task }: Erasure): Promise<void> {
  return updateIndex(core, [task.projectId]);
}

async function readCommits(core: Core, backlog: IndexBacklog): Promise<Batch> {
  const revisions = await core.db.query(
    changedFiles({ ...backlog, limit: BATCH_ITEMS, maxBytes: BATCH_BYTES }),
  );
  const [texts, removed]: [SearchText[], string[]] = [[], []];
  for (const { path, text, committedAt } of revisions.filter(({ repeated }) => !repeated)) {
    if (text === null) removed.push(path);
    else if (!isInCases(path))
      texts.push(await inSlices(fileText({ path, projectId: backlog.id, text, committedAt })));
  }
  const last = revisions.at(-1);
  const cursor = last?.more
    ? { commit: last.number, path: last.path }
    : { commit: backlog.commits, path: null };
  return { cursor, texts, removed };
}

export function commentText(
  comment: Pick<Entry, "id" | "projectId" | "taskId" | "body" | "lines" | "createdAt">,
): SearchText {
  const { id, projectId, taskId, createdAt } = comment;
  return { id, projectId, taskId, title: null, text: fold(wordsOf(comment)), writtenAt: createdAt };
}

export function* fileText(file: {
  path: string;
  projectId: string;
  text: string;
  committedAt: Date;
}): Work<SearchText> {
  const { path, projectId, text, committedAt } = file;
  // Without `projects/<key>/`, which every file of the project would match.
  const title = fold(path.split("/").slice(2).join("/"));
  return {
    id: path,
    projectId,
    taskId: null,
    title,
    text: `${title}\n${yield* foldLong(text)}`,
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

import { LRUCache } from "lru-cache";
import type { Core } from "../core.ts";
import { unmetered } from "../store/read-meter.ts";
import type { Entry, Run, Task, TaskEventType } from "../store/rows.ts";

export interface TaskEvent {
  seq: number;
  type: TaskEventType;
  task: Task;
  entry: Entry | null;
  run: Run | null;
}

type Parts = Pick<Core, "db" | "log" | "signals" | "directories" | "reactions">;

export const EVENT_PAGE = 200;

/** Long enough for clients that reconnect together, and too short for what a page shows to grow old. */
const SHARED_PAGE_MS = 3000;

/** Stored events after `after`, read when the event `asOf` had been committed. */
interface StoredPage {
  after: number;
  asOf: number;
  events: Promise<TaskEvent[]>;
}

/** The newest events of one project. Its subscribers share these objects, and so what is made from them. */
export class Feed {
  /** The newest event known to be committed. */
  head = 0;
  readonly recent = new Map<number, TaskEvent>();
  /** What replays have read lately, by the task that they follow and the page's end. */
  readonly pages = new LRUCache<string, StoredPage>({ max: 30, ttl: SHARED_PAGE_MS, ttlAutopurge: true });
  readonly subscribers = new Set<() => void>();

  add(events: TaskEvent[]): void {
    for (const event of events) {
      // Earlier events may hold a deleted comment, and one that this node has missed may be a deletion.
      // Whoever still needs them reads the table.
      if (event.type === "COMMENT_DELETED" || event.seq > this.head + 1) this.recent.clear();
      if (event.type.endsWith("DELETED") || event.seq > this.head + 1) this.pages.clear();
      if (!this.recent.has(event.seq)) this.recent.set(event.seq, event);
      this.head = Math.max(this.head, event.seq);
    }
    for (const seq of this.recent.keys()) {
      if (seq > this.head - 2 * EVENT_PAGE) break;
      this.recent.delete(seq);
    }
    for (const notify of this.subscribers) notify();
  }
}

/** One feed for each project that has subscribers on this node. */
export class EventFeeds {
  private readonly feeds = new Map<string, { feed: Feed; stop: () => void }>();
  private readonly headReads = new Map<string, { now: Promise<number>; next?: Promise<number> }>();

  constructor(private readonly parts: Parts) {}

  /** Hands over what this node has just committed, which spares its subscribers any read. */
  deliver(projectId: string, events: TaskEvent[]): void {
    if (events.length > 0) this.feeds.get(projectId)?.feed.add(events);
  }

  join(projectId: string, notify: () => void): { feed: Feed; leave: () => void } {
    const { feed, stop } = this.feeds.get(projectId) ?? this.open(projectId);
    feed.subscribers.add(notify);
    const leave = (): void => {
      if (!feed.subscribers.delete(notify) || feed.subscribers.size > 0) return;
      stop();
      feed.pages.clear();
      this.feeds.delete(projectId);
    };
    return { feed, leave };
  }

  /** All who ask while a read is under way share the next one, which still begins after they have asked. */
  head(projectId: string): Promise<number> {
    const reading = this.headReads.get(projectId);
    if (!reading) return this.readHead(projectId);
    const again = (): Promise<number> => this.headReads.get(projectId)?.now ?? this.readHead(projectId);
    reading.next ??= reading.now.then(again, again);
    return reading.next;
  }

  private readHead(projectId: string): Promise<number> {
    const read = async (): Promise<number> =>
      (await this.parts.db.prisma.sequence.findUnique({ where: { id: projectId } }))?.events ?? 0;
    const now = unmetered(read).finally(() => this.headReads.delete(projectId));
    this.headReads.set(projectId, { now });
    return now;
  }

  /**
   * The stored events from after `after` up to `upTo`, with each task as it was at the event `since` or later. Pages end at
   * round numbers, so those who replay the same events share one read, and the same objects.
   */
  async replay(
    feed: Feed,
    {
      projectId,
      taskId,
      after,
      since,
    }: { projectId: string; taskId: string | undefined; after: number; since: number },
  ): Promise<{ events: TaskEvent[]; upTo: number }> {
    const end = after - (after % EVENT_PAGE) + EVENT_PAGE;
    const key = `${taskId} ${end}`;
    let page = feed.pages.get(key);
    if (!page || page.after > after || page.asOf < Math.max(since, after + 1)) {
      page = { after, asOf: Math.max(since, feed.head), events: this.read(projectId, after, end, taskId) };
      feed.pages.set(key, page);
      page.events.catch(() => feed.pages.delete(key));
    }
    const upTo = Math.min(end, page.asOf);
    return { events: (await page.events).filter(({ seq }) => seq > after && seq <= upTo), upTo };
  }

  /** Each with its task as it is now. */
  private async read(projectId: string, after: number, upTo: number, taskId?: string): Promise<TaskEvent[]> {
    const { db, directories, reactions } = this.parts;
    const events = await db.prisma.event.findMany({
      where: { projectId, seq: { gt: after, lte: upTo }, ...(taskId && { taskId }) },
      orderBy: { seq: "asc" },
    });
    if (events.length === 0) return [];
    const [tasks, entries, runs, directory] = await Promise.all([
      db.byIds(
        "Task",
        events.map((event) => event.taskId),
      ),
      db.byIds(
        "Entry",
        events.map((event) => event.entryId),
      ),
      db.byIds(
        "Run",
        events.map((event) => event.runId),
      ),
      // Whoever lost access before these events must be known to have lost it.
      directories.current(),
    ]);
    return events.flatMap(({ seq, type, taskId, taskNumber, entryId, runId }) => {
      const task =
        taskNumber === null
          ? tasks.get(taskId)
          : reactions.deletedTask(directory, { id: taskId, projectId, number: taskNumber });
      // A task's other events go with it, which may be between these reads.
      return task
        ? { seq, type, task, entry: entries.get(entryId) ?? null, run: runs.get(runId) ?? null }
        : [];
    });
  }

  private open(projectId: string): { feed: Feed; stop: () => void } {
    const feed = new Feed();
    let reading = Promise.resolve();
    const catchUp = async (announced: number): Promise<void> => {
      const head = announced || (await this.head(projectId));
      while (feed.head < head) {
        const after = Math.max(feed.head, head - EVENT_PAGE);
        const events = await this.read(projectId, after, after + EVENT_PAGE);
        if (events.length === 0) return;
        feed.add(events);
      }
    };
    const stop = this.parts.signals.listen(`events:${projectId}`, ([newest]) => {
      const announced = Number(newest ?? 0);
      if (announced > 0 && announced <= feed.head) return;
      reading = reading
        .then(() => catchUp(announced))
        .catch((err) => this.parts.log.warn({ err }, "could not read new events"));
    });
    this.feeds.set(projectId, { feed, stop });
    return { feed, stop };
  }
}

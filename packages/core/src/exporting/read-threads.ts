import { type Core, type Directory, type Entry, idsOf, padded, type Task } from "../kernel/index.ts";
import { threadSizes } from "./sql.ts";

const BYTES_AT_ONCE = 4_000_000;
/** Of the longest comments, as many as make those bytes. */
const PAGE = 40;

/** What an export must know of all of a thread's entries before it writes the first. */
type Outline = Pick<Entry, "id" | "idempotencyKey" | "attachments">;

/** `directory` is read after the rows, so that it has whoever they name. One that is too long to hold comes in `pages`. */
export type Thread = { task: Task; directory: Directory } & (
  | { entries: Entry[] }
  | { entries: Outline[]; pages: AsyncIterable<Entry[]> }
);

/** The threads of these tasks, in their order. It reads a few megabytes at a time, however much was said. */
export async function* threadsOf(core: Core, tasks: Task[]): AsyncGenerator<Thread> {
  const rows = await core.db.query(threadSizes({ taskIds: idsOf(tasks) }));
  const sizes = new Map(rows.map(({ id, bytes }) => [id, bytes]));
  const batch: Task[] = [];
  let held = 0;
  for (const task of tasks) {
    const bytes = sizes.get(task.id) ?? 0;
    if (held + bytes > BYTES_AT_ONCE) {
      yield* together(core, batch.splice(0));
      held = 0;
    }
    if (bytes > BYTES_AT_ONCE) yield await inPages(core, task);
    else {
      batch.push(task);
      held += bytes;
    }
  }
  yield* together(core, batch);
}

async function* together(core: Core, tasks: Task[]): AsyncGenerator<Thread> {
  if (tasks.length === 0) return;
  const threads = new Map(tasks.map((task) => [task.id, { task, entries: [] as Entry[] }]));
  const where = { taskId: { in: padded(idsOf(tasks)) } };
  for (const entry of await core.db.prisma.entry.findMany({ where, orderBy: { seq: "asc" } }))
    threads.get(entry.taskId)?.entries.push(entry);
  const directory = await core.directories.fresh();
  for (const thread of threads.values()) yield { ...thread, directory };
}

async function inPages(core: Core, task: Task): Promise<Thread> {
  const { entry } = core.db.prisma;
  const orderBy = { seq: "asc" } as const;
  const entries = await entry.findMany({
    where: { taskId: task.id },
    select: { id: true, seq: true, idempotencyKey: true, attachments: true },
    orderBy,
  });
  async function* pages(): AsyncGenerator<Entry[]> {
    for (let from = 0; from < entries.length; from += PAGE) {
      const page = entries.slice(from, from + PAGE);
      const seq = { gte: page[0]?.seq, lte: page.at(-1)?.seq };
      yield await entry.findMany({ where: { taskId: task.id, seq }, orderBy });
    }
  }
  return { task, entries, pages: pages(), directory: await core.directories.fresh() };
}

import { isDeepStrictEqual } from "node:util";
import {
  type Core,
  type Erasure,
  type FindArguments,
  type PendingErasure,
  perNode,
  type Where,
} from "../../kernel/index.ts";
import { taskKey } from "../tasks/task.ts";
import { eraserOf } from "./find-copies.ts";

const PAGE = 50;

const underWay = perNode(() => new Set<string>());

/** For the sweep: what a failure or a dead node has left undone. */
export async function finishErasures(core: Core): Promise<void> {
  for (const pending of await core.db.prisma.pendingErasure.findMany()) {
    if (underWay(core).has(pending.id)) continue;
    await eraseCopies(core, pending).catch((err) =>
      core.log.warn({ err }, "could not erase a deleted comment, and will try again"),
    );
  }
}

/**
 * Lets each feature erase its copies of a deleted comment, and then drops the last one, by which they were found.
 * It may be repeated, also by two nodes at once. It is no write, since it may have a year of logs to go through.
 */
export async function eraseCopies(core: Core, pending: PendingErasure): Promise<void> {
  const { id, texts } = pending;
  underWay(core).add(id);
  try {
    const { prisma } = core.db;
    const notice = await prisma.entry.findUnique({ where: { id }, include: { task: true } });
    if (notice) {
      const { task, ...comment } = notice;
      const key = taskKey(await core.directories.known(), task);
      const eraser = eraserOf(texts);
      const erase = <Value>(value: Value): Value => eachString(value, eraser) as Value;
      const rewrite = rewriter(core, erase);
      for (const reaction of core.reactions.commentErased)
        await reaction({ core, task, key, comment, texts, erase, rewrite });
    }
    await prisma.pendingErasure.deleteMany({ where: { id } });
  } finally {
    underWay(core).delete(id);
  }
}

function rewriter({ db }: Core, erase: Erasure["erase"]): Erasure["rewrite"] {
  return async (table, where, columns, change = erase) => {
    const select = Object.fromEntries(["id", ...columns].map((column) => [column, true]));
    const read = (range: object): Promise<Record<string, unknown>[]> => {
      const page = { where: { AND: [where, { id: range }] }, orderBy: { id: "asc" }, take: PAGE, select };
      return db.findMany(table, page as FindArguments<typeof table>);
    };
    const store = async (row: Record<string, unknown> | undefined, column: string): Promise<void> => {
      if (!row) return;
      const [id, before] = [row.id, row[column]];
      const after = change(before);
      if (isDeepStrictEqual(before, after)) return;
      const unchanged = { id, [column]: { equals: before } } as Where<typeof table>;
      // Another erasure may have changed the row meanwhile, and must not be undone.
      if ((await db.updateMany(table, unchanged, { [column]: after })) === 0)
        await store((await read({ equals: id }))[0], column);
    };
    for (let rows = await read({}); rows.length > 0; ) {
      for (const row of rows) for (const column of columns) await store(row, column);
      rows = rows.length < PAGE ? [] : await read({ gt: rows.at(-1)?.id });
    }
  };
}

function eachString(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => eachString(item, change));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, eachString(item, change)]));
}

/** What the server itself wrote on the thread and into inboxes, which may quote an agent's error or a forge's answer. */
export async function eraseFromBoard({ core, task, comment, rewrite }: Erasure): Promise<void> {
  const since = { taskId: task.id, createdAt: { gte: comment.createdAt } };
  await rewrite("Entry", { ...since, kind: "NOTICE", editedSeq: null }, ["body"]);
  await rewrite("InboxItem", since, ["text"]);
  await core.db.prisma.event.updateMany({
    where: { projectId: task.projectId, seq: comment.seq },
    data: { type: "NOTICE" },
  });
}

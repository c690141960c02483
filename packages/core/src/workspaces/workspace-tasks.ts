import { LIVE, OPEN, postNotice } from "../board/index.ts";
import { type Core, inLists, type Task, write } from "../kernel/index.ts";

/** Those of these tasks that are closed and have no run at work, so that nobody needs their workspace. */
export async function closedAndIdle(
  core: Core,
  ids: string[],
): Promise<Pick<Task, "id" | "projectId" | "version">[]> {
  const found = [];
  for (const list of inLists(ids)) {
    const runs = { none: { ...LIVE, kind: "WORK", status: "RUNNING" } } as const;
    const where = { id: { in: list }, NOT: OPEN, runs };
    found.push(
      ...(await core.db.prisma.task.findMany({
        where,
        select: { id: true, projectId: true, version: true },
      })),
    );
  }
  return found;
}

/** For the server's own use: it asks nobody's permission. */
export function storedTask(core: Core, id: string): Promise<Task> {
  return core.db.prisma.task.findUniqueOrThrow({ where: { id } });
}

const RECENT_ENTRIES = 30;

/** Posts a notice, unless the thread has lately had the same one. */
export async function tellThread(core: Core, task: Task, text: string): Promise<void> {
  await write(core, task.projectId, async (draft) => {
    const recent = await core.db.prisma.entry.findMany({
      where: { taskId: task.id },
      select: { kind: true, body: true },
      orderBy: { seq: "desc" },
      take: RECENT_ENTRIES,
    });
    const repeated = recent.some(({ kind, body }) => kind === "NOTICE" && body === text);
    if (!repeated) postNotice(draft, await draft.task(task.id), text);
  });
}

import {
  type Caller,
  type Core,
  type Entry,
  notFound,
  type Page,
  type PageRequest,
  type RowSelection,
  standingIn,
  type Task,
} from "../../kernel/index.ts";
import { readTaskPages } from "../tasks/task-pages.ts";

/** Oldest first. */
export async function readThread(core: Core, task: Task, request: PageRequest): Promise<Page<Entry>> {
  return (await readThreads(core, [task.id], request))[0] as Page<Entry>;
}

export function readThreads(
  core: Core,
  taskIds: string[],
  request: PageRequest,
  selected: RowSelection<"Entry"> = {},
): Promise<Page<Entry>[]> {
  return readTaskPages(
    core.db,
    "Entry",
    taskIds,
    { where: {}, key: "seq", newestFirst: false },
    request,
    selected,
  );
}

export async function findEntry({ core, viewer }: Caller, id: string): Promise<Entry> {
  const entry = await core.db.prisma.entry.findUnique({ where: { id: id.trim() } });
  return entry && standingIn(viewer, entry.projectId) ? entry : notFound("entry", id.trim());
}

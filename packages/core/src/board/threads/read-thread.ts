import {
  type Core,
  type Entry,
  type Page,
  type PageRequest,
  readPages,
  type Task,
} from "../../kernel/index.ts";
import { sql } from "../../kernel/store/sql.ts";

/** Oldest first. */
export async function readThread(core: Core, task: Task, request: PageRequest): Promise<Page<Entry>> {
  return (await readThreads(core, [task.id], request))[0] as Page<Entry>;
}

export function readThreads(core: Core, taskIds: string[], request: PageRequest): Promise<Page<Entry>[]> {
  return readPages<Entry>(
    core.db,
    { from: sql`"Entry"`, column: "taskId", where: sql`true`, key: "seq", newestFirst: false, cached: true },
    taskIds,
    request,
  );
}

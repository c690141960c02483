import { postNotice } from "../board/index.ts";
import { type Core, type Task, write } from "../kernel/index.ts";
import { sql } from "../kernel/store/sql.ts";

const RECENT_ENTRIES = 30;

/** Posts a notice, unless the thread has lately had the same one. */
export async function tellThread(core: Core, task: Task, text: string): Promise<void> {
  await write(core, task.projectId, async (draft) => {
    const repeated = await core.db.first(sql`
      SELECT 1 FROM (SELECT kind, body FROM "Entry" WHERE "taskId" = ${task.id} ORDER BY seq DESC LIMIT ${RECENT_ENTRIES}) recent
      WHERE kind = 'NOTICE' AND body = ${text}`);
    if (!repeated) postNotice(draft, await draft.task(task.id), text);
  });
}

import { OPEN_TASK } from "../board/index.ts";
import type { Entry, Row, Task } from "../kernel/index.ts";
import { columnsOf, sql, statement } from "../kernel/store/sql.ts";

// Every sweep asks these. They repeat the condition of the index Branch_unsettled, which names an enum value, so
// Prisma's queries could not use it and would read every branch that there has ever been.

const TASKS_WITH_UNSETTLED_BRANCH = sql`
  SELECT ${columnsOf("Task", "task")} FROM "Branch" JOIN "Task" task USING (id)
  WHERE (NOT settled OR "pullState" = 'OPEN')`;

/** Closed tasks whose branch is due to be cleared up. A run may still push to it, unless the task was wound down. */
export const tasksToClearUp = statement<{ now: Date; latest: Date }, Task>(
  ({ now, latest }) => sql`
    ${TASKS_WITH_UNSETTLED_BRANCH} AND NOT settled AND NOT (${OPEN_TASK}) AND coalesce("retryAt" <= ${now} OR "retryAt" > ${latest}, true)
      AND ("woundDown" OR NOT EXISTS (SELECT FROM "Run" WHERE "taskId" = task.id AND kind = 'WORK' AND status = 'RUNNING'))`,
);

/** Tasks whose branch somebody may merge outside Dugout. */
export const tasksToWatch = statement<void, Task>(
  () =>
    sql`${TASKS_WITH_UNSETTLED_BRANCH} AND NOT deleted AND ("pullState" = 'OPEN' OR (unmerged AND ${OPEN_TASK}))`,
);

/** The newest of each task, oldest first. */
export const entriesWithLines = statement<{ taskIds: string[]; each: number }, Entry>(
  ({ taskIds, each }) => sql`
    SELECT ${columnsOf("Entry", "entry")} FROM unnest(${taskIds}::text[]) task(id), LATERAL (
      SELECT ${columnsOf("Entry")} FROM "Entry" WHERE "taskId" = task.id AND lines IS NOT NULL ORDER BY seq DESC LIMIT ${each}) entry
    ORDER BY seq`,
);

export const storeView = statement<{ taskId: string; actorId: string; head: string }, never>(
  ({ taskId, actorId, head }) => sql`
    INSERT INTO "BranchView" AS seen ("taskId", "actorId", head) VALUES (${taskId}, ${actorId}, ${head})
    ON CONFLICT ("taskId", "actorId") DO UPDATE SET head = excluded.head, "earlierHead" = seen.head
    WHERE seen.head <> excluded.head`,
);

// As for attachments, Prisma would turn the bytes into text and back several times over.

export const readCarriedBytes = statement<{ id: string }, { base64: string }>(
  ({ id }) => sql`SELECT encode(bytes, 'base64') AS base64 FROM "CarriedWork" WHERE id = ${id}`,
);

export const storeCarriedBytes = statement<
  { id: string; holder: string; atWork: boolean; form: string | null; bytes: Buffer | null },
  { id: string }
>(
  ({ id, holder, atWork, form, bytes }) => sql`
    UPDATE "CarriedWork" SET "atWork" = ${atWork}, form = coalesce(${form}, form), bytes = coalesce(${bytes}, bytes)
    WHERE id = ${id} AND holder = ${holder} RETURNING id`,
);

/** Issues that are still to be closed, though their task is done. */
export const issuesToClose = statement<void, Row<"ForgeIssue">>(
  () => sql`
    SELECT ${columnsOf("ForgeIssue", "issue")} FROM "ForgeIssue" issue JOIN "Task" task ON task.id = issue."taskId"
    WHERE NOT closed AND task.status = 'DONE' ORDER BY issue.id`,
);

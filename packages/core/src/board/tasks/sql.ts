import { type Sql, sql, statement, verbatim } from "../../kernel/store/sql.ts";
import { OPEN } from "./task.ts";

/** `OPEN`, for the statements of any feature. */
export const OPEN_TASK: Sql = verbatim(`status IN ('${OPEN.status.in.join("', '")}')`);

/** These tasks, their blockers and open sub-tasks, and so on from each that is open. Prisma cannot recurse. */
export const awaitedTasks = statement<{ ids: string[] }, { id: string }>(
  ({ ids }) => sql`
    WITH RECURSIVE awaited (id) AS (
      SELECT unnest(${ids}::text[])
      UNION
      SELECT next.id FROM awaited, LATERAL (
        SELECT unnest("blockerIds") AS id FROM "Task" WHERE id = awaited.id AND ${OPEN_TASK}
        UNION ALL (SELECT id FROM "Task" WHERE "parentId" = awaited.id AND ${OPEN_TASK} OFFSET 0)) next)
    SELECT id FROM awaited`,
);

export const RENEW_STATISTICS: Sql = sql`
  ANALYZE (SKIP_LOCKED) "Task" ("projectId", "assigneeId", status), "Entry" ("taskId"), "Event" ("projectId", seq)`;

import type { Task } from "../../kernel/index.ts";
import { sql, statement } from "../../kernel/store/sql.ts";

export type HandedBackTask = Pick<
  Task,
  "projectId" | "number" | "assigneeId" | "handBackById" | "handBackReason"
>;

/** Asked before each call of a tool. One statement, so that of two calls at once only one gets the news. */
export const takeNewHandBack = statement<
  { runId: string; taskId: string | null; briefed: number | null },
  HandedBackTask
>(
  ({ runId, taskId, briefed }) => sql`
    UPDATE "Lease" lease SET "handBackSeq" = task."handBackSeq" FROM "Task" task
    WHERE lease.id = ${runId} AND task.id = ${taskId} AND task."handBackSeq" > greatest(lease."handBackSeq", ${briefed})
    RETURNING task."projectId", task.number, task."assigneeId", task."handBackById", task."handBackReason"`,
);

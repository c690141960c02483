import { OPEN_TASK } from "../board/index.ts";
import type { Task } from "../kernel/index.ts";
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

import type { Core } from "../../../kernel/index.ts";
import { sql } from "../../../kernel/store/sql.ts";
import { type Counted, counting, type Week } from "./signal.ts";

/** Tasks whose new sub-tasks have split again. A sub-task is gained by being filed or moved there. */
export async function fanOut(core: Core, { project, limits, from, to, since }: Week): Promise<Counted[]> {
  const week = sql`"projectId" = ${project.id} AND "createdAt" BETWEEN ${from} AND ${to}`;
  const tasks = await core.db.query<{ taskId: string; subtasks: number; theirs: number }>(sql`
    WITH gained AS (
      SELECT * FROM (
        SELECT id, "parentId", kind FROM "Task" WHERE ${week}
        UNION SELECT task.* FROM "Entry", LATERAL (SELECT id, "parentId", kind FROM "Task" WHERE id = "taskId" LIMIT 1) task
          WHERE ${week} AND field = 'PARENT') task
      WHERE "parentId" IS NOT NULL AND kind <> 'ROUND'),
    -- Each gained task counts once as a sub-task and once for its parent's parent, which needs no join.
    counted AS (
      SELECT max(side."parentId") AS "parentId", sum(side.theirs) AS theirs
      FROM gained, LATERAL (VALUES (id, "parentId", 0), ("parentId", NULL, 1)) side(id, "parentId", theirs) GROUP BY side.id)
    SELECT "parentId" AS "taskId", count(*)::int AS subtasks, sum(theirs)::int AS theirs FROM counted
    WHERE "parentId" IS NOT NULL GROUP BY 1 HAVING count(*) >= ${limits.fanOutSubtasks} AND sum(theirs) > 0`);
  return tasks.map(({ taskId, subtasks, theirs }) => ({
    kind: "FAN_OUT",
    taskId,
    taskIds: [taskId],
    value: subtasks,
    figure: `${counting(subtasks, "new sub-task")} ${since}, which gained ${theirs} of their own`,
  }));
}

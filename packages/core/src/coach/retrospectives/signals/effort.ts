import { OPEN_TASK } from "../../../board/index.ts";
import type { Core } from "../../../kernel/index.ts";
import { sql } from "../../../kernel/store/sql.ts";
import { type Counted, counting, type Week } from "./signal.ts";

/**
 * The open branch that took most of the week's runs. The Coach's reviews are not counted. A standing task is open
 * for ever, so each of its rounds is a branch of its own.
 */
export async function effort(core: Core, { project, limits, from, to, since }: Week): Promise<Counted[]> {
  const branches = await core.db.query<{ taskId: string; runs: number; total: number }>(sql`
    WITH worked AS (
      SELECT "taskId", count(*) AS runs FROM "Run"
      WHERE "projectId" = ${project.id} AND kind = 'WORK' AND "startedAt" BETWEEN ${from} AND ${to} GROUP BY 1),
    branch AS (
      SELECT top.id AS "taskId", sum(runs)::int AS runs, (sum(sum(runs)) OVER ())::int AS total
      FROM worked, LATERAL (
        SELECT CASE
          WHEN task.kind = 'ROUND' OR parent.id IS NULL THEN task.id
          WHEN parent.kind = 'ROUND' THEN parent.id
          ELSE coalesce(parent."parentId", parent.id) END AS id
        FROM "Task" task LEFT JOIN "Task" parent ON parent.id = task."parentId"
        WHERE task.id = worked."taskId" LIMIT 1) top
      GROUP BY top.id)
    SELECT * FROM branch
    WHERE runs >= ${limits.effortRuns} AND runs * 100::float > total * ${limits.effortPercent}::float
      AND (SELECT ${OPEN_TASK} FROM "Task" WHERE id = "taskId")`);
  return branches.map(({ taskId, runs, total }) => ({
    kind: "EFFORT",
    taskId,
    taskIds: [taskId],
    value: runs,
    figure: `${counting(runs, "run")} ${since}, ${Math.round((runs / total) * 100)}% of the project's`,
  }));
}

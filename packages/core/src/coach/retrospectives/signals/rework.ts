import type { Core } from "../../../kernel/index.ts";
import { sql } from "../../../kernel/store/sql.ts";
import { type Counted, counting, type Week } from "./signal.ts";

/** Tasks that went back from review, or were reopened, again and again. */
export async function rework(core: Core, { project, limits, from, to, since }: Week): Promise<Counted[]> {
  const tasks = await core.db.query<{ taskId: string; times: number }>(sql`
    SELECT "taskId", count(*)::int AS times FROM "Verdict"
    WHERE "projectId" = ${project.id} AND "createdAt" BETWEEN ${from} AND ${to} AND kind <> 'FINISHED'
    GROUP BY 1 HAVING count(*) >= ${limits.reworkTimes}`);
  return tasks.map(({ taskId, times }) => ({
    kind: "REWORK",
    taskId,
    taskIds: [taskId],
    value: times,
    figure: `sent back or reopened ${counting(times, "time")} ${since}`,
  }));
}

import type { Task } from "../../kernel/index.ts";
import { columnsOf, sql, statement } from "../../kernel/store/sql.ts";
import type { Used } from "../budget/monthly-spending.ts";
import type { DaySpending } from "../budget/spending.ts";

/** The condition is that of the index Task_stuck, which Prisma's casts of enums would keep PostgreSQL from using. */
export const stuckTasks = statement<{ projectIds: string[]; limit: number }, Task>(
  ({ projectIds, limit }) => sql`
    SELECT ${columnsOf("Task")} FROM "Task"
    WHERE "projectId" = ANY(${projectIds}) AND status IN ('TODO', 'IN_PROGRESS', 'IN_REVIEW')
      AND (hold IS NOT NULL OR "askerIds" <> '{}' OR "awaitingMerge" OR "handBackUnanswered"
        OR "reviewEscalated" AND status = 'IN_REVIEW'
        OR "takenById" IS NULL AND ("failedAttempts" > 0
          OR resting AND kind <> 'STANDING' AND status <> 'IN_REVIEW' AND "openBlockers" = 0 AND "openSubtasks" = 0))
    ORDER BY "updatedAt", id LIMIT ${limit}`,
);

// Prisma could group these too, but only with one first day for all projects.

export const spentByDay = statement<{ projectIds: string[]; from: string }, DaySpending>(
  ({ projectIds, from }) => sql`
    SELECT day, sum(runs)::int AS runs, sum(tokens) AS tokens, sum(cost) AS cost, sum("unpricedTokens") AS "unpricedTokens"
    FROM "Spending" WHERE "projectId" = ANY(${projectIds}) AND day >= ${from} GROUP BY day`,
);

/** Each project's month so far, and its day. `todays` has the date in each project's time zone. */
export const spentByProject = statement<
  { projectIds: string[]; todays: string[] },
  Used & { projectId: string; today: Used | null }
>(
  ({ projectIds, todays }) => sql`
    SELECT project AS "projectId", month.tokens, month.cost, month."unpricedTokens", (
      SELECT json_build_object('tokens', tokens, 'cost', cost, 'unpricedTokens', "unpricedTokens")
      FROM "Spending" WHERE id = project || ' ' || today) AS today
    FROM unnest(${projectIds}::text[], ${todays}::text[]) own(project, today), LATERAL (
      SELECT sum(tokens) AS tokens, sum(cost) AS cost, sum("unpricedTokens") AS "unpricedTokens" FROM "Spending"
      WHERE "projectId" = project AND day BETWEEN left(today, 8) || '01' AND today) month
    WHERE month.tokens > 0 OR month.cost > 0 ORDER BY month.cost DESC, month.tokens DESC, project`,
);

import type { Run } from "../kernel/index.ts";
import { sql, statement } from "../kernel/store/sql.ts";

export const runningOnRunners = statement<
  void,
  Pick<Run, "id" | "projectId" | "agentId" | "runnerId" | "claimKey">
>(
  () => sql`
    SELECT id, "projectId", "agentId", "runnerId", "claimKey" FROM "Run" WHERE status = 'RUNNING' AND "runnerId" IS NOT NULL`,
);

/** The pending runs that ask the wrong person, or nobody where they should. This only spares reading the others; `settleRun` decides. */
export const misaskedRuns = statement<
  { agentIds: string[]; ownerIds: string[] },
  Pick<Run, "id" | "projectId">
>(
  ({ agentIds, ownerIds }) => sql`
    SELECT run.id, run."projectId" FROM "Run" run
    LEFT JOIN unnest(${agentIds}::text[], ${ownerIds}::text[]) host(agent, owner) ON host.agent = run."agentId"
    WHERE run."endedAt" IS NULL AND run.status <> 'RUNNING' AND (run."askedId" IS NOT NULL OR owner IS NOT NULL)
      AND run."askedId" IS DISTINCT FROM (
        SELECT owner FROM "Project" project LEFT JOIN "Task" task ON task.id = run."taskId"
        WHERE project.id = run."projectId" AND NOT archived AND (run.kind <> 'WORK' OR hold IS NULL)
          AND owner <> ALL(coalesce(task."vouchedBy", run."vouchedBy", '{}')))`,
);

export interface RunnerUsage {
  runs: number;
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
}

export const usedByRunners = statement<
  { runnerIds: string[]; projectIds: string[]; since: Date },
  RunnerUsage & { id: string }
>(
  ({ runnerIds, projectIds, since }) => sql`
    SELECT "runnerId" AS id, count(*)::int AS runs, sum("inputTokens") AS "inputTokens",
      sum("cachedTokens") AS "cachedTokens", sum("outputTokens") AS "outputTokens"
    FROM "Run" WHERE "runnerId" = ANY(${runnerIds}) AND "startedAt" >= ${since} AND "projectId" = ANY(${projectIds})
    GROUP BY "runnerId"`,
);

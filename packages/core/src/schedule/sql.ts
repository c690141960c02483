import { OPEN_TASK } from "../board/index.ts";
import type { Run } from "../kernel/index.ts";
import { sql, statement } from "../kernel/store/sql.ts";

export type LeasedRun = Pick<Run, "id" | "projectId" | "credentialId"> & { startedAt: Date; expiresAt: Date };

export const leasedRuns = statement<void, LeasedRun>(
  () =>
    sql`SELECT id, "projectId", "credentialId", "startedAt", "expiresAt" FROM "Lease" JOIN "Run" USING (id)`,
);

/**
 * Has a row for the one node that gets the heartbeat. A tick comes a little late, so a beat that is on time counts from
 * when it was due, and the delays do not add up. A last beat that lies ahead means that the clock was set back.
 */
export const claimHeartbeat = statement<
  { now: Date; due: Date; onTimeFrom: Date; tooFarAhead: Date; heartbeatSeconds: number },
  { id: string }
>(
  ({ now, due, onTimeFrom, tooFarAhead, heartbeatSeconds }) => sql`
    UPDATE "Instance" SET "heartbeatAt" = CASE
      WHEN "heartbeatAt" BETWEEN ${onTimeFrom} AND ${due} THEN "heartbeatAt" + make_interval(secs => ${heartbeatSeconds})
      ELSE ${now} END
    WHERE "heartbeatAt" IS NULL OR "heartbeatAt" <= ${due} OR "heartbeatAt" > ${tooFarAhead} RETURNING id`,
);

export const markStandingChecked = statement<{ projectId: string; now: Date }>(
  ({ projectId, now }) => sql`
    UPDATE "Task" SET "lastCheckedAt" = ${now} WHERE "projectId" = ${projectId} AND kind = 'STANDING' AND ${OPEN_TASK}`,
);

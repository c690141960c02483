import { OPEN_TASK } from "../board/index.ts";
import { type Lease, type Run, SKEW_SECONDS } from "../kernel/index.ts";
import { sql, statement } from "../kernel/store/sql.ts";

export type LeasedRun = Pick<Run, "id" | "projectId" | "credentialId" | "runnerId"> &
  Pick<Lease, "expiresAt" | "watchedSeconds">;

/**
 * The running runs, with the time since the last look added to each. A gap in which the node was away does not count,
 * nor does one that only a jump of the clock explains. A lease that ends later than any can is cut down to a fresh one.
 * Prisma cannot skip locked rows; one that is locked belongs to a run that is being heard from.
 */
export const watchLeasedRuns = statement<{ now: Date; since: Date; latest: Date; renewed: Date }, LeasedRun>(
  ({ now, since, latest, renewed }) => {
    const gap = sql`extract(epoch FROM ${now}::timestamptz - greatest("watchedAt", ${since}))::float8`;
    return sql`
    UPDATE "Lease" lease SET "watchedAt" = ${now},
      "watchedSeconds" = "watchedSeconds" + CASE WHEN ${gap} BETWEEN ${-SKEW_SECONDS} AND 3600 THEN ${gap} ELSE 0 END,
      "expiresAt" = CASE WHEN "expiresAt" > ${latest} THEN ${renewed} ELSE "expiresAt" END
    FROM "Run" run WHERE run.id = lease.id AND lease.id IN (SELECT id FROM "Lease" FOR UPDATE SKIP LOCKED)
    RETURNING run.id, "projectId", "credentialId", "runnerId", "expiresAt", "watchedSeconds"`;
  },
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

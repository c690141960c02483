import type { Delivery } from "../kernel/index.ts";
import { columnsOf, sql, statement } from "../kernel/store/sql.ts";

/**
 * Takes the delivery that has been due longest. Moving its `dueAt` keeps other nodes off it, and brings it back if
 * this one dies. One that lies further past `latest` than its failures explain was stored before the clock was set back.
 * Prisma cannot skip locked rows.
 */
export const claimDelivery = statement<
  { webhookId: string; now: Date; until: Date; latest: Date; firstRetry: number; lastRetry: number },
  Delivery
>(
  ({ webhookId, now, until, latest, firstRetry, lastRetry }) => sql`
    UPDATE "Delivery" SET "dueAt" = ${until}
    WHERE id = (
      SELECT id FROM "Delivery" WHERE "webhookId" = ${webhookId} AND ("dueAt" <= ${now}
        OR "dueAt" > ${latest}::timestamptz + make_interval(secs => least(${firstRetry} * 2 ^ least(failures, 30), ${lastRetry})))
      ORDER BY "dueAt", id LIMIT 1 FOR UPDATE SKIP LOCKED)
    RETURNING ${columnsOf("Delivery")}`,
);

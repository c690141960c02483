import type { Delivery } from "../kernel/index.ts";
import { columnsOf, sql, statement } from "../kernel/store/sql.ts";

/**
 * Takes the delivery that has been due longest. Moving its `dueAt` keeps other nodes off it, and brings it back if
 * this one dies. Prisma cannot skip locked rows.
 */
export const claimDelivery = statement<{ webhookId: string; now: Date; until: Date }, Delivery>(
  ({ webhookId, now, until }) => sql`
    UPDATE "Delivery" SET "dueAt" = ${until}
    WHERE id = (
      SELECT id FROM "Delivery" WHERE "webhookId" = ${webhookId} AND "dueAt" <= ${now}
      ORDER BY "dueAt", id LIMIT 1 FOR UPDATE SKIP LOCKED)
    RETURNING ${columnsOf("Delivery")}`,
);

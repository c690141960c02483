import type { Run } from "../store/rows.ts";
import { columnsOf, sql, statement } from "../store/sql.ts";

/** Asked before every request of an agent. Prisma would make it two queries. */
export const runOfToken = statement<{ hash: string }, Run>(
  ({ hash }) => sql`
    SELECT ${columnsOf("Run", "run")} FROM "Lease" lease JOIN "Run" run USING (id)
    WHERE lease."tokenHash" = ${hash} AND NOT lease.revoked`,
);

import { sql, statement } from "@dugout/core/sql";

/** SQL, because it reads no table. */
export const ping = statement(() => sql`SELECT 1`);

import { sql, statement } from "../store/sql.ts";

/** Asked before every request where there are several nodes, and Prisma would double its cost. */
export const directoryVersion = statement<void, { directoryVersion: number }>(
  () => sql`SELECT "directoryVersion" FROM "Instance"`,
);

import { sql, statement } from "../kernel/store/sql.ts";

/** About what each thread takes once it is read. PostgreSQL knows a text's length without unpacking it. */
export const threadSizes = statement<{ taskIds: string[] }, { id: string; bytes: number }>(
  ({ taskIds }) => sql`
    SELECT "taskId" AS id, sum(
      500 + octet_length(body) + coalesce(octet_length(before), 0) + coalesce(octet_length(after), 0)
        + coalesce(octet_length(lines::text), 0))::float8 AS bytes
    FROM "Entry" WHERE "taskId" = ANY(${taskIds}) GROUP BY 1`,
);

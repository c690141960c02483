import { sql, statement } from "../kernel/store/sql.ts";

// A table that an import is filling has outgrown its statistics. Asked for a project's task with a key, PostgreSQL may
// then take any index that begins with the project, and read all its tasks for each key. Only one index gives this order.

export const tasksWithKeys = statement<{ projectId: string; keys: string[] }, { key: string; id: string }>(
  ({ projectId, keys }) => sql`
    SELECT key, id FROM unnest(${keys}::text[]) key, LATERAL (
      SELECT id, "projectId", "idempotencyKey" FROM "Task"
      WHERE ("projectId", "idempotencyKey") >= (${projectId}, key) AND "idempotencyKey" IS NOT NULL
      ORDER BY "projectId", "idempotencyKey" LIMIT 1) next
    WHERE "projectId" = ${projectId} AND "idempotencyKey" = key`,
);

/** Which of these pairs of a task and a key have an entry. `place` counts from 1. */
export const entriesWithKeys = statement<{ taskIds: string[]; keys: string[] }, { place: number }>(
  ({ taskIds, keys }) => sql`
    SELECT place::int FROM unnest(${taskIds}::text[], ${keys}::text[]) WITH ORDINALITY wanted(task, key, place), LATERAL (
      SELECT "taskId", "idempotencyKey" FROM "Entry"
      WHERE ("taskId", "idempotencyKey") >= (task, key) AND "idempotencyKey" IS NOT NULL
      ORDER BY "taskId", "idempotencyKey" LIMIT 1) next
    WHERE "taskId" = task AND "idempotencyKey" = key`,
);

import { sql, statement } from "../kernel/store/sql.ts";

// A table that an import is filling has outgrown its statistics, and PostgreSQL would read the whole project for
// each batch. A lateral join with a limit can only go through the index.

export const tasksWithKeys = statement<{ projectId: string; keys: string[] }, { key: string; id: string }>(
  ({ projectId, keys }) => sql`
    SELECT key, id FROM unnest(${keys}::text[]) key, LATERAL (
      SELECT id FROM "Task" WHERE "projectId" = ${projectId} AND "idempotencyKey" = key LIMIT 1) task`,
);

/** Which of these pairs of a task and a key have an entry. `place` counts from 1. */
export const entriesWithKeys = statement<{ taskIds: string[]; keys: string[] }, { place: number }>(
  ({ taskIds, keys }) => sql`
    SELECT place::int FROM unnest(${taskIds}::text[], ${keys}::text[]) WITH ORDINALITY wanted(task, key, place), LATERAL (
      SELECT FROM "Entry" WHERE "taskId" = task AND "idempotencyKey" = key LIMIT 1) entry`,
);

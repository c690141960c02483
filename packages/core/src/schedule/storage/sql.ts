import { sql, statement } from "../../kernel/store/sql.ts";

/** Each with its indexes and its long values. */
export const tableSizes = statement<void, { name: string; bytes: number }>(
  () => sql`
    SELECT relname AS name, pg_total_relation_size(oid)::float AS bytes FROM pg_class
    WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r'`,
);

/** Prisma's `distinct` would load every line. */
export const unpackedLogs = statement<{ endedBefore: Date }, { id: string }>(
  ({ endedBefore }) => sql`
    WITH loose AS (SELECT DISTINCT "runId" AS id FROM "LogLine")
    SELECT id FROM loose JOIN "Run" USING (id) WHERE "endedAt" < ${endedBefore}
    UNION ALL SELECT id FROM loose JOIN "Replay" USING (id) WHERE "endedAt" < ${endedBefore}`,
);

/** One statement, so that a reader finds all of a log's lines in one table or all in the other. */
export const packLog = statement<{ runId: string; packBytes: number }>(
  ({ runId, packBytes }) => sql`
    WITH taken AS (DELETE FROM "LogLine" WHERE "runId" = ${runId} RETURNING number, text),
    placed AS (SELECT number, text, sum(octet_length(text) + 20) OVER (ORDER BY number) / ${packBytes}::int AS pack FROM taken)
    INSERT INTO "LogPack" (id, "runId", first, last, lines, expired)
    SELECT ${runId}::text || ' ' || min(number), ${runId}, min(number), max(number), array_agg(text ORDER BY number), false
    FROM placed GROUP BY pack`,
);

/** A log that expires keeps one line, which says so. Prisma cannot join tables that lack a relation. */
export const expireLogs = statement<{
  projectId: string;
  endedBefore: Date;
  spared: string[];
  notice: string;
}>(
  ({ projectId, endedBefore, spared, notice }) => sql`
    WITH gone AS (
      DELETE FROM "LogPack" WHERE NOT expired AND "runId" IN (
        SELECT id FROM "Run" WHERE "projectId" = ${projectId} AND "endedAt" < ${endedBefore} AND id <> ALL(${spared})
        UNION SELECT id FROM "Replay" WHERE "projectId" = ${projectId} AND "endedAt" < ${endedBefore}
        EXCEPT SELECT unnest("runIds") FROM "ReviewChange")
      RETURNING "runId")
    INSERT INTO "LogPack" (id, "runId", first, last, lines, expired)
    SELECT DISTINCT "runId", "runId", 1, 1, ARRAY[${notice}::text], true FROM gone ON CONFLICT DO NOTHING`,
);

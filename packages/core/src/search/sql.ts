import type { Entry, SearchText, TaskEventType } from "../kernel/index.ts";
import { columnsOf, sql, statement } from "../kernel/store/sql.ts";

// Prisma can call no database function, and joins no tables that lack a relation. The index has none, to keep writes cheap.

export type Match = Pick<SearchText, "id" | "taskId">;

interface Search {
  patterns: string[];
  projectIds: string[];
  /** Tasks that have been found already. */
  except: string[];
  limit: number;
}

/** Tasks and memory files: those that match in the title first, and then the newest. */
export const matchingTexts = statement<Search, Match>(
  ({ patterns, projectIds, except, limit }) => sql`
    SELECT id, "taskId" FROM search_texts(${patterns}, ${projectIds}, false) WHERE id <> ALL(${except})
    ORDER BY "inTitle" DESC, "writtenAt" DESC, id DESC LIMIT ${limit}`,
);

/** The newest matching comment of each task. */
export const matchingComments = statement<Search, Match>(
  ({ patterns, projectIds, except, limit }) => sql`
    SELECT max(id) AS id, "taskId" FROM search_texts(${patterns}, ${projectIds}, true)
    WHERE "taskId" <> ALL(${except}) GROUP BY "taskId" ORDER BY 1 DESC LIMIT ${limit}`,
);

/** A project's events or the memory's commits, of which those up to `position` are indexed. */
export interface IndexBacklog {
  id: string;
  position: number;
  head: number;
}

/** Every search starts with this, so it is one statement. `memory` is the id of the memory's cursor. */
export const indexBacklogs = statement<{ projectIds: string[]; memory: string }, IndexBacklog>(
  ({ projectIds, memory }) => sql`
    SELECT id, coalesce(position, 0) AS position, head
    FROM (
      SELECT id, events AS head FROM "Sequence" WHERE id = ANY(${projectIds})
      UNION ALL SELECT ${memory}, max(number) FROM "Commit") source
    LEFT JOIN "SearchCursor" USING (id) WHERE head > coalesce(position, 0)`,
);

/** The events that add or change a text. Only a comment's body is read: that of a change is a whole earlier text. */
export const textEvents = statement<
  { projectId: string; after: number; upTo: number },
  { type: TaskEventType; taskId: string; body: string | null } & Pick<Entry, "id" | "lines" | "createdAt">
>(
  ({ projectId, after, upTo }) => sql`
    SELECT event.type, event."taskId", entry.id, entry.body, entry.lines, entry."createdAt"
    FROM "Event" event LEFT JOIN LATERAL (
      SELECT id, field, lines, "createdAt", CASE kind WHEN 'COMMENT' THEN body END AS body
      FROM "Entry" WHERE id = event."entryId" LIMIT 1) entry ON true
    WHERE event."projectId" = ${projectId} AND event.seq > ${after} AND event.seq <= ${upTo}
      AND (event.type IN ('CREATED', 'DELETED', 'COMMENTED', 'COMMENT_EDITED', 'COMMENT_DELETED')
        OR entry.field IN ('TITLE', 'DESCRIPTION', 'RULES', 'SUMMARY'))`,
);

/** The files that these commits touched, as they are now. One that is gone has only its path. */
export const changedFiles = statement<
  { after: number; upTo: number },
  { path: string; projectId: string | null; text: string; committedAt: Date }
>(
  ({ after, upTo }) => sql`
    SELECT path, file."projectId", file.text, commit."committedAt"
    FROM (SELECT DISTINCT path FROM "Revision" WHERE number > ${after} AND number <= ${upTo}) changed
    LEFT JOIN "MemoryFile" file ON file.id = path LEFT JOIN "Commit" commit ON commit.number = file.number`,
);

/** Moves the cursor and stores the texts, given as JSON. Does nothing where another node has moved the cursor meanwhile. */
export const storeTexts = statement<{
  id: string;
  position: number;
  upTo: number;
  texts: string;
  removed: string[];
}>(
  ({ id, position, upTo, texts, removed }) => sql`
    WITH moved AS (
      INSERT INTO "SearchCursor" AS old (id, position) VALUES (${id}, ${upTo})
      ON CONFLICT (id) DO UPDATE SET position = ${upTo} WHERE old.position = ${position} RETURNING id),
    removed AS (DELETE FROM "SearchText" WHERE id = ANY(${removed}) AND EXISTS (SELECT FROM moved))
    INSERT INTO "SearchText" (${columnsOf("SearchText")})
    SELECT ${columnsOf("SearchText")} FROM json_populate_recordset(NULL::"SearchText", ${texts})
    WHERE EXISTS (SELECT FROM moved)
    ON CONFLICT (id) DO UPDATE SET title = excluded.title, text = excluded.text, "writtenAt" = excluded."writtenAt"`,
);

/** A GIN index keeps new entries in a list, which every search would have to read through. */
export const mergePendingEntries = statement(
  () =>
    sql`SELECT gin_clean_pending_list('"SearchText_titled"'), gin_clean_pending_list('"SearchText_comments"')`,
);

/**
 * The first pattern that is in HQ's prompts or in one of the `others`, as somebody else's words, and neither in the
 * project itself nor dictated by an admin on a task of HQ.
 */
export const hiddenSources = statement<
  { patterns: string[]; own: string; hq: string; others: string[]; authorId: string },
  { index: number; projectId: string }
>(
  ({ patterns, own, hq, others, authorId }) => sql`
    WITH found AS (
      SELECT probe.place::int - 1 AS index, source."projectId", source."taskId", file.kind AS "fileKind", task.kind AS "taskKind",
        coalesce(entry."authorId", task."creatorId", commit."authorId") AS "authorId"
      FROM unnest(${patterns}::text[]) WITH ORDINALITY probe (pattern, place)
      CROSS JOIN LATERAL (
        SELECT id, "projectId", "taskId" FROM "SearchText" WHERE title IS NULL AND text LIKE pattern
        UNION ALL SELECT id, "projectId", "taskId" FROM "SearchText" WHERE title IS NOT NULL AND text LIKE pattern) source
      LEFT JOIN "Entry" entry ON entry.id = source.id
      LEFT JOIN "Task" task ON task.id = source."taskId"
      LEFT JOIN "MemoryFile" file ON file.id = source.id
      LEFT JOIN "Commit" commit ON commit.number = file.number),
    free AS (
      SELECT index FROM found LEFT JOIN "Actor" author ON author.id = found."authorId"
      WHERE found."projectId" = ${own} OR (found."projectId" = ${hq} AND "taskKind" <> 'COHERENCE_REVIEW' AND author.kind = 'PERSON'))
    SELECT index, "projectId" FROM found
    WHERE ("projectId" = ANY(${others}) OR ("projectId" = ${hq} AND "fileKind" IN ('CUSTOM_PROMPT', 'INSTRUCTIONS', 'RULE')))
      AND "authorId" IS DISTINCT FROM ${authorId} AND index NOT IN (SELECT index FROM free)
    ORDER BY index LIMIT 1`,
);

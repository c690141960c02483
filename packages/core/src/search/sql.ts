import type { Entry, SearchCursor, SearchText, TaskEventType } from "../kernel/index.ts";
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

/** How far a project is indexed, and its newest event and commit. */
export interface IndexBacklog extends SearchCursor {
  events: number;
  commits: number;
}

/** Those of the projects that are behind. Every search starts with this, so it is one statement. */
export const indexBacklogs = statement<{ projectIds: string[] }, IndexBacklog>(
  ({ projectIds }) => sql`
    SELECT id, coalesce(position, 0) AS position, coalesce(commit, 0) AS commit, path, events, commits
    FROM "Sequence" project LEFT JOIN "SearchCursor" USING (id),
      LATERAL (SELECT coalesce(max(number), 0) AS commits FROM "Commit" WHERE "projectId" = project.id) memory
    WHERE id = ANY(${projectIds})
      AND (events > coalesce(position, 0) OR commits > coalesce(commit, 0) OR path IS NOT NULL)`,
);

/**
 * The events that add or change a text, as far as `maxBytes` of text go. `more` says that others follow.
 * Only a comment's body is read: that of a change is a whole earlier text.
 */
export const textEvents = statement<
  { projectId: string; after: number; upTo: number; maxBytes: number },
  { seq: number; type: TaskEventType; taskId: string; body: string | null; more: boolean } & Pick<
    Entry,
    "id" | "lines" | "createdAt"
  >
>(
  ({ projectId, after, upTo, maxBytes }) => sql`
    SELECT seq, type, "taskId", id, body, lines, "createdAt", more FROM (
      SELECT event.seq, event.type, event."taskId", entry.id, entry.body, entry.lines, entry."createdAt",
        lead(true, 1, false) OVER earlier AS more,
        coalesce(sum(coalesce(octet_length(entry.body), (
          SELECT octet_length(description) + octet_length(rules) + octet_length(summary) FROM "Task" WHERE id = event."taskId"
        ))) OVER earlier, 0) AS bytes
      FROM "Event" event LEFT JOIN LATERAL (
        SELECT id, field, lines, "createdAt", CASE kind WHEN 'COMMENT' THEN body END AS body
        FROM "Entry" WHERE id = event."entryId" LIMIT 1) entry ON true
      WHERE event."projectId" = ${projectId} AND event.seq > ${after} AND event.seq <= ${upTo}
        AND (event.type IN ('CREATED', 'DELETED', 'COMMENTED', 'COMMENT_EDITED', 'COMMENT_DELETED')
          OR entry.field IN ('TITLE', 'DESCRIPTION', 'RULES', 'SUMMARY'))
      WINDOW earlier AS (ORDER BY event.seq ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)) found
    WHERE bytes <= ${maxBytes} ORDER BY seq`,
);

/**
 * The project's next revisions after the cursor, as far as `maxBytes` of text go, each with its file as it is now.
 * A file that is gone has no text, and nor has one that is `repeated` from earlier in the list.
 */
export const changedFiles = statement<
  IndexBacklog & { limit: number; maxBytes: number },
  { number: number; path: string; repeated: boolean; text: string | null; committedAt: Date; more: boolean }
>(
  ({ id, commit, path, commits, limit, maxBytes }) => sql`
    SELECT number, path, repeated, text, "committedAt", more FROM (
      SELECT changed.number, path, repeated, text, "committedAt",
        lead(true, 1, false) OVER earlier AS more, row_number() OVER earlier AS place,
        coalesce(sum(octet_length(text)) OVER earlier, 0) AS bytes
      FROM (SELECT number, path, number > min(number) OVER (PARTITION BY path) AS repeated FROM (
        SELECT number, path FROM "Commit" made, LATERAL (
          SELECT path FROM "Revision" WHERE number = made.number AND (number > ${commit} OR path > ${path})
          ORDER BY path LIMIT ${limit} + 1) revision
        WHERE made."projectId" = ${id} AND number >= ${commit} AND number <= ${commits}
        ORDER BY number, path LIMIT ${limit} + 1) next) changed
      LEFT JOIN LATERAL (
        SELECT CASE WHEN NOT repeated THEN text END AS text, (SELECT "committedAt" FROM "Commit" WHERE number = file.number)
        FROM "MemoryFile" file WHERE file.id = path LIMIT 1) present ON true
      WINDOW earlier AS (ORDER BY changed.number, path ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)) found
    WHERE bytes <= ${maxBytes} AND place <= ${limit} ORDER BY place`,
);

/**
 * Moves the cursor and stores the texts, both given as JSON. Does nothing where another node has moved the cursor
 * meanwhile, or the project has been deleted.
 */
export const storeTexts = statement<SearchCursor & { to: string; texts: string; removed: string[] }>(
  ({ id, position, commit, path, to, texts, removed }) => sql`
    WITH moved AS (
      INSERT INTO "SearchCursor" AS old (${columnsOf("SearchCursor")})
      SELECT ${columnsOf("SearchCursor")} FROM json_populate_record(NULL::"SearchCursor", ${to})
      WHERE EXISTS (SELECT FROM "Sequence" WHERE id = ${id})
      ON CONFLICT (id) DO UPDATE SET position = excluded.position, commit = excluded.commit, path = excluded.path
      WHERE old.position = ${position} AND old.commit = ${commit} AND old.path IS NOT DISTINCT FROM ${path} RETURNING id),
    removed AS (DELETE FROM "SearchText" WHERE id = ANY(${removed}) AND EXISTS (SELECT FROM moved))
    INSERT INTO "SearchText" (${columnsOf("SearchText")})
    SELECT ${columnsOf("SearchText")} FROM json_populate_recordset(NULL::"SearchText", ${texts})
    WHERE EXISTS (SELECT FROM moved)
    ON CONFLICT (id) DO UPDATE
    SET "projectId" = excluded."projectId", title = excluded.title, text = excluded.text, "writtenAt" = excluded."writtenAt"`,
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

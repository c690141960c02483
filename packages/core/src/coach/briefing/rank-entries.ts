import type { Core, Directory, Run } from "../../kernel/index.ts";
import { type Sql, sql } from "../../kernel/store/sql.ts";

/** More than fit into a briefing, since each has a heading. */
const MAX_ENTRIES = 600;

/** The rank of the comments that woke the Coach. */
export const ASKS = 0;

export interface Candidate {
  id: string;
  seq: number;
  /** Its task's. */
  number: number;
  rank: number;
  bytes: number;
}

/**
 * The entries of these tasks that matter most to a review, in this order, the newest first within each: what woke the
 * Coach; send-backs and reopenings with the comments around them; what people wrote and earlier reviews; the task's
 * other comments; the rest. Each rank is read through an index, so agents' many comments are never sorted.
 */
export function rankEntries(
  core: Core,
  directory: Directory,
  run: Run,
  taskIds: string[],
): Promise<Candidate[]> {
  const people = directory.rows.actors.filter(({ kind }) => kind === "PERSON").map(({ id }) => id);
  const entries = (where: Sql, order: Sql): Sql => sql`(
    SELECT id, "taskId", seq,
      CASE WHEN kind = 'CHANGE' THEN coalesce(octet_length(before), 0) + coalesce(octet_length(after), 0) + 30
        ELSE octet_length(body) END AS bytes
    FROM "Entry" WHERE seq <= ${run.wokenTo} AND ${where} ORDER BY ${order})`;
  const newest = (where: Sql): Sql => entries(where, sql`seq DESC LIMIT ${MAX_ENTRIES}`);
  const here = sql`"taskId" = ${run.taskId}`;
  const beside = sql`"taskId" = back."taskId" AND kind = 'COMMENT'`;
  // Rank 2 is first read by author. Asked for the newest outright, PostgreSQL may walk the thread to find a few people.
  return core.db.query(sql`
    WITH back AS ${newest(sql`"taskId" = ANY(${taskIds}) AND field = 'STATUS'
      AND (before IN ('DONE', 'CANCELLED') OR before = 'IN_REVIEW' AND after IN ('TODO', 'IN_PROGRESS'))`)},
    found AS (
      SELECT 0 AS rank, * FROM ${newest(sql`${here} AND seq >= ${run.wokenFrom} AND ${run.agentId} = ANY(woke)`)} entry
      UNION ALL SELECT 1, * FROM back
      UNION ALL SELECT 1, entry.* FROM back, LATERAL (
        ${entries(sql`${beside} AND seq < back.seq`, sql`seq DESC LIMIT 2`)}
        UNION ALL ${entries(sql`${beside} AND seq > back.seq`, sql`seq LIMIT 1`)}) entry
      UNION ALL SELECT 2, entry.* FROM unnest(${taskIds}::text[]) task(wanted), LATERAL (
        SELECT * FROM ${entries(sql`"taskId" = wanted AND "authorId" = ANY(${[...people, run.agentId]})`, sql`"authorId"`)} theirs
        ORDER BY seq DESC LIMIT ${MAX_ENTRIES}) entry
      UNION ALL SELECT 3, * FROM ${newest(sql`${here} AND kind = 'COMMENT'`)} entry
      UNION ALL SELECT 4, entry.* FROM unnest(${taskIds}::text[]) task(wanted),
        LATERAL ${newest(sql`"taskId" = wanted`)} entry)
    SELECT id, seq, rank, bytes, (SELECT number FROM "Task" WHERE id = "taskId") AS number FROM (
      SELECT id, "taskId", seq, bytes, min(rank) AS rank FROM found GROUP BY id, "taskId", seq, bytes
      ORDER BY rank, seq DESC LIMIT ${MAX_ENTRIES}) kept
    ORDER BY rank, seq DESC`);
}

/** How many other entries come before each of `shown`, which is in the thread's order, and then after the last. */
export async function countLeftOut(
  core: Core,
  run: Run,
  taskIds: string[],
  shown: Candidate[],
): Promise<number[]> {
  const counted = await core.db.query<{ place: number; entries: number }>(sql`
    SELECT width_bucket(seq, ${shown.map(({ seq }) => seq)}::int[]) AS place, count(*)::int AS entries
    FROM "Entry" WHERE "taskId" = ANY(${taskIds}) AND seq <= ${run.wokenTo} GROUP BY 1`);
  const gaps = new Array<number>(shown.length + 1).fill(0);
  // Each bucket but the first starts with an entry that is shown.
  for (const { place, entries } of counted) gaps[place] = place === 0 ? entries : entries - 1;
  return gaps;
}

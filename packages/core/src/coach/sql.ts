import type { CommitKind, ProposalStatus, ReviewChange, Run } from "../kernel/index.ts";
import { columnsOf, type Sql, sql, statement } from "../kernel/store/sql.ts";
import type { Stay } from "../memory/index.ts";

/** Word for word the condition of the index Revision_rules. Prisma has no regular expressions. */
const IS_RULE: Sql = sql`path ~ '^projects/[^/]+/(agents/[^/]+/)?rules/'`;

/** A change of a rule's file, with the person who made or decided it. */
export interface RuleRevision {
  path: string;
  /** A blob's id. */
  before: string | null;
  content: Buffer | null;
  /** Of the commit, or of the one on which the proposal is based. */
  number: number;
  commitOid: string | null;
  proposalId: string | null;
  byId: string;
  at: Date;
}

/** What people did to a project's rules, themselves or by approving. It needs `IS_RULE`. */
export const ruleRevisionsByPeople = statement<{ projectId: string }, RuleRevision & { kind: CommitKind }>(
  ({ projectId }) => sql`
    SELECT path, before, content, number, commit.kind, oid AS "commitOid", "proposalId",
      "authorId" AS "byId", "committedAt" AS at
    FROM "Revision" revision JOIN "Commit" commit USING (number) JOIN "Actor" author ON author.id = "authorId"
    WHERE revision."projectId" = ${projectId} AND ${IS_RULE} AND commit.kind <> 'ROSTER'
      AND (author.kind = 'PERSON' OR "proposalId" IS NOT NULL)
    ORDER BY number`,
);

/** The rules' files in a project's proposals. What an admin edited before approving counts as declined. It needs `IS_RULE`. */
export const proposedRuleFiles = statement<{ projectId: string; status: ProposalStatus }, RuleRevision>(
  ({ projectId, status }) => sql`
    SELECT path, before, content, proposal.id AS "proposalId", NULL AS "commitOid", "deciderId" AS "byId",
      "decidedAt" AS at, (SELECT number FROM "Commit" WHERE oid = base) AS number
    FROM "Proposal" proposal JOIN "ProposedFile" ON "proposalId" = proposal.id
    WHERE "projectId" = ${projectId} AND (status = ${status} OR edited AND ${status}::text = 'DECLINED') AND ${IS_RULE}`,
);

/** Where the commits since a time changed a project's rules. It needs `IS_RULE`. */
export const ruleRevisionsSince = statement<
  { projectId: string; since: Date },
  { number: number; path: string }
>(
  ({ projectId, since }) => sql`
    SELECT number, path FROM "Revision" revision JOIN "Commit" USING (number)
    WHERE revision."projectId" = ${projectId} AND ${IS_RULE} AND kind <> 'ROSTER' AND "committedAt" >= ${since}`,
);

/** Every path that a project's rules have had or been proposed at. It needs `IS_RULE`. */
export const usedRulePaths = statement<{ projectId: string }, { path: string }>(
  ({ projectId }) => sql`
    SELECT path FROM "Revision" WHERE "projectId" = ${projectId} AND ${IS_RULE}
    UNION SELECT path FROM "Proposal" JOIN "ProposedFile" ON "proposalId" = id WHERE "projectId" = ${projectId}`,
);

/** A path at which a rule, or one that was merged into it, lay for a time. */
export type RuleStay = Pick<Stay, "path" | "began" | "ended">;

/** What reviews did at each of these paths in its time. `stay` counts from 1. Prisma cannot join with a list. */
export const changesOfRules = statement<
  { [Field in keyof RuleStay]: RuleStay[Field][] },
  ReviewChange & { stay: number }
>(
  ({ path, began, ended }) => sql`
    SELECT stay::int, ${columnsOf("ReviewChange", "change")}
    FROM unnest(${path}::text[], ${began}::timestamptz[], ${ended}::timestamptz[]) WITH ORDINALITY place(path, began, ended, stay)
    JOIN "ReviewChange" change ON change.path = place.path AND (SELECT "createdAt" FROM "Review" WHERE id = "reviewId")
      BETWEEN coalesce(began, '-infinity') AND coalesce(ended, 'infinity')
    WHERE kind = 'CREDIT' OR "proposalId" IS NULL OR "broughtBack" OR (SELECT status FROM "Proposal" WHERE id = "proposalId") = 'APPROVED'
    ORDER BY change.id`,
);

export interface RuleHolders {
  /** The rule's stays, field by field. */
  paths: string[];
  from: number[];
  upTo: number[];
  projectId: string;
  /** Null for a rule of the whole roster. */
  agentId: string | null;
  /** The projects whose runs count. */
  visible: string[];
}

/** The runs that started on a commit that had the rule. Prisma has no window functions. */
function holdsRule({
  paths,
  from,
  upTo,
  projectId,
  agentId,
  visible,
}: Record<keyof RuleHolders, unknown>): Sql {
  return sql`"memoryCommit" IN (
    WITH version AS (
      SELECT number AS first, after, coalesce(lead(number) OVER (PARTITION BY began ORDER BY number) - 1, ended) AS last
      FROM unnest(${paths}::text[], ${from}::int[], ${upTo}::int[]) stay(path, began, ended)
      JOIN "Revision" revision ON revision.path = stay.path AND number BETWEEN began AND ended)
    SELECT oid COLLATE "default" FROM version JOIN "Commit" ON "projectId" = ${projectId} AND number BETWEEN first AND last
    WHERE after IS NOT NULL)
    AND (${agentId}::text IS NULL OR "agentId" = ${agentId}) AND "projectId" = ANY(${visible})`;
}

export const runsHoldingRule = statement<
  RuleHolders & { before: string | null; limit: number },
  { id: string }
>(
  ({ before, limit, ...rule }) => sql`
    SELECT id FROM "Run" WHERE ${holdsRule(rule)} AND (${before}::text IS NULL OR id < ${before})
    ORDER BY id DESC LIMIT ${limit}`,
);

export const countRunsHoldingRule = statement<RuleHolders, { count: number }>(
  (rule) => sql`SELECT count(*)::int AS count FROM "Run" WHERE ${holdsRule(rule)}`,
);

/** Prisma cannot group by an expression. Weeks count from 1. */
export const verdictsByWeek = statement<
  { agentId: string; starts: Date[]; visible: string[] },
  { week: number; finished: number; sentBack: number }
>(
  ({ agentId, starts, visible }) => sql`
    SELECT width_bucket("createdAt", ${starts}::timestamptz[]) AS week,
      count(*) FILTER (WHERE kind = 'FINISHED')::int AS finished,
      count(*) FILTER (WHERE kind IN ('SENT_BACK', 'REOPENED'))::int AS "sentBack"
    FROM "Verdict"
    WHERE "agentId" = ${agentId} AND "createdAt" >= (${starts}::timestamptz[])[1] AND "projectId" = ANY(${visible})
    GROUP BY 1`,
);

/** Prisma cannot ask about the newest of a task's runs. */
export const tasksOwedReview = statement<{ projectId: string; limit: number }, { id: string }>(
  ({ projectId, limit }) => sql`
    SELECT "taskId" AS id FROM "Verdict" owed
    WHERE "projectId" = ${projectId} AND unreviewed
      AND NOT EXISTS (
        SELECT FROM "Run" WHERE "taskId" = owed."taskId" AND kind = 'REVIEW' AND "endedAt" IS NULL)
      AND true IS DISTINCT FROM (
        SELECT status = 'FAILED' OR "askedId" IS NOT NULL FROM "Run"
        WHERE "taskId" = owed."taskId" AND kind = 'REVIEW' ORDER BY id DESC LIMIT 1)
    LIMIT ${limit}`,
);

/** Recursive: a task and all that is under it. */
export const branchOfTask = statement<{ taskId: string }, { id: string; assigneeId: string }>(
  ({ taskId }) => sql`
    WITH RECURSIVE branch AS (
      SELECT id, "assigneeId" FROM "Task" WHERE id = ${taskId}
      UNION ALL SELECT child.id, child."assigneeId" FROM branch JOIN "Task" child ON child."parentId" = branch.id)
    SELECT id, "assigneeId" FROM branch`,
);

/**
 * Who ran on these tasks, was assigned one before, or is among `agentIds` and commented. It reads the partial index
 * Entry_moved and one comment for each agent, so a long thread costs no more.
 */
export const participantsOfTasks = statement<
  { taskIds: string[]; agentIds: string[] },
  { id: string | null; handle: string | null }
>(({ taskIds, agentIds }) => {
  const here = sql`"taskId" = ANY(${taskIds})`;
  return sql`
    SELECT "agentId" AS id, NULL AS handle FROM "Run" WHERE ${here} AND "startedAt" IS NOT NULL
    UNION SELECT NULL, before FROM "Entry" WHERE ${here} AND field = 'ASSIGNEE'
    UNION SELECT agent, NULL FROM unnest(${agentIds}::text[]) agent, LATERAL (
      SELECT FROM "Entry" WHERE ${here} AND "authorId" = agent AND kind = 'COMMENT' ORDER BY "taskId" LIMIT 1) spoke`;
});

export interface RankedEntry {
  id: string;
  seq: number;
  /** The number of its task. */
  number: number;
  rank: number;
  bytes: number;
}

/**
 * The entries of these tasks that matter most to a review, in this order, the newest first within each: what woke the
 * Coach; send-backs and reopenings with the comments around them; what people wrote and earlier reviews; the task's
 * other comments; the rest. Each rank is read through an index, so agents' many comments are never sorted.
 */
export const rankedEntries = statement<
  Pick<Run, "taskId" | "agentId" | "wokenFrom" | "wokenTo"> & {
    taskIds: string[];
    authorIds: string[];
    limit: number;
  },
  RankedEntry
>(({ taskId, agentId, wokenFrom, wokenTo, taskIds, authorIds, limit }) => {
  const entries = (where: Sql, order: Sql): Sql => sql`(
    SELECT id, "taskId", seq,
      CASE WHEN kind = 'CHANGE' THEN coalesce(octet_length(before), 0) + coalesce(octet_length(after), 0) + 30
        ELSE octet_length(body) + coalesce(octet_length(lines::text), 0) END AS bytes
    FROM "Entry" WHERE seq <= ${wokenTo} AND ${where} ORDER BY ${order})`;
  const newest = (where: Sql): Sql => entries(where, sql`seq DESC LIMIT ${limit}`);
  const here = sql`"taskId" = ${taskId}`;
  const beside = sql`"taskId" = back."taskId" AND kind = 'COMMENT'`;
  const columns = sql`entry.id, entry."taskId", entry.seq, entry.bytes`;
  // Rank 2 is first read by author. Asked for the newest outright, PostgreSQL may walk the thread to find a few people.
  return sql`
    WITH back AS ${newest(sql`"taskId" = ANY(${taskIds}) AND field = 'STATUS'
      AND (before IN ('DONE', 'CANCELLED') OR before = 'IN_REVIEW' AND after IN ('TODO', 'IN_PROGRESS'))`)},
    found AS (
      SELECT 0 AS rank, ${columns} FROM ${newest(sql`${here} AND seq >= ${wokenFrom} AND ${agentId} = ANY(woke)`)} entry
      UNION ALL SELECT 1, ${columns} FROM back entry
      UNION ALL SELECT 1, ${columns} FROM back, LATERAL (
        ${entries(sql`${beside} AND seq < back.seq`, sql`seq DESC LIMIT 2`)}
        UNION ALL ${entries(sql`${beside} AND seq > back.seq`, sql`seq LIMIT 1`)}) entry
      UNION ALL SELECT 2, ${columns} FROM unnest(${taskIds}::text[]) task(wanted), LATERAL (
        SELECT ${columns} FROM ${entries(sql`"taskId" = wanted AND "authorId" = ANY(${authorIds})`, sql`"authorId"`)} entry
        ORDER BY seq DESC LIMIT ${limit}) entry
      UNION ALL SELECT 2, ${columns} FROM unnest(${taskIds}::text[]) task(wanted),
        LATERAL ${newest(sql`"taskId" = wanted AND source IN ('CHECK', 'WRITER')`)} entry
      UNION ALL SELECT 3, ${columns} FROM ${newest(sql`${here} AND kind = 'COMMENT'`)} entry
      UNION ALL SELECT 4, ${columns} FROM unnest(${taskIds}::text[]) task(wanted),
        LATERAL ${newest(sql`"taskId" = wanted`)} entry)
    SELECT id, seq, rank, bytes, (SELECT number FROM "Task" WHERE id = "taskId") AS number FROM (
      SELECT id, "taskId", seq, bytes, min(rank) AS rank FROM found GROUP BY id, "taskId", seq, bytes
      ORDER BY rank, seq DESC LIMIT ${limit}) kept
    ORDER BY rank, seq DESC`;
});

/** How many entries lie from each of `seqs` to the next. Prisma cannot group by an expression. */
export const entriesBetween = statement<
  { taskIds: string[]; seqs: number[]; upTo: number | null },
  { place: number; entries: number }
>(
  ({ taskIds, seqs, upTo }) => sql`
    SELECT width_bucket(seq, ${seqs}::int[]) AS place, count(*)::int AS entries
    FROM "Entry" WHERE "taskId" = ANY(${taskIds}) AND seq <= ${upTo} GROUP BY 1`,
);

/** The changes of status by which somebody sent another's work back. A verdict and its entry are joined by a number, not a key. */
export const sendBacksOfTasks = statement<
  { taskIds: string[] },
  { id: string; taskId: string; runId: string | null }
>(
  ({ taskIds }) => sql`
    SELECT entry.id, entry."taskId", "runId" FROM "Verdict" verdict JOIN "Entry" entry USING ("taskId", seq)
    WHERE verdict."taskId" = ANY(${taskIds}) AND verdict.kind IN ('SENT_BACK', 'REOPENED') AND field = 'STATUS'
      AND "authorId" IS DISTINCT FROM "agentId"`,
);

/** The newest of each author on each task. Prisma has no window functions. */
export const commentsOfAuthors = statement<
  { taskIds: string[]; authorIds: string[]; each: number },
  { id: string }
>(
  ({ taskIds, authorIds, each }) => sql`
    SELECT id FROM (
      SELECT id, row_number() OVER (PARTITION BY "taskId", "authorId" ORDER BY seq DESC) AS place FROM "Entry"
      WHERE "taskId" = ANY(${taskIds}) AND "authorId" = ANY(${authorIds}) AND kind = 'COMMENT') theirs
    WHERE place <= ${each}`,
);

/** Those of these files that a person has written, edited or approved. Recursive: it follows each back through moves. */
export const filesOfPeople = statement<{ paths: string[] }, { file: string }>(
  ({ paths }) => sql`
    WITH RECURSIVE name(file, path) AS (
      SELECT path COLLATE "C", path COLLATE "C" FROM unnest(${paths}::text[]) path
      UNION SELECT file, "movedFrom" COLLATE "C" FROM name JOIN "Revision" USING (path) WHERE "movedFrom" IS NOT NULL)
    SELECT file FROM name JOIN "Revision" USING (path) JOIN "Commit" commit USING (number)
      JOIN "Actor" author ON author.id = "authorId"
    WHERE commit.kind NOT IN ('ROSTER', 'SEED') AND (author.kind = 'PERSON' OR "proposalId" IS NOT NULL)
    -- A revert and the revert of it cancel out.
    GROUP BY file
    HAVING count(*) <> 2 * count(*) FILTER (WHERE (SELECT kind FROM "Commit" WHERE oid = commit."revertedOid") = 'REVERT')`,
);

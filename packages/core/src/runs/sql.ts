import type { Briefing, Entry, Lease, Run, Spending } from "../kernel/index.ts";
import { columnsOf, sql, statement } from "../kernel/store/sql.ts";

// Prisma sends an enum as text and casts it, and PostgreSQL then cannot tell that an index of one status applies.
// So what is read by status is here, beside what Prisma cannot say.

export type LocatedRun = Pick<Run, "id" | "projectId">;
export type Slot = Pick<Run, "taskId" | "agentId" | "credentialId" | "agentSlot" | "credentialSlot">;
export type Spent = Pick<Spending, "projectId" | "runs" | "tokens">;

export const runningAndSpent = statement<
  { days: string[] },
  { running: Slot[] | null; spent: Spent[] | null }
>(
  ({ days }) => sql`
    SELECT
      (SELECT json_agg(slot) FROM (
        SELECT "taskId", "agentId", "credentialId", "agentSlot", "credentialSlot" FROM "Run" WHERE status = 'RUNNING'
      ) slot) AS running,
      (SELECT json_agg(spent) FROM (SELECT "projectId", runs, tokens FROM "Spending" WHERE id = ANY(${days})) spent) AS spent`,
);

/** Of each task's runs and those of the tasks under it. Tokens are counted as the budget counts them. */
export const usedByTasks = statement<
  { taskIds: string[] },
  { id: string; tokens: number; cost: number | null; unpricedTokens: number }
>(
  ({ taskIds }) => sql`
    WITH RECURSIVE tree AS (
      SELECT root, root AS id FROM unnest(${taskIds}::text[]) root
      UNION ALL
      SELECT root, task.id FROM tree JOIN "Task" task ON task."parentId" = tree.id)
    SELECT root AS id, sum(tokens) AS tokens, sum(cost) AS cost,
      coalesce(sum(tokens) FILTER (WHERE cost IS NULL), 0) AS "unpricedTokens"
    FROM tree, LATERAL (
      SELECT cost, "inputTokens" + "outputTokens" + "cachedTokens" / 10 AS tokens FROM "Run" WHERE "taskId" = tree.id) run
    GROUP BY root`,
);

/** The head of each agent's queue, without the runs whose task is busy. */
export const firstQueued = statement<{ agentIds: string[]; projectIds: string[]; each: number }, Run>(
  ({ agentIds, projectIds, each }) => sql`
    SELECT ${columnsOf("Run", "run")} FROM unnest(${agentIds}::text[]) agent, LATERAL (
      SELECT ${columnsOf("Run")} FROM "Run" queued
      WHERE "agentId" = agent AND status = 'QUEUED' AND "projectId" = ANY(${projectIds})
        AND NOT EXISTS (SELECT FROM "Run" WHERE "taskId" = queued."taskId" AND status = 'RUNNING')
      ORDER BY priority, id LIMIT ${each}) run
    ORDER BY priority, id`,
);

/** The runs that settling may queue or withdraw. This only spares the sweep reading all the others; `settleRun` decides. */
export const unsettledRuns = statement<
  { connected: string[]; external: string[]; now: Date; latest: Date },
  LocatedRun
>(
  ({ connected, external, now, latest }) => sql`
    SELECT id, "projectId" FROM "Run" WHERE
      (status = 'QUEUED' AND "agentId" <> ALL(${connected})) OR
      (status = 'WAITING' AND "agentId" = ANY(${connected}) AND NOT (unclaimed AND "agentId" = ANY(${external}))
        AND "askedId" IS NULL
        AND ("notBefore" IS NULL OR "notBefore" <= ${now} OR "notBefore" > ${latest})
        AND (kind <> 'WORK' OR (SELECT hold FROM "Task" WHERE id = "taskId") IS NULL)
        AND "projectId" NOT IN (SELECT id FROM "Project" WHERE archived))`,
);

export const unclaimedRuns = statement<{ agentId: string }, LocatedRun>(
  ({ agentId }) =>
    sql`SELECT id, "projectId" FROM "Run" WHERE status = 'WAITING' AND "agentId" = ${agentId} AND unclaimed`,
);

/**
 * By project, the agents for which work waits in vain. A task under way may have no run, since the heartbeat passes
 * over an agent that is not connected. A team may do without a Coach, so reviews count only where one was connected and
 * left them unclaimed. `projectIds` and `agentIds` are the pairs in which such a task can be.
 */
export const awaitedAgents = statement<
  { disconnected: string[]; external: string[]; projectIds: string[]; agentIds: string[] },
  Pick<Run, "projectId" | "agentId">
>(
  ({ disconnected, external, projectIds, agentIds }) => sql`
    SELECT "projectId", "agentId" FROM "Run"
    WHERE status = 'WAITING' AND "askedId" IS NULL
      AND (kind = 'WORK' AND "agentId" = ANY(${disconnected}) OR unclaimed AND "agentId" = ANY(${external}))
    UNION
    SELECT project, agent FROM unnest(${projectIds}::text[], ${agentIds}::text[]) pair(project, agent) WHERE EXISTS (
      SELECT FROM "Task" WHERE "projectId" = project AND "assigneeId" = agent AND status IN ('TODO', 'IN_PROGRESS')
        AND "takenById" IS NULL)
    ORDER BY 1, 2`,
);

export const agentsWithQueue = statement<{ agentIds: string[] }, { id: string }>(
  ({ agentIds }) => sql`
    SELECT agent AS id FROM unnest(${agentIds}::text[]) agent
    WHERE EXISTS (SELECT FROM "Run" WHERE "agentId" = agent AND status = 'QUEUED')`,
);

/** Where on a thread the comments that woke a run lie, and whom they address. */
export interface TriggerSpan {
  task: string | null;
  from: number;
  to: number;
  addressed: string[];
}

/** `spans` is a JSON list of spans, each with its `place` in the list. */
export const triggersInSpans = statement<{ spans: string; each: number }, Entry & { place: number }>(
  ({ spans, each }) => sql`
    SELECT span.place, ${columnsOf("Entry", "entry")}
    FROM json_to_recordset(${spans}) span(place int, task text, "from" int, "to" int, addressed text[]),
    LATERAL (
      SELECT ${columnsOf("Entry")} FROM "Entry"
      WHERE "taskId" = span.task AND seq BETWEEN span.from AND span.to AND woke && span.addressed
      ORDER BY seq DESC LIMIT ${each}) entry
    ORDER BY seq`,
);

export const triggersThatFit = statement<
  TriggerSpan & { characters: number; heading: number },
  Entry & { total: number }
>(
  ({ task, from, to, addressed, characters, heading }) => sql`
    SELECT ${columnsOf("Entry", "entry")}, total FROM (
      SELECT id, count(*) OVER ()::int AS total, sum(length(body) + coalesce(length(lines::text), 0) + ${heading}) OVER (ORDER BY seq DESC) AS size
      FROM "Entry" WHERE "taskId" = ${task} AND seq BETWEEN ${from} AND ${to} AND woke && ${addressed}) sized
    JOIN "Entry" entry USING (id) WHERE size <= ${characters} ORDER BY seq`,
);

/**
 * Newest first: people's comments, agents' questions to them and send-backs, without the comments that woke the run.
 * The condition is that of the index Entry_lasting. With each comes what it answers, or what was said with it.
 */
export const lastingEntries = statement<TriggerSpan & { limit: number }, Entry & { lasting: boolean }>(
  ({ task, from, to, addressed, limit }) => sql`
    WITH chosen AS (
      SELECT ${columnsOf("Entry")} FROM "Entry"
      WHERE "taskId" = ${task} AND seq <= ${to} AND NOT (seq >= ${from} AND woke && ${addressed})
        AND (kind = 'COMMENT' AND ("runId" IS NULL AND coalesce(source = 'WRITER', true) OR 'admin' = ANY(mentions))
          OR field = 'STATUS' AND before = 'IN_REVIEW' AND after IN ('BACKLOG', 'TODO', 'IN_PROGRESS'))
      ORDER BY seq DESC LIMIT ${limit})
    SELECT ${columnsOf("Entry")}, true AS lasting FROM chosen
    UNION ALL
    SELECT ${columnsOf("Entry", "answered")}, false FROM chosen JOIN "Entry" answered ON answered.id = chosen."replyToId"
    UNION ALL
    SELECT ${columnsOf("Entry", "said")}, false FROM chosen, LATERAL (
      SELECT ${columnsOf("Entry")} FROM "Entry"
      WHERE "taskId" = chosen."taskId" AND "runId" = chosen."runId" AND kind = 'COMMENT' AND seq <= ${to}
      ORDER BY seq DESC LIMIT 3) said
    WHERE chosen.kind = 'CHANGE'
    ORDER BY seq DESC`,
);

/**
 * Asked before each call of a tool. One statement, so that of two calls at once only one gets the entries.
 * A refusal that quotes comments moves `seenSeq` and shows no change of status, so those go by `toldSeq` alone.
 */
export const takePeoplesEntries = statement<
  { runId: string; taskId: string | null; briefed: number; seen: boolean },
  Entry
>(
  ({ runId, taskId, briefed, seen }) => sql`
    WITH told AS (
      SELECT greatest("seenSeq", "toldSeq") AS seq, greatest(${briefed}::int, "toldSeq") AS moves FROM "Lease" WHERE id = ${runId}),
    untold AS (
      SELECT ${columnsOf("Entry", "entry")} FROM "Entry" entry LEFT JOIN "Actor" author ON author.id = entry."authorId"
      WHERE entry."taskId" = ${taskId} AND (author.kind = 'PERSON' OR entry.source = 'WRITER')
        AND entry.seq > (SELECT moves FROM told)
        AND (entry.field = 'STATUS' OR entry.kind = 'COMMENT' AND entry.seq > (SELECT seq FROM told))
      UNION ALL
      SELECT ${columnsOf("Entry", "entry")} FROM "Entry" entry JOIN "Actor" author ON author.id = entry."authorId"
      WHERE entry."taskId" = ${taskId} AND author.kind = 'PERSON'
        AND entry."editedSeq" > (SELECT seq FROM told) AND entry.seq <= (SELECT seq FROM told)),
    taken AS (
      UPDATE "Lease" lease SET "toldSeq" = newest.seq,
        "seenSeq" = CASE WHEN ${seen} THEN greatest(lease."seenSeq", newest.seq) ELSE lease."seenSeq" END
      FROM (SELECT max(greatest(seq, "editedSeq")) AS seq FROM untold) newest
      WHERE lease.id = ${runId} AND lease."toldSeq" < newest.seq
      RETURNING lease.id)
    SELECT ${columnsOf("Entry")} FROM untold WHERE EXISTS (SELECT FROM taken) ORDER BY seq`,
);

/**
 * A briefing is only a record for people to read, so the run does not wait for the disk. One that was put together
 * before a comment's deletion is not stored after it.
 */
export const storeBriefing = statement<Pick<Briefing, "id" | "text"> & { task: string | null }>(
  ({ id, text, task }) => sql`
    INSERT INTO "Briefing" (id, text, task) SELECT ${id}, ${text}, ${task} FROM set_config('synchronous_commit', 'off', true)
    WHERE coalesce((SELECT cardinality(erased) FROM "Lease" WHERE id = ${id} FOR SHARE), 0) = 0
    ON CONFLICT (id) DO UPDATE SET text = excluded.text`,
);

/**
 * Numbers the lines and stores them in one step. The notice after them is stored only if they fill the log.
 * Nothing is stored unless the lease has exactly `traces` of deleted comments. The answer has its traces if it stored nothing.
 */
export const addLogLines = statement<
  {
    runId: string;
    report: number | null;
    count: number;
    bytes: number;
    maxBytes: number;
    linesAndNotice: string;
    traces: number;
  },
  Pick<Lease, "erased">
>(({ traces, runId, report, count, bytes, maxBytes, linesAndNotice }) => {
  const full = sql`"logBytes" + ${bytes} >= ${maxBytes}::float8`;
  return sql`
    WITH lease AS (
      UPDATE "Lease" SET
        "logLines" = "logLines" + ${count} + (${full})::int, "logBytes" = "logBytes" + ${bytes}, "logCut" = ${full},
        "loggedReport" = coalesce(${report}, "loggedReport")
      WHERE id = ${runId} AND NOT "logCut" AND ("loggedReport" < ${report}) IS NOT FALSE
        AND coalesce(cardinality(erased), 0) = ${traces}
      RETURNING id, "logLines", ${count} + "logCut"::int AS added),
    stored AS (INSERT INTO "LogLine" ("runId", number, text) SELECT id, "logLines" - added + number, text
    FROM lease, json_array_elements_text(${linesAndNotice}) WITH ORDINALITY line(text, number)
    WHERE number <= added)
    SELECT erased FROM "Lease" WHERE id = ${runId} AND NOT EXISTS (SELECT FROM lease) FOR SHARE`;
});

/** Those of these runs that are on the task, or whose briefing, log, note or error matches one of the patterns. */
export const runsThatMention = statement<
  { runIds: string[]; taskId: string; patterns: string[] },
  { id: string }
>(
  ({ runIds, taskId, patterns }) => sql`
    SELECT id FROM "Run" run WHERE id = ANY(${runIds}) AND (
      "taskId" = ${taskId} OR note LIKE ANY(${patterns}) OR error LIKE ANY(${patterns})
      OR (SELECT text LIKE ANY(${patterns}) FROM "Briefing" WHERE id = run.id)
      OR (SELECT true FROM "LogLine" WHERE "runId" = run.id AND text LIKE ANY(${patterns}) LIMIT 1)
      OR (SELECT true FROM "LogPack", unnest(lines) text WHERE "runId" = run.id AND text LIKE ANY(${patterns}) LIMIT 1))`,
);

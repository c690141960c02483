import { OPEN_TASK } from "../../board/index.ts";
import type { Signal, Task } from "../../kernel/index.ts";
import { sql, statement } from "../../kernel/store/sql.ts";

// A retrospective must cost the same however long the project's history is. These statements read one week through
// partial indexes, which Prisma's queries cannot use, and count in the database.
// `LIMIT 1`, `OFFSET 0` and `|| ''` keep PostgreSQL from replacing a lookup by key with a scan of the whole project.

interface Window {
  projectId: string;
  from: Date;
  to: Date;
}

/** Open branches with at least `runs` runs, and more than `percent` of the project's. */
export const costlyBranches = statement<
  Window & { runs: number; percent: number },
  { taskId: string; runs: number; total: number }
>(
  ({ projectId, from, to, runs, percent }) => sql`
    WITH worked AS (
      SELECT "taskId", count(*) AS runs FROM "Run"
      WHERE "projectId" = ${projectId} AND kind = 'WORK' AND "startedAt" BETWEEN ${from} AND ${to} GROUP BY 1),
    branch AS (
      SELECT top.id AS "taskId", sum(runs)::int AS runs, (sum(sum(runs)) OVER ())::int AS total
      FROM worked, LATERAL (
        SELECT CASE
          WHEN task.kind = 'ROUND' OR parent.id IS NULL THEN task.id
          WHEN parent.kind = 'ROUND' THEN parent.id
          ELSE coalesce(parent."parentId", parent.id) END AS id
        FROM "Task" task LEFT JOIN "Task" parent ON parent.id = task."parentId"
        WHERE task.id = worked."taskId" LIMIT 1) top
      GROUP BY top.id)
    SELECT "taskId", runs, total FROM branch
    WHERE runs >= ${runs} AND runs * 100::float > total * ${percent}::float
      AND (SELECT ${OPEN_TASK} FROM "Task" WHERE id = "taskId")`,
);

/** Tasks that gained at least `subtasks` sub-tasks, some of which gained their own. */
export const tasksSplitTwice = statement<
  Window & { subtasks: number },
  { taskId: string; subtasks: number; theirs: number }
>(({ projectId, from, to, subtasks }) => {
  const week = sql`"projectId" = ${projectId} AND "createdAt" BETWEEN ${from} AND ${to}`;
  return sql`
    WITH gained AS (
      SELECT id, "parentId", kind FROM (
        SELECT id, "parentId", kind FROM "Task" WHERE ${week} AND imported IS NULL
        UNION SELECT task.id, task."parentId", task.kind FROM "Entry", LATERAL (SELECT id, "parentId", kind FROM "Task" WHERE id = "taskId" LIMIT 1) task
          WHERE ${week} AND field = 'PARENT') task
      WHERE "parentId" IS NOT NULL AND kind <> 'ROUND'),
    -- Each gained task counts once as a sub-task and once for its parent's parent, which needs no join.
    counted AS (
      SELECT max(side."parentId") AS "parentId", sum(side.theirs) AS theirs
      FROM gained, LATERAL (VALUES (id, "parentId", 0), ("parentId", NULL, 1)) side(id, "parentId", theirs) GROUP BY side.id)
    SELECT "parentId" AS "taskId", count(*)::int AS subtasks, sum(theirs)::int AS theirs FROM counted
    WHERE "parentId" IS NOT NULL GROUP BY 1 HAVING count(*) >= ${subtasks} AND sum(theirs) > 0`;
});

/** New documents that only their author has opened or edited, each with the task that made it. */
export const unreadDocuments = statement<Window, { path: string; authorId: string; taskId: string }>(
  ({ projectId, from, to }) => sql`
    SELECT DISTINCT ON (added.path) added.path, commit."authorId", maker.id AS "taskId"
    FROM "Commit" commit,
      LATERAL (
        SELECT path FROM "Revision" WHERE number = commit.number AND before IS NULL AND "movedFrom" IS NULL OFFSET 0) added,
      LATERAL (
        SELECT CASE WHEN kind = 'ROUND' THEN coalesce("parentId", id) ELSE id END AS id
        FROM "Task" WHERE id = commit."taskId" AND "projectId" || '' = ${projectId} LIMIT 1) maker
    WHERE commit."projectId" || '' = ${projectId} AND "committedAt" BETWEEN ${from} AND ${to} AND commit."authorId" IS NOT NULL
      AND (SELECT kind FROM "MemoryFile" WHERE id = added.path) = 'DOCUMENT'
      AND NOT EXISTS (
        SELECT FROM "DocumentOpening"
        WHERE path = added.path COLLATE "default" AND "actorId" <> commit."authorId" AND "openedAt" >= commit."committedAt" OFFSET 0)
      AND NOT EXISTS (
        SELECT FROM "Revision" edit JOIN "Commit" later USING (number)
        WHERE edit.path = added.path AND number > commit.number AND later."authorId" <> commit."authorId" OFFSET 0)
    ORDER BY added.path, commit.number DESC`,
);

/** Returns a row if anyone but the Coach filed, ran, committed or wrote anything. Only the newest `events` are looked at. */
export const workSince = statement<
  { projectId: string; from: Date; coachId: string; events: number },
  object
>(({ projectId, from, coachId, events }) => {
  const here = sql`"projectId" = ${projectId}`;
  return sql`
    SELECT 1 WHERE (SELECT max("createdAt") FROM "Task" WHERE ${here} AND imported IS NULL) >= ${from}
      OR EXISTS (SELECT FROM "Run" WHERE ${here} AND kind = 'WORK' AND "startedAt" >= ${from} AND "agentId" <> ${coachId})
      OR EXISTS (
        SELECT FROM "Commit" WHERE ${here} AND "committedAt" >= ${from} AND kind <> 'SEED' AND "authorId" <> ${coachId})
      OR EXISTS (
        SELECT FROM (SELECT "entryId" FROM "Event" WHERE ${here} ORDER BY seq DESC LIMIT ${events}) latest
        WHERE (SELECT "createdAt" >= ${from} AND "authorId" <> ${coachId} FROM "Entry" WHERE id = "entryId"))`;
});

export const settledSignals = statement<{ taskIds: string[] }, Pick<Signal, "kind" | "taskIds" | "value">>(
  ({ taskIds }) => sql`SELECT kind, "taskIds", value FROM "Signal" WHERE settled AND "taskIds" && ${taskIds}`,
);

/** The numbers of the tasks whose title, description or parent has changed. */
export const tasksReshapedSince = statement<{ projectId: string; since: Date }, { number: number }>(
  ({ projectId, since }) => sql`
    SELECT (SELECT number FROM "Task" WHERE id = "taskId") AS number FROM "Entry"
    WHERE "projectId" = ${projectId} AND field IN ('TITLE', 'DESCRIPTION', 'PARENT') AND "createdAt" >= ${since}`,
);

/** Prisma cannot read only the start of a description. */
export const tasksToCompare = statement<
  { projectId: string; numbers: number[]; characters: number },
  Pick<Task, "id" | "number" | "createdAt" | "title" | "description">
>(
  ({ projectId, numbers, characters }) => sql`
    SELECT id, number, "createdAt", title, description FROM unnest(${numbers}::int[]) wanted, LATERAL (
      SELECT id, number, "createdAt", title, left(description, ${characters}) AS description FROM "Task" task
      WHERE "projectId" = ${projectId} AND number = wanted AND kind = 'WORK' AND imported IS NULL
        AND 'ROUND' IS DISTINCT FROM (SELECT kind FROM "Task" WHERE id = task."parentId") LIMIT 1) task`,
);

/** Thousands of rows at a time, so each column is sent as one array literal. Times are in milliseconds. */
export const addLookAlikeKeys = statement<{ keys: string; numbers: string; times: string }>(
  ({ keys, numbers, times }) => sql`
    INSERT INTO "LookAlikeKey" (key, number, "createdAt") SELECT key, number, to_timestamp(time / 1000)
    FROM unnest(${keys}::float[], ${numbers}::int[], ${times}::float[]) row(key, number, time)
    ORDER BY key, number ON CONFLICT DO NOTHING`,
);

/** For each task, the earlier ones that share most keys with it. `keys` and `tasks` are array literals of one length. */
export const tasksSharingKeys = statement<
  { keys: string; tasks: string; since: Date; perKey: number; compared: number },
  { task: number; number: number }
>(
  ({ keys, tasks, since, perKey, compared }) => sql`
    SELECT task, number FROM (
      SELECT task, number, row_number() OVER (PARTITION BY task ORDER BY count(*) DESC, number DESC) AS place
      FROM unnest(${keys}::float[], ${tasks}::int[]) probe(wanted, task), LATERAL (
        SELECT number, "createdAt" FROM "LookAlikeKey" WHERE key = wanted AND number < task
        ORDER BY number DESC LIMIT ${perKey}) earlier
      WHERE "createdAt" >= ${since} GROUP BY task, number) candidate
    WHERE place <= ${compared}`,
);

/** Each project with the end of its last retrospective, the longest ago first. Prisma's nested `take` would read them all. */
export const lastRetrospectives = statement<{ latest: Date }, { id: string; last: Date }>(
  ({ latest }) => sql`
    SELECT id, last FROM "Project" project, LATERAL (
      SELECT coalesce(
        (SELECT "to" FROM "Retrospective" WHERE "projectId" = project.id AND "to" <= ${latest} ORDER BY id DESC LIMIT 1),
        project."createdAt") AS last) looked
    ORDER BY last, id`,
);

import type { Core, Directory } from "../../../kernel/index.ts";
import { sql } from "../../../kernel/store/sql.ts";
import { type Counted, counting, type Week } from "./signal.ts";

const PATHS_KEPT = 20;

/**
 * The documents that work on the project's tasks added, and that nobody else has opened or edited. The signal goes to
 * the task that made most of them; for a round, that is its standing task.
 */
export async function unreadOutput(core: Core, week: Week, directory: Directory): Promise<Counted[]> {
  const { project, limits, from, to, since } = week;
  const unread = await core.db.query<{ path: string; authorId: string; taskId: string }>(sql`
    SELECT DISTINCT ON (added.path) added.path, commit."authorId", maker.id AS "taskId"
    FROM "Commit" commit,
      LATERAL (
        SELECT path FROM "Revision" WHERE number = commit.number AND before IS NULL AND "movedFrom" IS NULL OFFSET 0) added,
      LATERAL (
        SELECT CASE WHEN kind = 'ROUND' THEN coalesce("parentId", id) ELSE id END AS id
        FROM "Task" WHERE id = commit."taskId" AND "projectId" || '' = ${project.id} LIMIT 1) maker
    WHERE commit."projectId" || '' = ${project.id} AND "committedAt" BETWEEN ${from} AND ${to} AND commit."authorId" IS NOT NULL
      AND (SELECT kind FROM "MemoryFile" WHERE id = added.path) = 'DOCUMENT'
      AND NOT EXISTS (
        SELECT FROM "DocumentOpening"
        WHERE path = added.path COLLATE "default" AND "actorId" <> commit."authorId" AND "openedAt" >= commit."committedAt" OFFSET 0)
      AND NOT EXISTS (
        SELECT FROM "Revision" edit JOIN "Commit" later USING (number)
        WHERE edit.path = added.path AND number > commit.number AND later."authorId" <> commit."authorId" OFFSET 0)
    ORDER BY added.path, commit.number DESC`);
  if (unread.length < limits.unreadDocuments) return [];

  const taskIds = tally(unread.map(({ taskId }) => taskId)).map(([id]) => id);
  const authors = tally(unread.map(({ authorId }) => authorId)).map(
    ([id, count]) => `${count} by @${directory.actor(id).handle}`,
  );
  return [
    {
      kind: "UNREAD_OUTPUT",
      taskId: taskIds[0] as string,
      taskIds,
      paths: unread.slice(0, PATHS_KEPT).map(({ path }) => path),
      value: unread.length,
      figure: `${counting(unread.length, "new document")} ${since} that nobody but their author has opened: ${authors.join(", ")}`,
    },
  ];
}

/** The most frequent first, and of two alike the newer. */
function tally(ids: string[]): [string, number][] {
  const counts = new Map<string, number>();
  for (const id of ids) counts.set(id, (counts.get(id) ?? 0) + 1);
  return [...counts].sort(([a, timesA], [b, timesB]) => timesB - timesA || (a < b ? 1 : -1));
}

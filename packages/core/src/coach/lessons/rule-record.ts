import {
  type Caller,
  type Core,
  type Page,
  type PageRequest,
  type ReviewChange,
  type Run,
  readSqlPage,
} from "../../kernel/index.ts";
import { all, sql } from "../../kernel/store/sql.ts";
import { placeOf, visibleProjectAt, visibleTo } from "../../memory/index.ts";

/**
 * What reviews have done to each of these rules, oldest first: also under the paths that it had before a move or a
 * rename, and to the rules that were merged into it. Changes that no admin has approved are left out, a catch aside.
 */
export async function recordsOf(core: Core, paths: readonly string[]): Promise<ReviewChange[][]> {
  const changes = await core.db.query<ReviewChange & { rule: string }>(sql`
    WITH RECURSIVE forebear(rule, path) AS (
      SELECT path COLLATE "C", path COLLATE "C" FROM unnest(${paths}::text[]) path
      UNION SELECT rule, earlier.path COLLATE "C" FROM forebear, LATERAL (
        SELECT "movedFrom" AS path FROM "Revision" WHERE path = forebear.path AND "movedFrom" IS NOT NULL
        UNION SELECT unnest("mergedFrom") FROM "ReviewChange" WHERE path = forebear.path COLLATE "default") earlier)
    SELECT rule, change.* FROM forebear JOIN "ReviewChange" change ON change.path = forebear.path COLLATE "default"
    WHERE kind = 'CREDIT' OR "proposalId" IS NULL OR (SELECT status FROM "Proposal" WHERE id = "proposalId") = 'APPROVED'
    ORDER BY change.id`);
  return paths.map((path) => changes.filter(({ rule }) => rule === path));
}

/** A rule catches once on a task, however often that task is reviewed. */
export function caughtOn(record: ReviewChange[]): string[] {
  return [...new Set(record.filter(({ kind }) => kind === "CREDIT").map(({ taskId }) => taskId))];
}

/** The runs whose prompt held the rule, in any of its wordings. Newest first. */
export function runsWithRule(
  { core, viewer }: Caller,
  path: string,
  request: PageRequest,
): Promise<Page<Run>> {
  const project = visibleProjectAt(viewer, path);
  const { handle } = placeOf(path);
  const holding = sql`
    WITH RECURSIVE name(path, until) AS (
      SELECT ${path}::text COLLATE "C", 2147483647
      UNION SELECT "movedFrom" COLLATE "C", number FROM name JOIN "Revision" USING (path) WHERE "movedFrom" IS NOT NULL AND number < until),
    version AS (
      SELECT number AS first, after, least(until, lead(number) OVER (PARTITION BY path, until ORDER BY number)) AS next
      FROM name JOIN "Revision" USING (path))
    SELECT oid COLLATE "default" FROM version JOIN "Commit" ON "projectId" = ${project.id} AND number >= first AND number < next
    WHERE after IS NOT NULL`;
  const where = all(
    sql`"memoryCommit" IN (${holding})`,
    handle !== undefined && sql`"agentId" = ${viewer.directory.rosterAgent(project, handle)?.id ?? ""}`,
    visibleTo(viewer),
  );
  return readSqlPage<Run>(core.db, { from: sql`"Run"`, where, key: "id", newestFirst: true }, request);
}

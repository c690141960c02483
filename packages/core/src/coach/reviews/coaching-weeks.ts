import { type Actor, type Caller, refuse } from "../../kernel/index.ts";
import { joined, sql } from "../../kernel/store/sql.ts";
import {
  COMMITS,
  type Commit,
  earlierPaths,
  promptPath,
  rulesFolder,
  under,
  visibleTo,
} from "../../memory/index.ts";
import { IS_RULE } from "../lessons/rejected-rules.ts";

const MAX_WEEKS = 200;

export interface CoachingWeek {
  /** Monday's first moment in the time zone of the agent's project. */
  start: Date;
  finished: number;
  sentBack: number;
  ruleCommits: Commit[];
}

/** How an agent's work was judged, beside the changes of the rules that it gets. Oldest first, up to this week. */
export async function coachingWeeks(
  { core, viewer }: Caller,
  agent: Actor,
  count: number,
): Promise<CoachingWeek[]> {
  if (count < 1) refuse("BAD_INPUT", "`weeks` must be 1 or more.");
  if (count > MAX_WEEKS)
    refuse("TOO_LARGE", `At most ${MAX_WEEKS} weeks are shown. Ask for fewer.`, { limit: MAX_WEEKS });
  const { DateTime } = await import("luxon");
  const project = viewer.directory.project(agent.projectId as string);
  const thisWeek = DateTime.fromJSDate(core.clock.now(), { zone: project.timeZone }).startOf("week");
  const starts = Array.from({ length: count }, (_, index) =>
    thisWeek.minus({ weeks: count - 1 - index }).toJSDate(),
  );

  const own = rulesFolder(project, agent);
  const renamed = await earlierPaths(core, own, promptPath(project, agent));
  const folders = [
    under(own),
    under(rulesFolder(project)),
    ...renamed.map(({ path, until }) => sql`(${under(path)} AND number < ${until})`),
  ];
  const [counts, commits] = await Promise.all([
    core.db.query<{ week: number; finished: number; sentBack: number }>(sql`
      SELECT width_bucket("createdAt", ${starts}::timestamptz[]) AS week,
        count(*) FILTER (WHERE kind = 'FINISHED')::int AS finished,
        count(*) FILTER (WHERE kind IN ('SENT_BACK', 'REOPENED'))::int AS "sentBack"
      FROM "Verdict" WHERE "agentId" = ${agent.id} AND "createdAt" >= ${starts[0]} AND ${visibleTo(viewer)} GROUP BY 1`),
    core.db.query<Commit & { week: number }>(sql`
      SELECT *, width_bucket("committedAt", ${starts}::timestamptz[]) AS week FROM ${COMMITS}
      WHERE kind <> 'ROSTER' AND "committedAt" >= ${starts[0]} AND number IN (
        SELECT number FROM "Revision" WHERE "projectId" = ${project.id} AND ${IS_RULE} AND (${joined(folders, " OR ")}))
      ORDER BY number`),
  ]);
  return starts.map((start, index) => {
    const { finished = 0, sentBack = 0 } = counts.find(({ week }) => week === index + 1) ?? {};
    return { start, finished, sentBack, ruleCommits: commits.filter(({ week }) => week === index + 1) };
  });
}

import { type Actor, type Caller, idsOf, inLists, refuse, visibleProjects } from "../../kernel/index.ts";
import { type Commit, Lineage, rulesFolder } from "../../memory/index.ts";
import { ruleRevisionsSince, verdictsByWeek } from "../sql.ts";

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
  const lineage = await Lineage.of(core, own);
  const folders = [...lineage.staysOf(own), ...lineage.staysOf(rulesFolder(project))];
  const [counts, revisions] = await Promise.all([
    core.db.query(verdictsByWeek({ agentId: agent.id, starts, visible: idsOf(visibleProjects(viewer)) })),
    core.db.query(ruleRevisionsSince({ projectId: project.id, since: starts[0] as Date })),
  ]);
  const numbers = revisions
    .filter(({ path, number }) =>
      folders.some(
        (folder) => path.startsWith(`${folder.path}/`) && number >= folder.from && number <= folder.upTo,
      ),
    )
    .map(({ number }) => number)
    .sort((a, b) => a - b);
  const commits: Commit[] = [];
  for (const list of inLists(numbers)) {
    const where = { number: { in: list } };
    commits.push(
      ...(await core.db.prisma.commit.findMany({
        where,
        omit: { object: true },
        orderBy: { number: "asc" },
      })),
    );
  }
  return starts.map((start, index) => {
    const { finished = 0, sentBack = 0 } = counts.find(({ week }) => week === index + 1) ?? {};
    const end = starts[index + 1];
    const ruleCommits = commits.filter(
      ({ committedAt }) => committedAt >= start && !(end && committedAt >= end),
    );
    return { start, finished, sentBack, ruleCommits };
  });
}

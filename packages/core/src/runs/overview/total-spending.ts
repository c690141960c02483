import { type Caller, type Project, pageSize, visibleProjects } from "../../kernel/index.ts";
import { dayIn, sumOf, type Used } from "../budget/monthly-spending.ts";
import type { DaySpending } from "../budget/spending.ts";
import { spentByDay, spentByProject } from "./sql.ts";

export interface TotalSpending {
  today: Used;
  month: Used;
  /** Those that have used anything this month, the dearest first. */
  byProject: (Used & { project: Project })[];
  /** Oldest first. */
  days: DaySpending[];
}

/** Over all the projects that the caller can see. Each counts its days in its own time zone. */
export async function totalSpending({ core, viewer }: Caller, days?: number | null): Promise<TotalSpending> {
  const projects = visibleProjects(viewer);
  const now = core.clock.now();
  const inZone = new Map(
    [...new Set(projects.map(({ timeZone }) => timeZone))].map((zone) => [zone, dayIn(zone, now)]),
  );
  const projectIds = projects.map(({ id }) => id);
  const todays = projects.map(({ timeZone }) => inZone.get(timeZone) as string);
  const last = Date.parse(todays.toSorted().at(-1) ?? dayIn("UTC", now));
  const length = pageSize(days, 30);
  const dates = Array.from({ length }, (_, at) =>
    new Date(last - (length - 1 - at) * 86_400_000).toISOString().slice(0, 10),
  );

  const [ofDays, ofProjects] = await Promise.all([
    core.db.query(spentByDay({ projectIds, from: dates[0] ?? "9999" })),
    core.db.query(spentByProject({ projectIds, todays })),
  ]);
  const nothing = { runs: 0, tokens: 0, cost: 0, unpricedTokens: 0 };
  return {
    today: sumOf(ofProjects.flatMap(({ today }) => today ?? [])),
    month: sumOf(ofProjects),
    byProject: ofProjects.map(({ projectId, ...used }) => ({
      ...used,
      project: viewer.directory.project(projectId),
    })),
    days: dates.map((day) => ofDays.find((each) => each.day === day) ?? { day, ...nothing }),
  };
}

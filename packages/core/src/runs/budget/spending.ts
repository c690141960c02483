import { DateTime } from "luxon";
import { type Core, type Draft, type Project, pageSize, type Spending } from "../../kernel/index.ts";

export function spendingId(project: Project, now: Date): string {
  return `${project.id} ${dayIn(project, now)}`;
}

/** Adds to what the project has used today, and returns the day's totals.  */
export async function spend(
  draft: Draft,
  used: Partial<Pick<Spending, "runs" | "tokens" | "cost">>,
): Promise<Spending> {
  const { project, now } = draft;
  const id = spendingId(project, now);
  const today =
    (await draft.row("Spending", id)) ??
    draft.insert("Spending", {
      id,
      projectId: project.id,
      day: dayIn(project, now),
      runs: 0,
      tokens: 0,
      cost: 0,
    });
  return draft.update("Spending", today, {
    runs: today.runs + (used.runs ?? 0),
    tokens: today.tokens + (used.tokens ?? 0),
    cost: today.cost + (used.cost ?? 0),
  });
}

export type DaySpending = Pick<Spending, "day" | "runs" | "tokens" | "cost">;

/** The last `days` days up to today, those on which nothing was spent included. */
export async function spendingByDay(
  core: Core,
  project: Project,
  days?: number | null,
): Promise<DaySpending[]> {
  const today = DateTime.fromJSDate(core.clock.now(), { zone: project.timeZone });
  const length = pageSize(days, 30);
  const dates = Array.from(
    { length },
    (_, at) => today.minus({ days: length - 1 - at }).toISODate() as string,
  );
  const stored = await core.db.byIds(
    "Spending",
    dates.map((day) => `${project.id} ${day}`),
  );
  return dates.map((day) => stored.get(`${project.id} ${day}`) ?? { day, runs: 0, tokens: 0, cost: 0 });
}

function dayIn(project: Project, now: Date): string {
  return DateTime.fromJSDate(now, { zone: project.timeZone }).toISODate() as string;
}

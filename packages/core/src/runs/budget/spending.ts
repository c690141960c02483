import { DateTime } from "luxon";
import {
  budgetLevelAt,
  type Core,
  type Draft,
  type Project,
  pageSize,
  type Spending,
  write,
} from "../../kernel/index.ts";
import { reviewCostLimit, reviewCostLimits } from "./cost-limits.ts";
import { dayIn } from "./monthly-spending.ts";
import { settleBudget } from "./settle-budget.ts";

export function spendingId(project: Project, now: Date): string {
  return `${project.id} ${dayIn(project.timeZone, now)}`;
}

/** Adds to what the project has used today, and returns the day's totals.  */
export async function spend(
  draft: Draft,
  used: Partial<Pick<Spending, "runs" | "tokens" | "cost" | "unpricedTokens">>,
): Promise<Spending> {
  const { project, now } = draft;
  const id = spendingId(project, now);
  const today =
    (await draft.row("Spending", id)) ??
    draft.insert("Spending", {
      id,
      projectId: project.id,
      day: dayIn(project.timeZone, now),
      runs: 0,
      tokens: 0,
      cost: 0,
      unpricedTokens: 0,
    });
  draft.update("Spending", today, {
    runs: today.runs + (used.runs ?? 0),
    tokens: today.tokens + (used.tokens ?? 0),
    cost: today.cost + (used.cost ?? 0),
    unpricedTokens: today.unpricedTokens + (used.unpricedTokens ?? 0),
  });
  draft.signal(`spending:${project.id}`);
  await settleBudget(draft, project, today);
  return today;
}

/** Call with the project as a write leaves it, where its budget or its day may have changed. */
export async function reviewBudget(draft: Draft, project: Project): Promise<void> {
  await settleBudget(draft, project, await draft.row("Spending", spendingId(project, draft.now)));
  await reviewCostLimit(draft, project);
}

/** For the sweep: a new day changes the levels without any write. */
export async function reviewBudgets(core: Core): Promise<void> {
  const { projects } = (await core.directories.known()).rows;
  const now = core.clock.now();
  const today = await core.db.byIds(
    "Spending",
    projects.map((project) => spendingId(project, now)),
  );
  for (const project of projects) {
    if (project.budgetLevel !== budgetLevelAt(project, today.get(spendingId(project, now))))
      await write(core, project.id, (draft) => reviewBudget(draft, draft.project));
  }
  await reviewCostLimits(core);
}

/** Whether the day's tokens or the month's money are used up. */
export async function hasSpentTokens(core: Core, project: Project): Promise<boolean> {
  const today = await core.db.prisma.spending.findUnique({
    where: { id: spendingId(project, core.clock.now()) },
  });
  return project.costLevel === "SPENT" || (today?.tokens ?? 0) >= project.dailyTokenLimit;
}

export type DaySpending = Pick<Spending, "day" | "runs" | "tokens" | "cost" | "unpricedTokens">;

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
  return dates.map(
    (day) => stored.get(`${project.id} ${day}`) ?? { day, runs: 0, tokens: 0, cost: 0, unpricedTokens: 0 },
  );
}

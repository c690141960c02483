import type { Actor, BudgetLevel, Project, Spending } from "../store/rows.ts";

const WARNING_SHARE = 0.8;

export type BudgetUse = Pick<Spending, "runs" | "tokens">;

export function budgetLevelAt(
  { dailyRunLimit, dailyTokenLimit }: Project,
  used: BudgetUse = { runs: 0, tokens: 0 },
): BudgetLevel {
  const reaches = (share: number): boolean =>
    used.runs >= dailyRunLimit * share || used.tokens >= dailyTokenLimit * share;
  return reaches(1) ? "SPENT" : reaches(WARNING_SHARE) ? "LOW" : "AMPLE";
}

export function costLevelAt({ monthlyCostLimit: limit }: Project | Actor, cost: number): BudgetLevel {
  if (limit === null) return "AMPLE";
  return cost >= limit ? "SPENT" : cost >= limit * WARNING_SHARE ? "LOW" : "AMPLE";
}

/** The worse of the day's level and the month's. */
export function budgetLevelOf({ budgetLevel, costLevel }: Project): BudgetLevel {
  return costLevel === "SPENT" || budgetLevel === "AMPLE" ? costLevel : budgetLevel;
}

export function dollars(amount: number): string {
  const maximumFractionDigits = amount > 0 && amount < 0.1 ? 4 : 2;
  return amount.toLocaleString("en", { style: "currency", currency: "USD", maximumFractionDigits });
}

/** Where the budget stands, in words. Null while there is plenty. */
export function budgetText(project: Project): string | null {
  return budgetLevelOf(project) === project.costLevel ? costText(project) : dailyBudgetText(project);
}

/** Where a project's or an agent's monthly limit stands. */
export function costText(holder: Project | Actor): string | null {
  const { costLevel, monthlyCostLimit } = holder;
  if (costLevel === "AMPLE") return null;
  const limit = `${"handle" in holder ? `@${holder.handle}'s` : "the"} monthly limit of ${dollars(monthlyCostLimit ?? 0)}`;
  return costLevel === "LOW"
    ? `${WARNING_SHARE * 100}% or more of ${limit} is used. Runs wait once it is spent.`
    : `All of ${limit} is spent. Runs wait until next month, or until an admin raises it.`;
}

export function dailyBudgetText({
  budgetLevel,
  timeZone,
  dailyRunLimit,
  dailyTokenLimit,
}: Project): string | null {
  if (budgetLevel === "AMPLE") return null;
  if (budgetLevel === "LOW")
    return `${WARNING_SHARE * 100}% or more of today's budget is used. Runs wait once it is spent.`;
  if (dailyRunLimit === 0 || dailyTokenLimit === 0)
    return "The daily budget is 0, so no run starts until an admin raises it.";
  return `Today's budget is spent. No run starts until midnight (${timeZone}), or until an admin raises it.`;
}

import type { BudgetLevel, Project, Spending } from "../store/rows.ts";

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

/** Where the budget stands, in words. Null while there is plenty. */
export function budgetText({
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

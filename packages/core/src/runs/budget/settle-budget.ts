import { addToInboxes, closeInboxItems } from "../../board/index.ts";
import {
  type BudgetUse,
  budgetLevelAt,
  type Draft,
  dailyBudgetText,
  type Project,
} from "../../kernel/index.ts";

/** Call where the day's spending or the budget has changed. The admins have one item, for the level that holds. */
export async function settleBudget(
  draft: Draft,
  project: Project,
  today: BudgetUse | undefined,
): Promise<void> {
  const [earlier, budgetLevel] = [project.budgetLevel, budgetLevelAt(project, today)];
  if (budgetLevel === earlier) return;
  const changed = draft.update("Project", project, { budgetLevel });
  await closeInboxItems(draft, project.id, ["BUDGET", "BUDGET_WARNING"]);
  // Whoever has raised a spent budget by a little needs no warning.
  if (budgetLevel === "AMPLE" || earlier === "SPENT") return;
  const share = (used = 0, limit: number): string =>
    `${Math.round(used).toLocaleString("en")} of ${limit.toLocaleString("en")}`;
  addToInboxes(draft, draft.directory.adminsOf(project), {
    kind: budgetLevel === "SPENT" ? "BUDGET" : "BUDGET_WARNING",
    subjectId: project.id,
    text: `${dailyBudgetText(changed)} Used: ${share(today?.runs, project.dailyRunLimit)} runs and ${share(today?.tokens, project.dailyTokenLimit)} tokens.`,
  });
}

import { z } from "zod";
import { addToInboxes, closeInboxItems } from "../../board/index.ts";
import {
  type Actor,
  type BudgetLevel,
  type Core,
  costLevelAt,
  costText,
  type Draft,
  dollars,
  type FollowUps,
  type MonthlySpending,
  write,
} from "../../kernel/index.ts";
import { type Payer, pastMonth, spentThisMonth, type Used, usedThisMonth } from "./monthly-spending.ts";

/** In US dollars. Null is no limit. */
export const costLimitInput = z.number().nonnegative().max(1e9).nullish();

const isAgent = (payer: Payer): payer is Actor => "handle" in payer;

/** Call with the row to which a cost was added. Says which limit is spent, if one is. */
export async function enforceCostLimits(draft: Draft, row: MonthlySpending): Promise<string | null> {
  const { project, directory } = draft;
  const agent = directory.actor(row.agentId);
  const limited = [project, agent].filter((payer) => payer.monthlyCostLimit !== null);
  if (limited.length > 0 && row.unpricedTokens > 0 && !row.told) {
    draft.update("MonthlySpending", row, { told: true });
    for (const projectId of new Set(limited.map(projectIdOf)))
      draft.followUp(projectId, "tellOfUnpriced", { agentId: agent.id, model: row.model });
  }
  let spent: string | null = null;
  for (const payer of limited) {
    const settled = await reviewCostLimit(draft, payer);
    if (settled.costLevel === "SPENT") spent ??= costText(settled);
  }
  return spent;
}

/** Call with a project or an agent as the write leaves it, where its limit or its spending may have changed. */
export async function reviewCostLimit<T extends Payer>(draft: Draft, payer: T): Promise<T> {
  const was = payer.costLevel;
  if (payer.monthlyCostLimit === null && was === "AMPLE") return payer;
  const costLevel = costLevelAt(payer, (await usedBy(draft, payer)).cost);
  if (costLevel === was) return payer;
  if (!isAgent(payer)) {
    const project = draft.update("Project", payer, { costLevel });
    await tellOfCost(draft, project, was);
    return project as T;
  }
  // The CEO and the Coach spend in other projects, and their limits are HQ's business.
  draft.followUp(projectIdOf(payer), "tellOfAgentsCost", { agentId: payer.id, was });
  return draft.update("Actor", payer, { costLevel }) as T;
}

/** For the sweep: a month begins without any write, and two projects can pass an agent's limit together. */
export async function reviewCostLimits(core: Core): Promise<void> {
  const directory = await core.directories.known();
  const { projects, actors } = directory.rows;
  const limited = [...projects, ...actors].filter((payer) => payer.monthlyCostLimit !== null);
  if (limited.length === 0) return;
  const used = await spentThisMonth(core, directory, limited);
  for (const [at, payer] of limited.entries()) {
    if (payer.costLevel === costLevelAt(payer, (used[at] as Used).cost)) continue;
    await write(core, projectIdOf(payer), (draft) =>
      reviewCostLimit(draft, isAgent(payer) ? draft.directory.actor(payer.id) : draft.project),
    );
  }
}

export function tellOfAgentsCost(
  draft: Draft,
  { agentId, was }: FollowUps["tellOfAgentsCost"],
): Promise<void> {
  return tellOfCost(draft, draft.directory.actor(agentId), was);
}

export async function tellOfUnpriced(
  draft: Draft,
  { agentId, model }: FollowUps["tellOfUnpriced"],
): Promise<void> {
  const { handle } = draft.directory.actor(agentId);
  addToInboxes(draft, draft.directory.adminsOf(draft.project), {
    kind: "BUDGET_WARNING",
    subjectId: `${agentId} unpriced`,
    text: model
      ? `The monthly limit does not count what @${handle} spends on ${model}, whose price is unknown. Until a global admin gives a credential that model and its prices, only the limits in tokens hold it back.`
      : `The monthly limit does not count what @${handle} spends, since its program reports tokens without a cost. Only the limits in tokens hold it back.`,
  });
}

/** The admins have one item for a limit, of the level that holds. */
async function tellOfCost(draft: Draft, payer: Payer, was: BudgetLevel): Promise<void> {
  const subjectId = `${payer.id} month`;
  await closeInboxItems(draft, subjectId, ["BUDGET", "BUDGET_WARNING"]);
  const spent = payer.costLevel === "SPENT";
  // Whoever has raised a spent limit by a little needs no warning.
  if (payer.costLevel === "AMPLE" || (!spent && was === "SPENT")) return;
  addToInboxes(draft, draft.directory.adminsOf(draft.project), {
    kind: spent ? "BUDGET" : "BUDGET_WARNING",
    subjectId,
    text: `${costText(payer)} Used: ${dollars((await usedBy(draft, payer)).cost)}.`,
  });
}

async function usedBy(draft: Draft, payer: Payer): Promise<Used> {
  const whose = isAgent(payer) ? { agentId: payer.id } : { projectId: payer.id };
  const rows = await draft.find("MonthlySpending", { ...whose, month: { gt: pastMonth(draft.now) } });
  return usedThisMonth(draft.directory, payer, rows, draft.now);
}

function projectIdOf(payer: Payer): string {
  return isAgent(payer) ? (payer.projectId as string) : payer.id;
}

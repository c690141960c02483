import { postNotice } from "../../board/index.ts";
import { type Core, type Draft, type Run, type Spending, write } from "../../kernel/index.ts";
import { endRun } from "../lifecycle/end-run.ts";
import { closedSinceWake } from "../lifecycle/retry.ts";
import { enforceCostLimits } from "./cost-limits.ts";
import { addToMonth } from "./monthly-spending.ts";
import { spend } from "./spending.ts";
import { passesCeiling } from "./token-ceiling.ts";

export type Usage = {
  [K in "inputTokens" | "cachedTokens" | "outputTokens" | "cost"]?: number | null | undefined;
} & { tokensEstimated?: boolean | undefined };

/** Books what a running run has used since its last report, and ends it if that passes a limit. */
export async function recordUsage(draft: Draft, run: Run, usage: Usage): Promise<Run> {
  const { tokens, today, outOfMoney } = await bookUsage(draft, run, usage);
  const task = run.taskId ? await draft.task(run.taskId) : null;

  if (task && run.kind === "WORK" && (await passesCeiling(draft, task, tokens))) {
    await endRun(draft, run, {
      status: "CANCELLED",
      note: "The task reached its token ceiling.",
      keepWakes: true,
    });
  } else if (outOfMoney || today.tokens >= draft.project.dailyTokenLimit) {
    const note =
      outOfMoney ??
      "The project has spent today's token budget. The run starts again tomorrow, or when an admin raises the budget.";
    if (task && !closedSinceWake(task, run)) postNotice(draft, task, note);
    await endRun(draft, run, { status: "CANCELLED", note, keepWakes: true });
  }
  return run;
}

/**
 * Adds to the totals of the run, the day and the month, and ends no run. `tokens` is what counts against the limits,
 * and `outOfMoney` says which monthly limit is spent.
 */
export async function bookUsage(
  draft: Draft,
  run: Run,
  usage: Usage,
  model: string | null = run.model,
): Promise<{ tokens: number; today: Spending; outOfMoney: string | null }> {
  const [input, cached, output] = [usage.inputTokens ?? 0, usage.cachedTokens ?? 0, usage.outputTokens ?? 0];
  draft.update("Run", run, {
    inputTokens: run.inputTokens + input,
    cachedTokens: run.cachedTokens + cached,
    outputTokens: run.outputTokens + output,
    tokensEstimated: run.tokensEstimated || usage.tokensEstimated === true,
    cost: usage.cost == null ? run.cost : (run.cost ?? 0) + usage.cost,
  });
  return bookSpending(draft, run.agentId, model, usage);
}

/** What counts against the limits. */
export function countedTokens({ inputTokens, cachedTokens, outputTokens }: Usage): number {
  return (inputTokens ?? 0) + (outputTokens ?? 0) + (cachedTokens ?? 0) / 10;
}

/** The part of `bookUsage` that needs no run. */
export async function bookSpending(
  draft: Draft,
  agentId: string,
  model: string | null,
  usage: Usage,
): ReturnType<typeof bookUsage> {
  const tokens = countedTokens(usage);
  const used = { tokens, cost: usage.cost ?? 0, unpricedTokens: usage.cost == null ? tokens : 0 };
  const outOfMoney = await enforceCostLimits(draft, await addToMonth(draft, agentId, model, used));
  return { tokens, today: await spend(draft, used), outOfMoney };
}

/** For tokens that are paid for whether or not their run has ended meanwhile. It ends no run. */
export async function bookUsageRegardless(core: Core, run: Run, usage: Usage, model?: string): Promise<void> {
  await write(core, run.projectId, async (draft) => {
    // It may have been deleted with its task.
    const stored = await draft.row("Run", run.id);
    if (stored) await bookUsage(draft, stored, usage, model);
  });
}

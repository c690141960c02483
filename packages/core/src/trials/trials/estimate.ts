import { BYTES_PER_TOKEN, sizeOf } from "../../coach/index.ts";
import type { Core } from "../../kernel/index.ts";
import { countedTokens } from "../../runs/index.ts";
import type { Case } from "../cases/read-cases.ts";
import { promptUnder } from "../replays/setup.ts";
import { mayCount, type Plan } from "./plan.ts";
import { sum } from "./results.ts";

/** For a case of which nothing is known yet. */
const GUESSED_REQUESTS = 5;
const GUESSED_JUDGE_TOKENS = 2000;

export interface Estimate {
  /** The most that it takes. A search may need fewer. */
  replays: number;
  tokens: number;
  /** In US dollars. Null unless every case has a price, and the arms use the agents' own models. */
  cost: number | null;
}

export async function estimateOf(core: Core, plan: Plan): Promise<Estimate> {
  const prices = await pricesOf(core, plan);
  const replays = plan.cases.map((each) => (mayCount(each) ? trialsOf(plan, each) * plan.repeats * 2 : 0));
  const total = (price: (index: number) => number): number =>
    sum(replays.map((count, index) => count * price(index)));
  const priced =
    [plan.baseline, plan.candidate].every(({ model, credentialId }) => !model && !credentialId) &&
    prices.every(({ cost }, index) => cost !== null || replays[index] === 0);
  return {
    replays: sum(replays),
    tokens: Math.round(total((index) => prices[index]?.tokens ?? 0)),
    cost: priced ? total((index) => prices[index]?.cost ?? 0) : null,
  };
}

/** What one replay of each case takes: as its earlier replays did, or else as its run did. */
export async function pricesOf(
  core: Core,
  { cases, baseline }: Pick<Plan, "cases" | "baseline">,
): Promise<Omit<Estimate, "replays">[]> {
  const earlier = await core.db.prisma.replay.groupBy({
    by: ["caseId"],
    where: {
      caseId: { in: cases.map(({ id }) => id) },
      kind: "REPLAY",
      outcome: { in: ["PASSED", "FAILED"] },
    },
    _avg: { tokens: true, judgeTokens: true, cost: true },
  });
  return Promise.all(
    cases.map(async (each) => {
      const known = earlier.find(({ caseId }) => caseId === each.id)?._avg;
      if (known) return { tokens: (known.tokens ?? 0) + (known.judgeTokens ?? 0), cost: known.cost };
      if (!each.run || !mayCount(each)) return { tokens: 0, cost: null };
      const tokens =
        countedTokens(each.run) ||
        (sizeOf(await promptUnder(core, baseline, { run: each.run })) / BYTES_PER_TOKEN) * GUESSED_REQUESTS;
      const judge = each.criterion ? each.checks[0]?.judgeTokens || GUESSED_JUDGE_TOKENS : 0;
      return { tokens: tokens + judge, cost: each.run.cost };
    }),
  );
}

/** In how many trials a case takes part, at most. */
function trialsOf({ kind, suspects = [] }: Plan, { ruleId }: Case): number {
  if (kind === "PRUNE") return ruleId && suspects.includes(ruleId) ? 2 : 1;
  if (kind !== "BISECT") return 1;
  // The ends, then steps that each leave a third of the commits, then the one that is left against its parent.
  let steps = suspects.length > 2 ? 2 : 1;
  for (let span = suspects.length - 1; span > 1; span = Math.ceil(span / 3)) steps++;
  return steps;
}

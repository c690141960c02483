import { z } from "zod";
import {
  type Caller,
  operation,
  parseInput,
  projectOperation,
  reference,
  refuse,
  type Trial,
  writeAs,
} from "../../kernel/index.ts";
import { spendingByDay } from "../../runs/index.ts";
import { advanceTrial, endEarly } from "./advance-trial.ts";
import { beginTrial } from "./begin-trial.ts";
import { type Estimate, estimateOf } from "./estimate.ts";
import type { Plan } from "./plan.ts";
import { planTrial, trialInput } from "./plan-trial.ts";
import { spentBudget } from "./progress.ts";
import { findTrial, projectOfTrials } from "./trial.ts";

export interface TrialEstimate extends Estimate, Pick<Plan, "title" | "cases" | "repeats"> {
  tokensLeft: number;
}

/** What `startTrial` would do with this input. It spends nothing. */
export async function estimateTrial(
  caller: Caller,
  given: z.input<typeof trialInput>,
): Promise<TrialEstimate> {
  const input = parseInput(trialInput, given);
  const project = projectOfTrials(caller.viewer, input.project);
  const plan = await planTrial(caller, project, input);
  const [today] = await spendingByDay(caller.core, project, 1);
  const tokensLeft = Math.max(0, project.dailyTokenLimit - (today?.tokens ?? 0));
  return { ...plan, ...(await estimateOf(caller.core, plan)), tokensLeft };
}

export const startTrial = operation(trialInput, async (caller, input): Promise<Trial> => {
  const project = projectOfTrials(caller.viewer, input.project);
  const plan = await planTrial(caller, project, input);
  const { tokens: estimate } = await estimateOf(caller.core, plan);
  return writeAs(caller, "steer", project, async (draft) => {
    const trial = await beginTrial(draft, plan, { starterId: draft.viewer.actor.id, estimate });
    const spent = spentBudget(draft.directory, trial);
    if (spent) refuse("CONFLICT", `A trial spends tokens. ${spent}`);
    await advanceTrial(draft, trial);
    return trial;
  });
});

/** To stop a step is to stop its search. One that has ended stays as it is. */
export const stopTrial = projectOperation({
  input: z.object({ trial: reference }),
  project: async (caller, input) =>
    caller.viewer.directory.project((await findTrial(caller, input.trial)).projectId),
  permit: "steer",
  async handle(draft, input): Promise<Trial> {
    const trial = (await draft.row("Trial", input.trial)) as Trial;
    const whole = (await draft.row("Trial", trial.parentId ?? trial.id)) as Trial;
    if (!trial.endedAt) await endEarly(draft, whole, `@${draft.viewer.actor.handle} stopped it.`);
    return trial;
  },
});

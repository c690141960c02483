import type { Draft, Row, Trial } from "../../kernel/index.ts";
import { shareLeft } from "../new-rules/trial-share.ts";
import { withdrawRule } from "../new-rules/withdraw-rule.ts";
import { stopReplays } from "../replays/queue-replays.ts";
import { nextInBisect } from "../searches/bisect.ts";
import { nextInPrune } from "../searches/prune.ts";
import type { Finding, Step } from "../searches/search.ts";
import { beginTrial } from "./begin-trial.ts";
import { type Attempt, attemptsIn, compare, isLive } from "./results.ts";
import { summarise } from "./summary.ts";
import { isSearch } from "./trial.ts";

/** The reaction to a replay's end. A write may end many, and their trial is looked at once. */
export function noteReplay(draft: Draft, { id, trialId }: Row<"Replay">): void {
  draft.signal(`trials:${draft.project.id}`, id);
  if (!trialId) return;
  draft.steps.beforeCommit(`trial ${trialId}`, async () => {
    const trial = await draft.row("Trial", trialId);
    if (trial) await advanceTrial(draft, trial);
  });
}

/** Ends a trial whose replays have all ended, and takes a search to its next step. */
export async function advanceTrial(draft: Draft, trial: Trial): Promise<void> {
  if (trial.endedAt) return;
  if (isSearch(trial)) return advanceSearch(draft, trial);
  const attempts = await attemptsIn(draft, trial);
  if (!attempts.some(isLive)) {
    await conclude(draft, trial, attempts);
    if (trial.parentId) await advanceTrial(draft, (await draft.row("Trial", trial.parentId)) as Trial);
  } else if (!trial.starterId) {
    const { tokens, cost } = await shareLeft(draft.core, draft.project);
    if (tokens <= 0 || cost <= 0)
      await endEarly(draft, trial, "It was stopped when the share for trials was spent.");
  }
}

/** The verdict is then whatever the replays so far can bear. */
export async function endEarly(draft: Draft, trial: Trial, why: string): Promise<void> {
  draft.update("Trial", trial, { stopped: true });
  if (isSearch(trial)) {
    for (const step of await draft.find("Trial", { parentId: trial.id, endedAt: null }))
      await endEarly(draft, step, why);
    return close(draft, trial, { verdict: "UNCLEAR", summary: why });
  }
  await stopReplays(draft, { trialId: trial.id });
  await conclude(draft, trial, await attemptsIn(draft, trial), why);
}

async function conclude(draft: Draft, trial: Trial, attempts: Attempt[], why = ""): Promise<void> {
  const { verdict } = compare(attempts);
  close(draft, trial, { verdict, summary: `${why} ${summarise(trial, attempts)}`.trim() });
  if (!trial.starterId && verdict === "WORSE") await withdrawRule(draft, trial);
}

async function advanceSearch(draft: Draft, search: Trial): Promise<void> {
  const steps: Step[] = [];
  for (const trial of (await draft.find("Trial", { parentId: search.id })).sort((a, b) => a.step - b.step))
    steps.push({ trial, attempts: await attemptsIn(draft, trial) });
  const next = await (search.kind === "BISECT" ? nextInBisect : nextInPrune)(draft, search, steps);
  if ("summary" in next) return close(draft, search, next);
  const origin = { starterId: search.starterId, estimate: 0, parentId: search.id, step: steps.length + 1 };
  await advanceTrial(draft, await beginTrial(draft, next, origin));
}

function close(draft: Draft, trial: Trial, finding: Finding): void {
  draft.update("Trial", trial, { ...finding, endedAt: draft.now });
  draft.signal(`trials:${draft.project.id}`, trial.id);
}

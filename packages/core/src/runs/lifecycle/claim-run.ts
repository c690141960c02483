import { z } from "zod";
import { ANY_RUN, OFFERS_LAPSED } from "../../board/index.ts";
import {
  type Draft,
  idempotencyKey,
  operation,
  type Run,
  reference,
  refuse,
  type Viewer,
  writeAs,
} from "../../kernel/index.ts";
import { systemPromptOf } from "../../memory/index.ts";
import { findRun } from "../find-run.ts";
import { type BegunRun, beginRun } from "./begin-run.ts";
import { type Claim, handOver } from "./claim.ts";
import { reissueLease } from "./lease.ts";

export const claimRun = operation(
  z.object({ run: reference, idempotencyKey }),
  async (caller, input): Promise<Claim> => {
    const { id, projectId, agentId } = await findRun(caller, input.run);
    requireExternalAgent(caller.viewer);
    if (agentId !== caller.viewer.actor.id)
      refuse("FORBIDDEN", "This run is another agent's. Claim one from assignedRuns.");

    const begun = await writeAs(caller, "read", caller.viewer.directory.project(projectId), async (draft) => {
      requireExternalAgent(draft.viewer);
      return takeRun(draft, await draft.run(id), input.idempotencyKey || null);
    });
    return handOver(caller.core, begun);
  },
);

/** For whoever may claim the run. */
export async function takeRun(draft: Draft, run: Run, claimKey: string | null): Promise<BegunRun> {
  if (run.status === "RUNNING" && claimKey && run.claimKey === claimKey) return reissue(draft, run);
  if (run.status !== "QUEUED")
    refuse("CONFLICT", `This run is already ${run.status}. Wait for the next one.`);
  draft.update("Run", run, { claimKey });
  draft.steps.onRefusal(() => draft.core.signals.publish(`offers:${run.agentId}`, [OFFERS_LAPSED, ANY_RUN]));
  return beginRun(draft, run);
}

export function requireExternalAgent({ actor, run }: Viewer): void {
  if (actor.runnerId && !run)
    refuse("FORBIDDEN", `A runner takes @${actor.handle}'s runs. Take the agent off it first.`);
  if (actor.runtime === "EXTERNAL" && !run) return;
  refuse(
    "FORBIDDEN",
    "This takes the own token of an agent whose runtime is EXTERNAL. Ask an admin for one.",
  );
}

/** The answer to a claim that is repeated because its first answer got lost. */
export async function reissue(draft: Draft, run: Run): Promise<BegunRun> {
  return {
    run,
    task: run.taskId ? await draft.task(run.taskId) : null,
    token: await reissueLease(draft, run),
    systemPrompt: await systemPromptOf(draft.core, run),
  };
}

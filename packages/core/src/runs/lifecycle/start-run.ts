import { z } from "zod";
import {
  awaitsRetry,
  liveRunsOf,
  locateTask,
  pendingRun,
  requireUnblocked,
  wake,
} from "../../board/index.ts";
import { idempotencyKey, operation, type Run, reference, refuse, writeAs } from "../../kernel/index.ts";
import { beginRun } from "./begin-run.ts";
import { type Claim, handOver } from "./claim.ts";
import { reissue, requireExternalAgent } from "./claim-run.ts";

/** A run that nothing woke, for an agent that follows events by itself. It starts at once or not at all. */
export const startRun = operation(
  z.object({ task: reference, idempotencyKey }),
  async (caller, input): Promise<Claim> => {
    const { id, project } = await locateTask(caller, input.task);
    requireExternalAgent(caller.viewer);
    const outcome = await writeAs(caller, "read", project, async (draft) => {
      requireExternalAgent(draft.viewer);
      const { actor } = draft.viewer;
      const task = await draft.task(id);
      const claimKey = input.idempotencyKey || null;
      const started = (await liveRunsOf(draft, task)).find((run) => run.status === "RUNNING");
      if (claimKey && started?.claimKey === claimKey && started.agentId === actor.id)
        return reissue(draft, started);
      if (task.hold)
        refuse("CONFLICT", `This task is on hold (${task.hold}). A person must release it.`, {
          hold: task.hold,
        });
      if (task.status === "BACKLOG")
        refuse("CONFLICT", "This task is in the backlog. It starts once it is moved to TODO.");
      if (task.takenById && !(await pendingRun(draft, task, actor.id, "WORK")))
        refuse("CONFLICT", "A person has taken this task. An agent runs on it only when addressed.");
      await requireUnblocked(draft, task);
      const why = await wake(draft, task, actor, "RUN_NOW");
      // This very wake passed the hand-off limit. The hold must be stored, so the refusal comes after the write.
      if (task.hold) return { hold: task.hold };
      if (why) refuse("CONFLICT", `The run cannot start: ${why}.`);
      const run = (await pendingRun(draft, task, actor.id, "WORK")) as Run;
      if (awaitsRetry(run, draft.now)) {
        const retryAt = run.notBefore.toISOString();
        refuse("CONFLICT", `Your last attempt on this task failed. The next is due at ${retryAt}.`, {
          retryAt,
        });
      }
      return beginRun(draft, draft.update("Run", run, { claimKey }));
    });
    if ("hold" in outcome)
      refuse("CONFLICT", `This task is now on hold (${outcome.hold}). A person must release it.`, outcome);
    return handOver(caller.core, outcome);
  },
);

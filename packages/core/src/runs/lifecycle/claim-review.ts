import { z } from "zod";
import { liveRunsOf, locateTask, pendingRun } from "../../board/index.ts";
import { type Lease, operation, permitGlobalAdmin, reference, refuse, writeAs } from "../../kernel/index.ts";
import { launchRun } from "./begin-run.ts";
import { type Claim, handOver } from "./claim.ts";

/**
 * Hands one waiting review to a global admin, who could as well make the Coach external and take its token,
 * and leaves the Coach as it is. It starts without a credential or any budget.
 */
export const claimReview = operation(
  z.object({ task: reference, secondReader: z.boolean().nullish() }),
  async (caller, input): Promise<Claim> => {
    const { id, project } = await locateTask(caller, input.task);
    const begun = await writeAs(caller, "administer", project, async (draft) => {
      permitGlobalAdmin(draft.viewer);
      const task = await draft.task(id);
      const run = await pendingRun(draft, task, draft.directory.coach.id, "REVIEW");
      if (!run)
        refuse("CONFLICT", "No review is waiting on this task. Ask for one by mentioning @coach there.");
      if ((await liveRunsOf(draft, task)).some(({ status }) => status === "RUNNING"))
        refuse("CONFLICT", "Another run is working on this task. Try again when it has ended.");
      const launched = await launchRun(draft, run, task, {});
      if (input.secondReader === false)
        draft.update("Lease", (await draft.row("Lease", run.id)) as Lease, { skipsSecondReader: true });
      return launched;
    });
    return handOver(caller.core, begun);
  },
);

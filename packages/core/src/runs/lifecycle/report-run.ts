import { z } from "zod";
import { type Draft, operation, type Run, writeAs } from "../../kernel/index.ts";
import { recordUsage } from "../budget/record-usage.ts";
import { ownRun } from "../find-run.ts";
import { appendLog } from "../log/append-log.ts";
import { renewLease } from "./lease.ts";

const count = z.int().nonnegative().nullish();

/** Renews the lease. The answer's status tells whether a limit has ended the run. */
export const reportRun = operation(
  z.object({
    /** Rises with each report, so that one that is sent again counts once. */
    number: z.int32().positive().nullish(),
    log: z.array(z.string()).max(10_000).nullish(),
    /** Those read from the provider's cache are not among them. */
    inputTokens: count,
    cachedTokens: count,
    outputTokens: count,
    tokensEstimated: z.boolean().optional(),
    cost: z.number().nonnegative().max(1e6).nullish(),
  }),
  async (caller, { number, log, ...usage }): Promise<Run> => {
    const { core, viewer } = caller;
    const run = ownRun(viewer);
    if (!(await renewLease(core, run))) await viewer.recheck(viewer.directory);
    if (log?.length) await appendLog(core, run, log, number);
    if (!Object.values(usage).some(Boolean)) return run;
    return writeAs(caller, "read", viewer.directory.project(run.projectId), async (draft) => {
      const own = await draft.run(run.id);
      return !number || (await bookReport(draft, own, number)) ? recordUsage(draft, own, usage) : own;
    });
  },
);

/** False for a report that is already booked. */
async function bookReport(draft: Draft, run: Run, number: number): Promise<boolean> {
  const lease = await draft.row("Lease", run.id);
  if (!lease || lease.bookedReport >= number) return false;
  draft.update("Lease", lease, { bookedReport: number });
  return true;
}

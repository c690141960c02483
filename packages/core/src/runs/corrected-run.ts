import { type Core, type Entry, padded, type Run } from "../kernel/index.ts";

/** How many events after a comment its change of status may come, as one send-back. */
const NEAR = 3;

export type Correction = Pick<Entry, "taskId" | "seq" | "runId" | "createdAt" | "source">;

/**
 * For each entry of a thread, the run whose work it answers: the last one before it that did something, by the agent
 * who had the task then, or by `agentId`. Runs that only mended failed checks give way to the run that wrote the code,
 * unless the entry is itself a check's failure.
 */
export async function correctedRuns(
  { db: { prisma } }: Core,
  entries: readonly Correction[],
  agentId?: string,
): Promise<(Run | null)[]> {
  const taskId = { in: padded([...new Set(entries.map((entry) => entry.taskId))]) };
  const [runs, verdicts] = await Promise.all([
    prisma.run.findMany({
      where: { taskId, kind: "WORK", startedAt: { not: null }, endedAt: { not: null } },
      orderBy: { id: "desc" },
    }),
    prisma.verdict.findMany({ where: { taskId }, orderBy: { seq: "asc" } }),
  ]);
  return entries.map(({ taskId, seq, runId, createdAt, source }) => {
    // One update can send work back and give it to somebody else, who is not the one corrected.
    const worker =
      agentId ??
      verdicts.find((each) => each.taskId === taskId && each.seq >= seq && each.seq <= seq + NEAR)?.agentId;
    const earlier = runs.filter(
      (run) =>
        run.taskId === taskId &&
        (run.wokenTo ?? seq) < seq &&
        run.id !== runId &&
        run.status !== "NOTHING_TO_DO" &&
        (worker ? run.agentId === worker : !run.reasons.includes("READY_FOR_REVIEW")),
    );
    // A comment wakes the agent at once, so the run that mends the work may have begun before the status changed.
    const last = earlier.find(({ endedAt }) => endedAt && endedAt <= createdAt) ?? earlier[0];
    if (!last || source === "CHECK") return last ?? null;
    const stretch = earlier.slice(earlier.indexOf(last)).filter((run) => run.agentId === last.agentId);
    return stretch.find((run) => !onlyMendsChecks(run)) ?? last;
  });
}

function onlyMendsChecks({ reasons }: Run): boolean {
  return reasons.every((reason) => reason === "CHECKS_FAILED");
}

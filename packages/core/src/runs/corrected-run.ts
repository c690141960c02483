import type { Core, Entry, Run } from "../kernel/index.ts";

/** How many changes after a comment may still belong to the same send-back. */
const NEAR = 3;

/**
 * The run whose work an entry of the thread answers: the last one before it that did something, by the agent who had
 * the task then, or by `agentId`.
 */
export async function correctedRun(
  { db: { prisma } }: Core,
  { taskId, seq, runId }: Pick<Entry, "taskId" | "seq" | "runId">,
  agentId?: string,
): Promise<Run | null> {
  const runs = await prisma.run.findMany({
    where: { taskId, kind: "WORK", wokenTo: { lt: seq }, startedAt: { not: null }, endedAt: { not: null } },
    orderBy: { id: "desc" },
  });
  const worked = runs.filter((run) => run.id !== runId && run.status !== "NOTHING_TO_DO");
  // One update can send work back and give it to somebody else, who is not the one corrected.
  const worker =
    agentId ??
    (await prisma.verdict
      .findFirst({
        where: { taskId, seq: { gte: seq, lte: seq + NEAR } },
        orderBy: { seq: "asc" },
      })
      .then((verdict) => verdict?.agentId));
  const own = worked.filter((run) =>
    worker ? run.agentId === worker : !run.reasons.includes("READY_FOR_REVIEW"),
  );
  return own[0] ?? null;
}

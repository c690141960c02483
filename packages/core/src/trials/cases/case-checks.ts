import { hash } from "node:crypto";
import { type Core, inLists, type Replay, type Run } from "../../kernel/index.ts";
import type { CaseFile } from "../../memory/index.ts";

export type CaseState = "UNCHECKED" | "CHECKING" | "COUNTS" | "UNSOUND" | "BROKEN";

/** What a case's standing rests on. An edit of its check, or newly accepted work, calls for new checks. */
export type Basis = Pick<Replay, "digest" | "acceptedSeq">;

export interface Standing {
  state: CaseState;
  problem: string | null;
  /** The newest check on the original work, and then on the accepted work. */
  checks: Replay[];
  /** The checks that have to be queued before it can count. */
  missing: ("ORIGINAL" | "ACCEPTED")[];
}

export function digestOf({ runId, criterion, command, seconds }: CaseFile): string {
  return hash("sha256", JSON.stringify([runId, criterion, command, seconds]));
}

/**
 * For each run, the event at which its task was finished with work that its agent did later. Null where the task
 * is not DONE, or was finished as that run left it.
 */
export async function acceptedSeqs({ db: { prisma } }: Core, runs: Run[]): Promise<Map<string, number>> {
  const found = new Map<string, number>();
  for (const taskIds of inLists(runs.map((run) => run.taskId as string))) {
    const taskId = { in: taskIds };
    const [verdicts, later] = await Promise.all([
      prisma.verdict.findMany({ where: { taskId }, orderBy: { seq: "asc" } }),
      prisma.run.findMany({
        where: { taskId, kind: "WORK", status: "SUCCEEDED" },
        select: { taskId: true, agentId: true, wokenTo: true },
      }),
    ]);
    for (const run of runs) {
      const last = verdicts.findLast((verdict) => verdict.taskId === run.taskId);
      const reworked = later.some(
        ({ taskId, agentId, wokenTo }) =>
          taskId === run.taskId &&
          agentId === run.agentId &&
          (wokenTo ?? 0) > (run.wokenTo ?? 0) &&
          (wokenTo ?? 0) < (last?.seq ?? 0),
      );
      if (last?.kind === "FINISHED" && reworked) found.set(run.id, last.seq);
    }
  }
  return found;
}

/** Oldest first. */
export async function checksOf(core: Core, digests: string[]): Promise<Replay[]> {
  const reads = [...inLists(digests)].map((list) =>
    core.db.prisma.replay.findMany({
      where: { digest: { in: list }, kind: { in: ["ORIGINAL", "ACCEPTED"] } },
      orderBy: { id: "asc" },
    }),
  );
  return (await Promise.all(reads)).flat();
}

/** A case counts once it has failed on the original work and, where there is one, passed on the accepted work. */
export function standingOf({ digest, acceptedSeq }: Basis, all: Replay[]): Standing {
  const own = all.filter((check) => check.digest === digest && check.status !== "STOPPED");
  const original = own.findLast(({ kind }) => kind === "ORIGINAL");
  const accepted = own.findLast((check) => check.kind === "ACCEPTED" && check.acceptedSeq === acceptedSeq);
  const checks = [original, accepted].filter((check) => check !== undefined);
  const settled = (state: CaseState, problem: string | null): Standing => ({
    state,
    problem,
    checks,
    missing: [],
  });
  if (original?.outcome === "PASSED")
    return settled(
      "UNSOUND",
      `The work that went wrong passes it, so it cannot tell right from wrong. ${original.reason}`,
    );
  if (accepted?.outcome === "FAILED")
    return settled(
      "UNSOUND",
      `The work that was accepted fails it, so it asks for too much. ${accepted.reason}`,
    );

  const lacks = (check: Replay | undefined): boolean => !check || check.outcome === "UNDECIDED";
  const missing = [
    ...(lacks(original) ? (["ORIGINAL"] as const) : []),
    ...(acceptedSeq !== null && lacks(accepted) ? (["ACCEPTED"] as const) : []),
  ];
  if (checks.some(({ endedAt }) => !endedAt)) return { ...settled("CHECKING", null), missing };
  if (missing.length === 0) return settled("COUNTS", null);
  const undecided = checks.find(({ outcome }) => outcome === "UNDECIDED");
  return {
    ...settled("UNCHECKED", undecided ? `It could not be checked. ${undecided.reason}` : null),
    missing,
  };
}

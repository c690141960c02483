import { isLive } from "../../board/index.ts";
import { type Core, padded, type Retrospective, type Run, type Signal } from "../../kernel/index.ts";

export const retrospectiveStatuses = ["QUIET", "PENDING", "JUDGED", "UNJUDGED"] as const;

export interface Judging {
  status: (typeof retrospectiveStatuses)[number];
  /** Its latest run, unless that still waits for the Coach to connect. */
  run: Run | null;
}

export function retrospectiveOfRun(core: Core, run: Run): Promise<Retrospective & { signals: Signal[] }> {
  return core.db.prisma.retrospective.findUniqueOrThrow({
    where: { id: run.retrospectiveId as string },
    include: { signals: { orderBy: { id: "asc" } } },
  });
}

/** Where each of these retrospectives stands. */
export async function judgingOf(core: Core, ids: readonly string[]): Promise<Judging[]> {
  const where = { retrospectiveId: { in: padded(ids) } };
  const [runs, signalled] = await Promise.all([
    core.db.prisma.run.findMany({ where, orderBy: { id: "desc" } }),
    core.db.prisma.signal.groupBy({ by: "retrospectiveId", where }),
  ]);
  return ids.map((id) => {
    const own = runs.filter((run) => run.retrospectiveId === id);
    const run = own.find(({ status }) => status !== "WAITING") ?? null;
    if (!signalled.some((other) => other.retrospectiveId === id)) return { status: "QUIET", run };
    if (own.some(({ status }) => status === "SUCCEEDED")) return { status: "JUDGED", run };
    return { status: own.some(isLive) ? "PENDING" : "UNJUDGED", run };
  });
}

/** Whether each of these findings has been settled by an admin, with a reply or with Run now. */
export async function findingsAnswered(core: Core, findings: readonly Signal[]): Promise<boolean[]> {
  const waiting = await core.db.prisma.inboxItem.findMany({
    where: { subjectId: { in: padded(findings.map(({ taskId }) => taskId)) }, open: true, kind: "FINDING" },
    select: { entryId: true },
  });
  return findings.map(({ commentId }) => !waiting.some(({ entryId }) => entryId === commentId));
}

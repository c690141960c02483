import { isLive } from "../../board/index.ts";
import type { Core, Retrospective, Run, Signal } from "../../kernel/index.ts";
import { sql } from "../../kernel/store/sql.ts";

export const retrospectiveStatuses = ["QUIET", "PENDING", "JUDGED", "UNJUDGED"] as const;

export interface Judging {
  status: (typeof retrospectiveStatuses)[number];
  /** The latest that the API shows. */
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
  const [runs, signalled] = await Promise.all([
    core.db.query<Run>(sql`SELECT * FROM "Run" WHERE "retrospectiveId" = ANY(${ids}) ORDER BY id DESC`),
    core.db.query<{ id: string }>(
      sql`SELECT DISTINCT "retrospectiveId" AS id FROM "Signal" WHERE "retrospectiveId" = ANY(${ids})`,
    ),
  ]);
  return ids.map((id) => {
    const own = runs.filter((run) => run.retrospectiveId === id);
    const run = own.find(({ status }) => status !== "WAITING") ?? null;
    if (!signalled.some((other) => other.id === id)) return { status: "QUIET", run };
    if (own.some(({ status }) => status === "SUCCEEDED")) return { status: "JUDGED", run };
    return { status: own.some(isLive) ? "PENDING" : "UNJUDGED", run };
  });
}

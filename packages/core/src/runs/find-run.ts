import { type Caller, notFound, type Run, refuse, standingIn, type Viewer } from "../kernel/index.ts";
import { sql } from "../kernel/store/sql.ts";

export async function findRun({ core, viewer }: Caller, id: string): Promise<Run> {
  const run = await core.db.first<Run>(
    sql`SELECT * FROM "Run" WHERE id = ${id.trim()} AND status <> 'WAITING'`,
  );
  return run && standingIn(viewer, run.projectId) ? run : notFound("run", id);
}

/** The run whose token the caller holds. */
export function ownRun(viewer: Viewer): Run {
  return (
    viewer.run ??
    refuse("FORBIDDEN", "This takes a run token. Use the one that claimRun or startRun gave you.")
  );
}

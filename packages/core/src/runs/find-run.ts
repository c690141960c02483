import {
  type Caller,
  including,
  notFound,
  type RowSelection,
  type Run,
  refuse,
  standingIn,
  type Viewer,
} from "../kernel/index.ts";
import { SHOWN } from "./list-runs.ts";

export async function findRun(
  { core, viewer }: Caller,
  id: string,
  selected: RowSelection<"Run"> = {},
): Promise<Run> {
  const run = await core.db.prisma.run.findFirst({
    where: { id: id.trim(), ...SHOWN },
    ...including(selected, "projectId"),
  });
  return run && standingIn(viewer, run.projectId) ? run : notFound("run", id);
}

/** The run whose token the caller holds. */
export function ownRun(viewer: Viewer): Run {
  return (
    viewer.run ??
    refuse("FORBIDDEN", "This takes a run token. Use the one that claimRun or startRun gave you.")
  );
}

import { textsOf } from "../../board/index.ts";
import type { Core, Run } from "../../kernel/index.ts";

/** A run has its lease from when it starts until it ends. */
export async function hasLease(core: Core, { id }: Run): Promise<boolean> {
  return (await core.db.prisma.lease.findUnique({ where: { id }, select: { id: true } })) !== null;
}

/** The length of all the comments that the run has left on its task. */
export async function charactersCommented(core: Core, { id, taskId, wokenTo }: Run): Promise<number> {
  if (!taskId || wokenTo === null) return 0;
  const comments = await core.db.prisma.entry.findMany({
    where: { taskId, seq: { gt: wokenTo }, runId: id, kind: "COMMENT" },
    select: { body: true, lines: true },
  });
  return comments.reduce((sum, comment) => sum + textsOf(comment).join("").length, 0);
}

/** The errors of the agent's runs on the same task before this one, newest first. Null for a run that had none. */
export async function earlierErrors(
  core: Core,
  { id, agentId, taskId }: Run,
  take: number,
): Promise<(string | null)[]> {
  const runs = await core.db.prisma.run.findMany({
    where: { agentId, taskId, id: { lt: id }, startedAt: { not: null } },
    select: { error: true },
    orderBy: { id: "desc" },
    take,
  });
  return runs.map(({ error }) => error);
}

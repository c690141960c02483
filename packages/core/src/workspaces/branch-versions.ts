import { type Branch, type BranchVersion, type Core, type Draft, inLists } from "../kernel/index.ts";

/**
 * Notes a branch's new head against the thread, so that the code can be read as it stood at any entry, whichever of
 * them turns out to be a correction. Null where the branch has no new work.
 */
export async function recordVersion(
  draft: Draft,
  branch: Branch,
  before: Branch,
): Promise<BranchVersion | null> {
  const { id: taskId, head, forkPoint } = branch;
  if (head === before.head || head === forkPoint) return null;
  const newest = await draft.core.db.prisma.entry.findFirst({
    where: { taskId },
    orderBy: { seq: "desc" },
    select: { seq: true },
  });
  const afterSeq = newest?.seq ?? 0;
  const version = { id: `${taskId}-${afterSeq}`, taskId, afterSeq, head, forkPoint };
  const unseen = await draft.row("BranchVersion", version.id);
  return unseen ? draft.update("BranchVersion", unseen, version) : draft.insert("BranchVersion", version);
}

/** Each task's are oldest first. */
export async function versionsOf(core: Core, taskIds: string[]): Promise<BranchVersion[]> {
  const versions: BranchVersion[][] = [];
  for (const list of inLists(taskIds)) {
    const where = { taskId: { in: list } };
    versions.push(await core.db.prisma.branchVersion.findMany({ where, orderBy: { afterSeq: "asc" } }));
  }
  return versions.flat();
}

import { canAct, isOutOfBudget, LIVE, ONLY_INFORMING, OPEN, waitingOn } from "../board/index.ts";
import { type Database, type Directory, idsOf, type Run, type Task, type Where } from "../kernel/index.ts";

const asksForAction = {
  open: true,
  kind: { notIn: ONLY_INFORMING },
} satisfies Where<"InboxItem">;

/**
 * The open tasks that nothing will move: not running, queued, scheduled or in the backlog, waiting for no other task, taken by
 * no person, and in nobody's inbox. There should be none. A task that has changed since the last heartbeat is left for the next to look at.
 */
export async function findQuietTasks({ prisma }: Database, directory: Directory): Promise<Task[]> {
  const since = (await prisma.instance.findFirst())?.heartbeatAt;
  if (!since) return [];
  const [open, items] = await Promise.all([
    prisma.task.findMany({ where: OPEN, select: { id: true, parentId: true } }),
    prisma.inboxItem.findMany({ where: asksForAction }),
  ]);
  const tasks = await prisma.task.findMany({
    where: {
      AND: [OPEN, { status: { not: "BACKLOG" } }],
      createdAt: { lte: since },
      entries: { none: { createdAt: { gt: since } } },
      runs: { none: { endedAt: { gt: since } } },
    },
    include: { runs: { where: { kind: "WORK", ...LIVE } } },
    orderBy: { id: "asc" },
  });
  const openIds = new Set(idsOf(open));
  const parents = new Set(open.map(({ parentId }) => parentId));
  const seen = items.filter((item) => directory.roleOf(directory.actor(item.personId), item.projectId));
  const inInbox = new Set(
    seen.map((item) => item.taskId ?? `${item.projectId} ${item.agentId ?? item.kind}`),
  );

  return tasks.filter((task) => {
    if (directory.project(task.projectId).archived) return false;
    if (inInbox.has(task.id) || task.runs.some((run) => run.status === "RUNNING")) return false;
    if (task.heldFromId) return !inInbox.has(task.heldFromId);
    if (task.takenById && task.status !== "IN_REVIEW" && canAct(directory, task.projectId, task.takenById))
      return false;
    const reportedAway = (agentId: string): boolean => inInbox.has(`${task.projectId} ${agentId}`);
    const willStart = (run: Run): boolean =>
      run.status === "QUEUED"
        ? !isOutOfBudget(directory, task) || inInbox.has(`${task.projectId} BUDGET`)
        : reportedAway(run.agentId) ||
          (run.notBefore !== null && directory.isConnected(directory.actor(run.agentId)));
    // A task that waits for another is as quiet as that one, which is checked in its turn.
    const waitsForAnother = parents.has(task.id) || task.blockerIds.some((id) => openIds.has(id));
    const isScheduled = [task.nextRoundAt, task.wakeAt].some((time) => time !== null && time > since);
    // The sweep of checks ends this wait, or gives it to a person.
    const beingChecked = task.checks === "PENDING" && waitingOn(directory, task) === "CHECKS";
    return !(
      task.runs.some(willStart) ||
      waitsForAnother ||
      isScheduled ||
      beingChecked ||
      reportedAway(task.assigneeId)
    );
  });
}

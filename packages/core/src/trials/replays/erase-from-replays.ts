import { type Draft, type Entry, type Erasure, idsOf, inLists, type Task } from "../../kernel/index.ts";
import { eraseFromLog } from "../../runs/index.ts";
import { end } from "./end-replay.ts";
import { deleteLogs, deletePackedLogs } from "./sql.ts";

/** A replay that is under way may have read the comment, and would store its words after they were erased. */
export async function restartReplaysAfter(draft: Draft, _task: Task, comment: Entry): Promise<void> {
  const live = await draft.find("Replay", { projectId: draft.project.id, endedAt: null });
  for (const replay of live.filter(({ status }) => status === "RUNNING")) {
    const run = await draft.row("Run", replay.runId);
    if (run?.startedAt && run.startedAt < comment.createdAt) continue;
    draft.signal(`ended:${replay.id}`);
    await end(draft, replay, { postponed: true });
  }
}

/** A replay may have quoted a comment that has now been deleted. */
export async function eraseFromReplays(erasure: Erasure): Promise<void> {
  const { core, task, comment, rewrite } = erasure;
  const projectId = { in: [task.projectId, (await core.directories.known()).hq.id] };
  const where = { projectId, createdAt: { gte: comment.createdAt } };
  await rewrite("Replay", where, ["work", "reason", "commandOutput"]);
  const ids = idsOf(await core.db.prisma.replay.findMany({ where, select: { id: true } }));
  for (const id of ids) await eraseFromLog(erasure, id);
  // After the lines, which may have been packed meanwhile.
  for (const list of inLists(ids)) await rewrite("LogPack", { runId: { in: list } }, ["lines"]);
}

/** For tasks that are being deleted. The outcomes stay, since trials have counted them. */
export async function emptyReplaysOf(draft: Draft, tasks: Task[]): Promise<void> {
  const { prisma } = draft.core.db;
  const reason = "Its task has been deleted.";
  for (const taskIds of inLists(idsOf(tasks))) {
    const runs = await prisma.run.findMany({ where: { taskId: { in: taskIds } }, select: { id: true } });
    for (const runIds of inLists(idsOf(runs))) {
      const replays = await draft.find("Replay", { runId: { in: runIds }, projectId: draft.project.id });
      if (replays.length === 0) continue;
      for (const remove of [deleteLogs, deletePackedLogs]) draft.execute(remove({ ids: idsOf(replays) }));
      for (const replay of replays) {
        draft.update("Replay", replay, { work: null, commandOutput: null, reason });
        if (replay.endedAt) continue;
        draft.signal(`ended:${replay.id}`);
        await end(draft, replay, { outcome: "UNDECIDED", reason });
      }
    }
  }
}

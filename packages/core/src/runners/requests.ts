import { hash } from "node:crypto";
import { z } from "zod";
import {
  addToInboxes,
  isOpen,
  LIVE,
  liveRunsOf,
  placeHold,
  postNotice,
  settleRun,
  vouch,
} from "../board/index.ts";
import {
  type Caller,
  type CallerDraft,
  type Core,
  type InboxItem,
  line,
  notFound,
  padded,
  projectOperation,
  type Run,
  reference,
  refuse,
  standingIn,
  type Task,
  text,
  type Where,
} from "../kernel/index.ts";
import { endRun } from "../runs/index.ts";

/** A run that waits for the approval of its runner's owner. */
export type RunnerRequest = Pick<Run, "id" | "kind" | "agentId" | "taskId" | "askedId">;

export async function requestOfEachItem(
  { core, viewer }: Caller,
  items: readonly Pick<InboxItem, "subjectId">[],
): Promise<(Run | null)[]> {
  const subjects = { in: padded(items.map(({ subjectId }) => subjectId)) };
  const runs = await core.db.prisma.run.findMany({
    where: { ...LIVE, askedId: viewer.actor.id, OR: [{ taskId: subjects }, { id: subjects }] },
    orderBy: { id: "asc" },
  });
  return items.map(({ subjectId }) => runs.find((run) => (run.taskId ?? run.id) === subjectId) ?? null);
}

/** What others than the owner have put on the thread. The server's notices and the checks' reports are nobody's. */
function othersEntries({ taskId, askedId }: RunnerRequest): Where<"Entry"> {
  return { taskId: taskId ?? "", OR: [{ authorId: { not: askedId } }, { authorId: null, kind: "COMMENT" }] };
}

type RelatedTask = Pick<Task, "projectId" | "number" | "title">;

/** The task's parent, blockers and sub-tasks. Any of their titles can reach its briefing, so an approval covers them all. */
export async function relatedToRequest({ db }: Core, { taskId }: RunnerRequest): Promise<RelatedTask[]> {
  if (!taskId) return [];
  const select = { parentId: true, blockerIds: true } as const;
  const task = await db.prisma.task.findUnique({ where: { id: taskId }, select });
  const named = padded([task?.parentId ?? "", ...(task?.blockerIds ?? [])]);
  return db.prisma.task.findMany({
    where: { OR: [{ parentId: taskId }, { id: { in: named } }] },
    select: { projectId: true, number: true, title: true },
    orderBy: { number: "asc" },
  });
}

/** Changes whenever somebody else adds to the task, or a related title changes, so that nobody approves what came after they looked. */
export async function versionOfRequest(core: Core, request: RunnerRequest): Promise<string> {
  const [{ _max: last }, related] = await Promise.all([
    core.db.prisma.entry.aggregate({ where: othersEntries(request), _max: { seq: true, editedSeq: true } }),
    relatedToRequest(core, request),
  ]);
  return `${Math.max(last.seq ?? 0, last.editedSeq ?? 0)}.${hash("sha256", JSON.stringify(related))}`;
}

export const answerRunnerRequest = projectOperation({
  input: z.object({
    request: reference,
    approve: z.boolean(),
    version: line(100).nullish(),
    reason: text(2000).trim().nullish(),
  }),
  async project({ core, viewer }, { request }) {
    const run = await core.db.prisma.run.findUnique({ where: { id: request }, select: { projectId: true } });
    return run && standingIn(viewer, run.projectId)
      ? viewer.directory.project(run.projectId)
      : notFound("request", request);
  },
  permit: "steer",
  async handle(draft, { request, approve, version, reason }): Promise<boolean> {
    const { actor } = draft.viewer;
    const run = await draft.run(request);
    if (run.endedAt || !run.askedId) refuse("CONFLICT", "This run no longer waits for an approval.");
    if (run.askedId !== actor.id)
      refuse(
        "FORBIDDEN",
        `Only @${draft.directory.actor(run.askedId).handle} decides what runs on their machine.`,
      );
    const task = run.taskId ? await draft.task(run.taskId) : null;
    if (!approve) {
      await decline(draft, task, run, reason);
      return false;
    }
    if (version && version !== (await versionOfRequest(draft.core, run)))
      refuse("CONFLICT", "Somebody has added to this task since you looked. Read that, and then decide.");
    if (task) {
      postNotice(draft, task, `@${actor.handle} approved this task, as it stands, for their runner.`);
      vouch(draft, task, actor.id);
    } else settleRun(draft, null, draft.update("Run", run, { vouchedBy: [actor.id] }));
    return true;
  },
});

async function decline(
  draft: CallerDraft,
  task: Task | null,
  asked: Run,
  reason: string | null | undefined,
): Promise<void> {
  const { id: askedId, handle } = draft.viewer.actor;
  const runs = (task ? await liveRunsOf(draft, task) : [asked]).filter((run) => run.askedId === askedId);
  const note = `@${handle} declined to run this on their machine${reason ? `: ${JSON.stringify(reason)}` : ""}.`;
  for (const run of runs) {
    await endRun(draft, run, { status: "CANCELLED", note });
    // By this the heartbeat knows not to ask for a declined review again.
    draft.update("Run", run, { askedId });
  }
  if (!task) return;
  // Without a hold, the next heartbeat would wake the assignee and ask again.
  const stalls =
    isOpen(task) && runs.some(({ agentId, kind }) => kind === "WORK" && agentId === task.assigneeId);
  if (!stalls) return void postNotice(draft, task, note);
  await placeHold(draft, task, "STOPPED", note);
  if (task.requesterId && task.requesterId !== askedId)
    addToInboxes(draft, [draft.directory.actor(task.requesterId)], { kind: "HOLD", task, text: note });
}

import { z } from "zod";
import { findTask } from "../board/index.ts";
import {
  type Branch,
  type BranchView,
  type Caller,
  type Core,
  commitId,
  operation,
  padded,
  permit,
  reference,
  refuse,
  type Task,
} from "../kernel/index.ts";
import { storeView } from "./sql.ts";

export const commitInput = reference.toLowerCase();

/** `head` is the commit whose diff the caller has been shown. */
export const markBranchViewed = operation(
  z.object({
    task: reference,
    head: commitId,
  }),
  async (caller, input): Promise<Task> => {
    const { core, viewer } = caller;
    const task = await findTask(caller, input.task);
    permit(viewer, "editTasks", viewer.directory.project(task.projectId));
    await recordView(core, task.id, viewer.actor.id, input.head);
    return task;
  },
);

export async function recordView({ db }: Core, taskId: string, actorId: string, head: string): Promise<void> {
  await db.query(storeView({ taskId, actorId, head }));
}

/** For each task, what the caller last looked at. */
export async function viewsOf(
  { core, viewer }: Caller,
  taskIds: readonly string[],
): Promise<(BranchView | null)[]> {
  const views = await core.db.prisma.branchView.findMany({
    where: { taskId: { in: padded(taskIds) }, actorId: viewer.actor.id },
  });
  const byTask = new Map(views.map((view) => [view.taskId, view]));
  return taskIds.map((id) => byTask.get(id) ?? null);
}

/** The newest head that was looked at besides the present one, so that opening the page again still shows what is new. */
export function lastLookOf(branch: Branch, view: BranchView | null): string | null {
  return (view?.head === branch.head ? view.earlierHead : view?.head) ?? null;
}

/** Nobody merges past the head that they name, or else the one that they last looked at. */
export async function requireHeadSeen(
  caller: Caller,
  branch: Branch,
  named: string | null | undefined,
): Promise<void> {
  const { actor } = caller.viewer;
  const seen = named || (await viewsOf(caller, [branch.id]))[0]?.head;
  if (!seen || seen === branch.head) return;
  if (named || actor.kind === "PERSON")
    refuse("CONFLICT", "The branch has new commits since you looked. Read its diff again, then merge.");
  // An agent may read them with Git, which the server cannot see. So it is told once, and then decides.
  await recordView(caller.core, branch.id, actor.id, branch.head);
  refuse(
    "CONFLICT",
    `The branch has new commits since you looked. Read them, and merge if that is still right. In a checkout: \`git fetch -q && git diff ${seen.slice(0, 12)} origin/${branch.name}\``,
  );
}

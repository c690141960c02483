import { type Draft, type Filter, type Task, whereOf } from "../../kernel/index.ts";
import { OPEN } from "../tasks/task.ts";

/** The tasks from which agents filed this one. Only a run in HQ files across projects; its tasks are read-only here. */
export async function originsOf(draft: Draft, { lineage }: Task): Promise<{ here: Task[]; inHq: Task[] }> {
  const here = await draft.rows("Task", lineage);
  const others = lineage.filter((id) => !here.some((origin) => origin.id === id));
  return { here, inHq: [...(await draft.core.db.byIds("Task", others)).values()] };
}

/** The open tasks that agents filed from this one, directly or not. */
export function filedFrom(originId: string): Filter<"Task"> {
  return { lineage: { hasSome: [originId] }, ...OPEN };
}

/** Call where the hold of a task has changed. If it is HQ's, the projects in which the CEO filed from it follow. */
export async function shareHoldWithProjects(draft: Draft, { id: originId }: Task): Promise<void> {
  if (draft.project.id !== draft.directory.hq.id || !draft.steps.isFirst(`share hold ${originId}`)) return;
  const projects = await draft.core.db.prisma.task.groupBy({
    by: ["projectId"],
    where: {
      OR: [whereOf<"Task">(filedFrom(originId)), { heldFromId: originId }],
      projectId: { not: draft.project.id },
    },
  });
  for (const { projectId } of projects) draft.followUp(projectId, "matchOriginHold", { originId });
}

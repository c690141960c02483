import { type CallerDraft, type Draft, refuse, type Task } from "../../kernel/index.ts";
import { relatedTask } from "./find-task.ts";

/** The room between two tasks that nobody has moved. */
const STEP = 2 ** 20;

/** No task is ever placed as high as the next new one, so that comes first without a look at the others. */
export function firstRank(number: number): number {
  return number * STEP;
}

/** Puts a task right above or below another in the order by hand. That is no edit: the thread and `version` stay. */
export async function placeTask(
  draft: CallerDraft,
  task: Task,
  side: "above" | "below",
  reference: string,
): Promise<void> {
  const other = await relatedTask(draft, reference, "neighbour");
  if (other === task) refuse("BAD_INPUT", `A task cannot go ${side} itself. Choose another task.`);
  const next = await draft.core.db.prisma.task.findFirst({
    where: {
      projectId: task.projectId,
      rank: side === "above" ? { gte: other.rank } : { lte: other.rank },
      id: { notIn: [task.id, other.id] },
    },
    orderBy: { rank: side === "above" ? "asc" : "desc" },
    select: { rank: true },
  });
  const bound =
    next?.rank ?? (side === "above" ? firstRank(draft.sequence.tasks + 1) : other.rank - 2 * STEP);
  if (Math.abs(bound - other.rank) > 1)
    draft.update("Task", task, { rank: Math.floor((bound + other.rank) / 2) });
  else await spreadOut(draft, task, side, other);
  draft.emit("CHANGED", task);
}

/** Where no rank is left beside `other`, the tasks within its step share that step evenly. */
async function spreadOut(draft: Draft, task: Task, side: "above" | "below", other: Task): Promise<void> {
  const from = Math.floor(other.rank / STEP) * STEP;
  const crowd = await draft.find("Task", {
    projectId: task.projectId,
    rank: { gt: from - 1, lte: from + STEP - 1 },
  });
  const rising = crowd.filter((each) => each !== task).sort((a, b) => a.rank - b.rank);
  rising.splice(rising.indexOf(other) + (side === "above" ? 1 : 0), 0, task);
  const gap = Math.floor(STEP / (rising.length + 1));
  for (const [index, each] of rising.entries())
    draft.update("Task", each, { rank: from + gap * (index + 1) });
}

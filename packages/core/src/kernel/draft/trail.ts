// Nodes that write to one project leave each other a trail on its sequence: the tasks that each recent statement
// changed, or whose runs it changed. A node forgets only those, and need not read the others again.
import type { Sequence } from "../store/rows.ts";
import type { Effects } from "./effects.ts";

/** `writes` is the count that the statement left. */
type Mark = { writes: number; tasks: string[] };

/** Together they keep the row below the size at which PostgreSQL compresses it. */
const MAX_MARKS = 8;
const MAX_TASKS = 40;

/** The trail once these effects have been stored. */
export function trailAfter(stored: Sequence, effects: Effects): Mark[] {
  const tasks = new Set([
    ...effects.changedIn("Task").map((task) => task.id),
    ...effects.changedIn("Run").flatMap((run) => (run.taskId === null ? [] : [run.taskId])),
  ]);
  // A run that was deleted without being read does not tell its task.
  if (effects.statements.length > 0 || tasks.has(undefined)) return [];
  const own = { writes: stored.writes + 1, tasks: [...tasks] as string[] };
  const marks = [...marksOf(stored), own].slice(-MAX_MARKS);
  while (marks.flatMap((mark) => mark.tasks).length > MAX_TASKS) marks.shift();
  return marks;
}

/** Undefined where a statement since then has left no mark, so that anything may have changed. */
export function tasksChangedSince(writes: number, stored: Sequence): string[] | undefined {
  const marks = marksOf(stored).filter((mark) => mark.writes > writes);
  return marks.length === stored.writes - writes ? marks.flatMap((mark) => mark.tasks) : undefined;
}

function marksOf({ trail }: Sequence): Mark[] {
  return (trail as Mark[] | null) ?? [];
}

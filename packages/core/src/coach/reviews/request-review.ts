import { narrowToSubtasks, wake } from "../../board/index.ts";
import {
  type Actor,
  type Core,
  type Draft,
  type Entry,
  idsOf,
  type MentionTaken,
  type Project,
  padded,
  type Run,
  type Task,
  type Verdict,
  write,
} from "../../kernel/index.ts";
import { tasksOwedReview } from "../sql.ts";
import { reviewWithoutModel, wasWorkedOn } from "./unworked-task.ts";

const CATCH_UP_BATCH = 200;

/** Reviewing a coherence review, or what was filed from one, would let the Coach's own changes feed it for ever. */
export async function isReviewable(draft: Draft, task: Task): Promise<boolean> {
  if (task.status !== "DONE" || task.kind === "COHERENCE_REVIEW") return false;
  // A person files from a task by putting the new one under it, which leaves no lineage.
  const parent = task.parentId ? await draft.task(task.parentId) : null;
  const sources = [...task.lineage, parent?.parentId ?? []].flat();
  if (parent?.kind === "COHERENCE_REVIEW") return false;
  if (sources.length === 0) return true;
  const where = { id: { in: padded(sources) }, kind: "COHERENCE_REVIEW" } as const;
  return (await draft.core.db.count("Task", where)) === 0;
}

export async function requestReview(draft: Draft, task: Task): Promise<void> {
  if (!(await isReviewable(draft, task))) return;
  if (await wasWorkedOn(draft, task)) await wakeForReview(draft, task);
  else reviewWithoutModel(draft, task);
}

/** A person who mentions the Coach on a finished task asks for another review. */
export async function takeAnotherLook(
  draft: Draft,
  task: Task,
  agent: Actor,
  comment: Entry,
): Promise<MentionTaken | null> {
  if (agent !== draft.directory.coach || !(await isReviewable(draft, task))) return null;
  return { unheard: await wakeForReview(draft, task, comment) };
}

export async function wakeForReview(draft: Draft, task: Task, comment?: Entry): Promise<string | null> {
  // A review reads the sub-tasks' threads too, with what was added there after they closed.
  if (draft.directory.coach.runnerId) await narrowToSubtasks(draft, task);
  const by = comment ? draft.actor : null;
  return wake(draft, task, draft.directory.coach, "REVIEW", { comment, by });
}

export interface ReviewSubject {
  /** The oldest completion that was owed a review when the run started. Absent where the run is another look. */
  owed: Verdict | undefined;
  completion: number;
  /** Other completions are owed a review too. Wakes merge into one run, so they need a wake of their own. */
  more: boolean;
}

export async function subjectOfReview(core: Core, run: Run): Promise<ReviewSubject> {
  const completions = await core.db.prisma.verdict.findMany({
    where: { taskId: run.taskId as string, kind: "FINISHED" },
    orderBy: { seq: "asc" },
  });
  const seen = completions.filter(({ seq }) => seq <= (run.wokenTo ?? 0));
  const owed = seen.find(({ unreviewed }) => unreviewed);
  return {
    owed,
    completion: (owed ?? seen.at(-1))?.completion ?? 0,
    more: completions.some((other) => other.unreviewed && other !== owed),
  };
}

/**
 * Wakes the Coach for completions that are owed a review and have no run. A failed run is retried at once, so one
 * with no successor was the last attempt: the admins have been told, and it is theirs to ask again.
 */
export function catchUpReviews(core: Core, project: Project): Promise<void> {
  return write(core, project.id, async (draft) => {
    const found = await core.db.query(tasksOwedReview({ projectId: project.id, limit: CATCH_UP_BATCH }));
    for (const task of await draft.rows("Task", idsOf(found))) await wakeForReview(draft, task);
  });
}

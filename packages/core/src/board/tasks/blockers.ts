import { type CallerDraft, type Draft, idsOf, type Lookup, refuse, type Task } from "../../kernel/index.ts";
import { openInboxItems } from "../inbox/inbox-items.ts";
import { settleRuns } from "../wakes/settle-runs.ts";
import { wakeToStart } from "../wakes/wake.ts";
import { changeField } from "./change-field.ts";
import { relatedTask } from "./find-task.ts";
import { callReviewer } from "./reviewer.ts";
import { awaitedTasks } from "./sql.ts";
import { isOpen, keysOf, openSubtasksOf, taskKey } from "./task.ts";
import { MAX_BLOCKERS } from "./task-fields.ts";

/** Most chains are no longer, and are often remembered from earlier writes. */
const LEVELS_READ_SINGLY = 2;

export const blockedTasks: Lookup<"Task"> = {
  table: "Task",
  column: "blockerIds",
  list: true,
  keys: "Task",
  where: {},
};

export async function findBlockers(draft: CallerDraft, references: string[]): Promise<Task[]> {
  const blockers = new Set<Task>();
  for (const reference of references) blockers.add(await relatedTask(draft, reference, "blocker"));
  return [...blockers].sort((a, b) => a.number - b.number);
}

export async function setBlockers(draft: CallerDraft, task: Task, references: string[]): Promise<void> {
  if (references.length > MAX_BLOCKERS) {
    refuse("TOO_LARGE", `A task has at most ${MAX_BLOCKERS} blockers. Remove one first.`, {
      limit: MAX_BLOCKERS,
    });
  }
  const blockers = await findBlockers(draft, references);
  const blockerIds = blockers.map((blocker) => blocker.id);
  if (blockerIds.join() === task.blockerIds.join()) return;
  if (blockers.includes(task)) refuse("BLOCKER_CYCLE", "A task cannot block itself. Choose another blocker.");
  const keys = (tasks: Task[]): string | null =>
    tasks.map((each) => taskKey(draft.directory, each)).join(", ") || null;
  const shown = { before: keys(await blockersOf(draft, task)), after: keys(blockers) };
  changeField(draft, task, "BLOCKERS", { blockerIds }, shown);
  await countOpenBlockers(draft, task, blockers.filter(isOpen).length);
  requireClosableBlockers(draft, task);
}

/** Call once a task has closed or been reopened. */
export async function updateBlocked(draft: Draft, blocker: Task): Promise<void> {
  for (const task of await blockedBy(draft, blocker)) {
    await countOpenBlockers(draft, task, task.openBlockers + (isOpen(blocker) ? 1 : -1));
  }
}

export async function requireUnblocked(draft: Draft, task: Task): Promise<void> {
  if (task.openBlockers === 0) return;
  const keys = keysOf(draft.directory, (await blockersOf(draft, task)).filter(isOpen));
  refuse(
    "CONFLICT",
    `This task cannot go ahead while it is blocked by ${keys}. Close or remove what blocks it.`,
  );
}

/**
 * Checks, once the whole write is drafted, that every blocker it involves can close first.
 * An open task waits for its blockers and its sub-tasks, and any new circle passes through the changed task.
 */
export function requireClosableBlockers(draft: Draft, task: Task): void {
  draft.steps.beforeCommit(`blockers ${task.id}`, async () => {
    if (!isOpen(task)) return;
    const blocksOthers = task.kind === "STANDING" && (await blockedBy(draft, task)).some(isOpen);
    const standing = blocksOthers
      ? task
      : (await blockersOf(draft, task)).find((each) => each.kind === "STANDING" && isOpen(each));
    if (standing) {
      const key = taskKey(draft.directory, standing);
      refuse(
        "BLOCKER_CYCLE",
        `${key} would be a standing task that blocks another, and those never close. Block on one of its rounds.`,
      );
    }
    const last = await lastInCircle(draft, task);
    if (!last) return;
    const keys = [task, last].map((each) => taskKey(draft.directory, each)).join(" and ");
    refuse("BLOCKER_CYCLE", `${keys} would each wait for the other to close. Remove a blocker between them.`);
  });
}

/** A task that this one waits for, however indirectly, and that itself waits for this one. */
async function lastInCircle(draft: Draft, task: Task): Promise<Task | undefined> {
  const awaited = new Set([task]);
  for (let level = [task], depth = 0; level.length > 0; depth++) {
    if (depth >= LEVELS_READ_SINGLY) await preloadAwaited(draft, level);
    await draft.rows(
      "Task",
      level.flatMap(({ blockerIds }) => blockerIds),
    );
    const subtasks = await openSubtasksOf(draft, level);
    const below: Task[] = [];
    for (const [index, waiting] of level.entries()) {
      const next = [...(await blockersOf(draft, waiting)).filter(isOpen), ...(subtasks[index] ?? [])];
      if (next.includes(task)) return waiting;
      for (const each of next) if (awaited.size < awaited.add(each).size) below.push(each);
    }
    level = below;
  }
  return undefined;
}

/** Reads at once all that these tasks waited for before this write, so that a chain costs no query for each link. */
async function preloadAwaited(draft: Draft, tasks: Task[]): Promise<void> {
  const isNew = (id: string): boolean => draft.steps.isFirst(`awaited by ${id}`);
  const waits = (task: Task): boolean => task.openBlockers + task.openSubtasks > 0;
  const ids = idsOf(tasks.filter((task) => waits(task) && !draft.effects.inserts("Task", task))).filter(
    isNew,
  );
  if (ids.length === 0) return;
  const found = idsOf(await draft.core.db.query(awaitedTasks({ ids })));
  found.forEach(isNew);
  await openSubtasksOf(draft, await draft.rows("Task", found));
}

async function countOpenBlockers(draft: Draft, task: Task, openBlockers: number): Promise<void> {
  const freed = task.openBlockers > 0 && openBlockers === 0;
  draft.update("Task", task, { openBlockers });
  if (!freed) settleRuns(draft, task);
  else if (task.status === "IN_REVIEW") await callReviewerAgain(draft, task);
  else await wakeToStart(draft, task, "UNBLOCKED");
}

/** An agent could not finish the task while it was blocked. A person's inbox item has stayed open. */
async function callReviewerAgain(draft: Draft, task: Task): Promise<void> {
  if ((await openInboxItems(draft, task.id, ["REVIEW"])).length === 0) await callReviewer(draft, task);
}

function blockersOf(draft: Draft, task: Task): Promise<Task[]> {
  return draft.rows("Task", task.blockerIds);
}

function blockedBy(draft: Draft, blocker: Task): Promise<Task[]> {
  return draft.lookUp(blockedTasks, blocker.id);
}

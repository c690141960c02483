import { type Draft, type FollowUps, type Hold, may, type Run, type Task } from "../../kernel/index.ts";
import { closeInboxItems } from "../inbox/inbox-items.ts";
import { preloadForChange } from "../tasks/change-field.ts";
import { isOpen, OPEN, openDescendants, taskKey } from "../tasks/task.ts";
import { postNotice } from "../threads/entries.ts";
import { settleRuns } from "../wakes/settle-runs.ts";
import { releaseText } from "./hold-texts.ts";
import { filedFrom, originsOf, shareHoldWithProjects } from "./origins.ts";
import { tellOfHold, tellRequesterOfHold } from "./tell-of-hold.ts";

/** Stops a task from being picked up. An earlier hold stays, except that a retrospective's replaces any. */
export async function placeHold(
  draft: Draft,
  task: Task,
  hold: Hold,
  why: string,
  failed?: Run,
): Promise<void> {
  if (task.hold && hold !== "RETROSPECTIVE") return;
  if (task.hold) await closeInboxItems(draft, task.id, ["HOLD"]);
  draft.update("Task", task, { hold, heldFromId: task.id });
  const entry = postNotice(draft, task, `On hold. ${why} ${releaseText(hold)}`);
  settleRuns(draft, task);
  tellOfHold(draft, task, { entry, why, failed });
  for (const other of await stoppedWith(draft, task, hold)) spreadHold(draft, other, task);
  if (hold === "TOKEN_CEILING") await shareHoldWithProjects(draft, task);
}

/** Call for a task that is new, moved or reopened: it may have come under a hold that spreads. */
export async function inheritHold(draft: Draft, task: Task): Promise<void> {
  const parent = task.parentId ? await draft.task(task.parentId) : null;
  if (parent?.hold === "RETROSPECTIVE") spreadHold(draft, task, parent);
  if (task.hold) return;
  const { here, inHq } = await originsOf(draft, task);
  const spent = [...inHq, ...here].find((origin) => origin.hold === "TOKEN_CEILING");
  if (!spent) return;
  spreadHold(draft, task, spent);
  // HQ may be releasing it at this moment, and cannot see this task yet.
  if (inHq.includes(spent))
    draft.followUp(task.projectId, "matchOriginHold", { originId: spent.heldFromId as string });
}

/** Gives this project's tasks the hold that their origin in HQ has now, or releases them. So follow-ups may come in any order. */
export async function matchOriginHold(
  draft: Draft,
  { originId }: FollowUps["matchOriginHold"],
): Promise<void> {
  const origin = await draft.core.db.prisma.task.findUnique({ where: { id: originId } });
  if (origin?.heldFromId !== originId) {
    for (const task of await heldFrom(draft, { id: originId })) await lift(draft, task);
  } else if (origin.hold === "TOKEN_CEILING") {
    for (const task of await draft.find("Task", filedFrom(originId))) spreadHold(draft, task, origin);
  }
}

/** A person's comment, reassignment, hand-back or Run now: releases the hold and starts every count again. */
export async function personStepsIn(draft: Draft, task: Task): Promise<void> {
  resetCounts(draft, task);
  if (task.hold === "RETROSPECTIVE" && !(draft.viewer && may(draft.viewer, "administer", task.projectId)))
    return;
  await releaseHold(draft, task);
}

/**
 * Closing a task releases its hold, with two exceptions that would be ways around one: a hold that takes an admin to
 * release, and a token ceiling that also holds other tasks, where an agent closes.
 */
export async function releaseOnClose(draft: Draft, task: Task): Promise<void> {
  if (task.hold === "RETROSPECTIVE" && !(draft.viewer && may(draft.viewer, "cancelOutright", task.projectId)))
    return;
  if (task.hold === "TOKEN_CEILING" && draft.actor?.kind !== "PERSON") {
    // Those of other projects count too, and the draft has only its own.
    const others = { heldFromId: task.id, id: { not: task.id }, ...OPEN };
    if (await draft.core.db.prisma.task.findFirst({ where: others, select: { id: true } })) return;
  }
  await releaseHold(draft, task);
}

async function releaseHold(draft: Draft, task: Task): Promise<void> {
  if (!task.hold) return;
  // A task that is released without its origin gets a count of its own. The origin's would stop it again at once.
  if (task.hold === "TOKEN_CEILING" && task.heldFromId !== task.id && isOpen(task))
    draft.update("Task", task, { lineage: [] });
  for (const each of new Set([task, ...(await heldFrom(draft, task))])) await lift(draft, each);
  await shareHoldWithProjects(draft, task);
}

async function lift(draft: Draft, task: Task): Promise<void> {
  await closeInboxItems(draft, task.id, ["HOLD"]);
  draft.update("Task", task, { hold: null, heldFromId: null });
  resetCounts(draft, task);
  if (isOpen(task)) postNotice(draft, task, "The hold is released.");
  settleRuns(draft, task);
}

async function heldFrom(draft: Draft, origin: Pick<Task, "id">): Promise<Task[]> {
  const tasks = await draft.find("Task", { heldFromId: origin.id });
  await preloadForChange(draft, tasks);
  return tasks;
}

function resetCounts(draft: Draft, task: Task): void {
  draft.update("Task", task, { handOffs: 0, idleHeartbeats: 0, failedAttempts: 0, tokensSpent: 0 });
}

async function stoppedWith(draft: Draft, task: Task, hold: Hold): Promise<Task[]> {
  if (hold === "RETROSPECTIVE") return openDescendants(draft, task);
  if (hold !== "TOKEN_CEILING") return [];
  return draft.find("Task", filedFrom(task.id));
}

export function spreadHold(draft: Draft, task: Task, from: Task): void {
  if (task.hold === "RETROSPECTIVE" || (task.hold && from.hold !== "RETROSPECTIVE")) return;
  const replaces = task.hold !== null;
  draft.update("Task", task, { hold: from.hold, heldFromId: from.heldFromId });
  // Not every reader of this thread can see HQ.
  const origin =
    from.projectId === task.projectId
      ? `${taskKey(draft.directory, from)}, whose thread says why`
      : "the work from which the CEO filed it, which has reached its token ceiling";
  const entry = postNotice(draft, task, `On hold together with ${origin}.`);
  draft.steps.beforeCommit(`hold ${task.id}`, async () => {
    if (replaces) await closeInboxItems(draft, task.id, ["HOLD"]);
    if (task.hold && task.requesterId !== from.requesterId) tellRequesterOfHold(draft, task, entry);
  });
  settleRuns(draft, task);
}

import {
  type Actor,
  budgetLevelOf,
  budgetText,
  type Directory,
  type Run,
  type Task,
} from "../../kernel/index.ts";
import { unwillingRunner } from "../consent/ask-owner.ts";
import { holdText } from "../holds/hold-texts.ts";
import { timeIn } from "./days.ts";
import { type ReviewedTask, reviewerOf } from "./reviewer.ts";
import { isOpen } from "./task.ts";

export type WaitingTask = Pick<
  Task,
  | "kind"
  | "status"
  | "assigneeId"
  | "hold"
  | "askerIds"
  | "openBlockers"
  | "openSubtasks"
  | "awaitingMerge"
  | "checks"
  | "resting"
  | "wakeAt"
  | "takenById"
  | "handBackById"
  | "vouchedBy"
  | "projectId"
>;

type Runs = Pick<Run, "status">[];

export function isOutOfBudget(directory: Directory, task: Pick<Task, "projectId">): boolean {
  return budgetLevelOf(directory.project(task.projectId)) === "SPENT";
}

const waits = {
  HOLD: (task) => task.hold !== null,
  QUESTION: (task) => task.askerIds.length > 0,
  BUDGET: (task, directory, runs) =>
    isOutOfBudget(directory, task) &&
    runs.some((run) => run.status === "QUEUED") &&
    !runs.some((run) => run.status === "RUNNING"),
  HAND_BACK: (task) => task.handBackById !== null,
  BLOCKER: (task) => task.openBlockers > 0,
  NEXT_ROUND: (task) => task.kind === "STANDING" && task.status !== "BACKLOG",
  SUBTASKS: (task) => task.openSubtasks > 0,
  CHECKS: (task) => task.checks !== null && (task.status === "IN_REVIEW" || task.awaitingMerge),
  REVIEWER: (task) => task.status === "IN_REVIEW" && !task.awaitingMerge,
  MERGE: (task) => task.awaitingMerge,
  TAKEN: (task) => task.takenById !== null,
  TIME: (task) => task.wakeAt !== null,
  CONSENT: (task, directory) =>
    task.status !== "BACKLOG" &&
    !task.resting &&
    consentText(directory, directory.actor(task.assigneeId), task) !== null,
  CONNECTION: (task, directory) => !directory.isConnected(directory.actor(task.assigneeId)),
  NOTHING_TO_DO: (task) => task.resting && task.status !== "BACKLOG",
} satisfies Record<string, (task: WaitingTask, directory: Directory, runs: Runs) => boolean>;

export type WaitingOn = keyof typeof waits;
export const waitingReasons = Object.keys(waits) as WaitingOn[];

/** Why an open task is not being worked: the first reason that applies. Its live `runs` matter only where it `isOutOfBudget`. */
export function waitingOn(directory: Directory, task: WaitingTask, runs: Runs = []): WaitingOn | null {
  const reason = (isOpen(task) && waitingReasons.find((each) => waits[each](task, directory, runs))) || null;
  // An agent that has spent its own limit gets no runs, as one that is not connected, but the remedy is the budget's.
  return reason === "CONNECTION" && directory.actor(task.assigneeId).costLevel === "SPENT"
    ? "BUDGET"
    : reason;
}

/** In words that follow the agent's handle. */
function consentText(directory: Directory, agent: Actor, task: WaitingTask): string | null {
  const runner = unwillingRunner(directory, agent, task);
  return runner
    ? `runs on @${directory.actor(runner.ownerId).handle}'s machine, and waits for their approval`
    : null;
}

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

type DescribedTask = WaitingTask &
  ReviewedTask &
  Pick<Task, "id" | "heldFromId" | "reviewEscalated" | "wakeFor">;

const waitTexts: Record<WaitingOn, (task: DescribedTask, directory: Directory) => string | null> = {
  HOLD: holdText,
  QUESTION: ({ askerIds }, directory) =>
    `Waiting for a person to answer ${askerIds.map((id) => `@${directory.actor(id).handle}`).join(" and ")}.`,
  BUDGET: (task, directory) =>
    isOutOfBudget(directory, task)
      ? budgetText(directory.project(task.projectId))
      : waitTexts.CONNECTION(task, directory),
  HAND_BACK(task, directory) {
    const assignee = directory.actor(task.assigneeId);
    if (task.takenById) return `Waiting for @${directory.actor(task.takenById).handle} to wind it down.`;
    const absence = consentText(directory, assignee, task) ?? directory.disconnection(assignee);
    return `Waiting for an answer to the hand-back from @${assignee.handle}${absence ? `, who ${absence}` : ""}.`;
  },
  BLOCKER: (task) => `Waiting for ${counted(task.openBlockers, "blocker")} to close.`,
  NEXT_ROUND: (task) =>
    task.openSubtasks > 0 ? "The work happens in the open tasks under it." : "Waiting for its next round.",
  SUBTASKS: (task) => `Waiting for ${counted(task.openSubtasks, "sub-task")} to close.`,
  CHECKS: (task) =>
    task.checks === "FAILED"
      ? "Waiting for its failed checks to be mended."
      : "Waiting for its branch's checks to end.",
  REVIEWER(task, directory) {
    if (task.reviewEscalated) return "Waiting for a person to finish it or send it back.";
    const reviewer = reviewerOf(directory, task);
    const absence =
      reviewer?.kind === "AGENT" &&
      (consentText(directory, reviewer, task) ?? directory.disconnection(reviewer));
    return `Waiting for a review by ${reviewer ? `@${reviewer.handle}` : "an admin"}${absence ? `, who ${absence}` : ""}.`;
  },
  TIME({ projectId, assigneeId, wakeAt, wakeFor }, directory) {
    const project = directory.project(projectId);
    const time = timeIn(project, wakeAt as Date, "ccc d LLL yyyy, HH:mm");
    return `@${directory.actor(assigneeId).handle} waits until ${time} (${project.timeZone}): ${wakeFor}`;
  },
  MERGE: () => "Waiting for its branch to be merged.",
  TAKEN: (task, directory) =>
    `@${directory.actor(task.takenById as string).handle} has taken this task. @${directory.actor(task.assigneeId).handle} runs only when addressed.`,
  NOTHING_TO_DO: (task, directory) =>
    `Waiting for a person: @${directory.actor(task.assigneeId).handle} found nothing to do.`,
  CONSENT(task, directory) {
    const assignee = directory.actor(task.assigneeId);
    return `@${assignee.handle} ${consentText(directory, assignee, task)}.`;
  },
  CONNECTION(task, directory) {
    const assignee = directory.actor(task.assigneeId);
    return `Waiting for @${assignee.handle}, who ${directory.disconnection(assignee)}.`;
  },
};

export function waitingOnText(directory: Directory, task: DescribedTask, runs: Runs = []): string | null {
  const reason = waitingOn(directory, task, runs);
  return reason && waitTexts[reason](task, directory);
}

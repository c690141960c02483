import {
  type Actor,
  type Directory,
  type Draft,
  notFound,
  type Project,
  refuse,
  type Task,
} from "../../kernel/index.ts";
import { addToInboxes, closeInboxItems, firstAbleOrAdmins } from "../inbox/inbox-items.ts";
import { wake } from "../wakes/wake.ts";
import { changeField } from "./change-field.ts";
import { taskKey } from "./task.ts";

export type ReviewedTask = Pick<Task, "projectId" | "assigneeId" | "reviewerId" | "requesterId">;

/** Whoever it names, else the project's `@reviewer` unless that is the assignee, else the person who asked for it. */
export function reviewerOf(directory: Directory, task: ReviewedTask): Actor | null {
  const teams = directory.rosterAgent(directory.project(task.projectId), "reviewer");
  return (
    ableToReview(directory, task, task.reviewerId) ??
    (teams && teams.id !== task.assigneeId ? teams : ableToReview(directory, task, task.requesterId))
  );
}

/** Whom a task of the project can name. */
export function possibleReviewers(directory: Directory, project: Project): Actor[] {
  const people = directory.rows.actors.filter(({ kind }) => kind === "PERSON");
  return [...new Set([...directory.roster(project), directory.ceo, ...people])].filter(
    (actor) => actor !== directory.coach && ableToReview(directory, { projectId: project.id }, actor.id),
  );
}

export function findReviewer({ directory, project }: Draft, handle: string): Actor {
  const actor = directory.agentIn(project, handle) ?? directory.person(handle);
  const role = actor?.kind === "PERSON" ? directory.roleOf(actor, project.id) : "AGENT";
  if (!actor || !role) notFound(`agent or person in ${project.key} with the handle`, handle);
  if (actor === directory.coach || role === "VIEWER") {
    refuse(
      "BAD_INPUT",
      `@${actor.handle} cannot change tasks, and so cannot review one. Choose someone who can.`,
    );
  }
  return actor;
}

export function setReviewer(draft: Draft, task: Task, handle: string | null): void {
  const named = handle ? findReviewer(draft, handle) : null;
  if ((named?.id ?? null) === task.reviewerId) return;
  followReviewer(draft, task);
  const before = task.reviewerId && draft.directory.actor(task.reviewerId).handle;
  changeField(
    draft,
    task,
    "REVIEWER",
    { reviewerId: named?.id ?? null },
    { before, after: named?.handle ?? null },
  );
}

/** Call before a change that may give a task another reviewer. If it is still in review, the new one is called. */
export function followReviewer(draft: Draft, task: Task): void {
  const key = `reviewer ${task.id}`;
  if (task.status !== "IN_REVIEW" || draft.steps.isWaiting(key)) return;
  const earlier = reviewerOf(draft.directory, task);
  draft.steps.beforeCommit(key, async () => {
    if (task.status !== "IN_REVIEW" || reviewerOf(draft.directory, task) === earlier) return;
    await closeInboxItems(draft, task.id, ["REVIEW"]);
    await callReviewer(draft, task);
  });
}

/**
 * Tells the reviewer. An agent that sends work to itself for review cannot be woken, so a person is told instead.
 * While checks hold the task back nobody is: `keepReviewsMoving` calls again once they have passed.
 */
export async function callReviewer(draft: Draft, task: Task): Promise<void> {
  const { directory, viewer } = draft;
  const reviewer = reviewerOf(directory, task);
  const isSelf = viewer?.run?.taskId === task.id && viewer.actor === reviewer;
  draft.update("Task", task, { reviewEscalated: isSelf && !task.checks });
  if (task.checks) return;
  if (reviewer?.kind === "AGENT" && !isSelf) {
    await wake(draft, task, reviewer, "READY_FOR_REVIEW");
    return;
  }
  const people = reviewer?.kind === "PERSON" ? [reviewer] : firstAbleOrAdmins(draft, task.requesterId);
  const text = `${taskKey(directory, task)} is ready for your review.`;
  addToInboxes(draft, people, { kind: "REVIEW", task, text });
}

function ableToReview(directory: Directory, task: Pick<Task, "projectId">, id: string | null): Actor | null {
  const actor = directory.actors.get(id ?? "");
  if (!actor || actor.retiredAt) return null;
  const role = actor.kind === "PERSON" ? directory.roleOf(actor, task.projectId) : "AGENT";
  return role && role !== "VIEWER" ? actor : null;
}

import { type Actor, type Draft, type Entry, may, type Task } from "../../kernel/index.ts";
import { addToInboxes, closeInboxItems } from "../inbox/inbox-items.ts";

/** Makes an agent's comment a question, which keeps agents from closing the task until a person answers. */
export function askAdmins(draft: Draft, task: Task, comment: Entry, kind: "QUESTION" | "FINDING"): void {
  const asker = draft.directory.actor(comment.authorId as string);
  draft.update("Task", task, { askerIds: [...new Set([...task.askerIds, asker.id])] });
  const text = kind === "FINDING" ? "The Coach has a finding." : `@${asker.handle} has a question.`;
  addToInboxes(draft, draft.directory.adminsOf(draft.project), { kind, task, entry: comment, text });
}

/** Settles the task's questions for every admin, and returns who asked. A finding takes an admin to settle. */
export async function answerQuestions(draft: Draft, task: Task, only?: Actor): Promise<Actor[]> {
  const { directory, viewer } = draft;
  const findingStands =
    task.hold === "RETROSPECTIVE" && !(viewer && may(viewer, "administer", task.projectId));
  const askers = task.askerIds
    .map((id) => directory.actor(id))
    .filter((asker) => (!only || asker === only) && !(findingStands && asker === directory.coach));
  if (askers.length === 0) return [];
  draft.update("Task", task, {
    askerIds: task.askerIds.filter((id) => !askers.includes(directory.actor(id))),
  });
  if (askers.includes(directory.coach)) await closeInboxItems(draft, task.id, ["FINDING"]);
  if (!only || task.askerIds.length === 0) await closeInboxItems(draft, task.id, ["QUESTION"]);
  return askers;
}

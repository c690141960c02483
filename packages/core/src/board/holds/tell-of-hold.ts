import { type Actor, type Draft, type Entry, type Run, shortened, type Task } from "../../kernel/index.ts";
import { addToInboxes, closeInboxItems, isInAnInbox } from "../inbox/inbox-items.ts";
import { holdText } from "./hold-texts.ts";

const ERROR_CHARACTERS = 1000;

/** Raises the item of a hold that has just been placed on this task. */
export function tellOfHold(
  draft: Draft,
  task: Task,
  { entry, why, failed }: { entry: Entry; why: string; failed: Run | undefined },
): void {
  // Whoever stops a run usually says next what should happen. The heartbeat finds the task if nobody does.
  if (task.hold === "STOPPED") return;
  // The admins get the finding itself.
  if (task.hold === "RETROSPECTIVE") {
    tellRequesterOfHold(draft, task, entry);
    return;
  }
  const text = failed?.error ? `${why} The last error: ${shortened(failed.error, ERROR_CHARACTERS)}` : why;
  addToInboxes(draft, concerned(draft, task), { kind: "HOLD", task, entry, text, run: failed });
}

/** For a hold of which the admins hear by another item. */
export function tellRequesterOfHold(draft: Draft, task: Task, entry: Entry): void {
  const requester = draft.directory.actors.get(task.requesterId ?? "");
  if (requester && draft.directory.roleOf(requester, task.projectId) !== "ADMIN")
    addToInboxes(draft, [requester], { kind: "HOLD", task, entry, text: entry.body });
}

/** For the heartbeat: a hold that is in nobody's inbox would last for ever. */
export async function reportForgottenHold(draft: Draft, task: Task): Promise<void> {
  if (task.heldFromId !== task.id || (await isInAnInbox(draft, task.id, ["HOLD", "FINDING", "HAND_BACK"])))
    return;
  await closeInboxItems(draft, task.id, ["HOLD"]);
  addToInboxes(draft, concerned(draft, task), { kind: "HOLD", task, text: holdText(task) as string });
}

function concerned({ directory, project }: Draft, { requesterId }: Task): Actor[] {
  return [
    ...new Set([...directory.adminsOf(project), ...(requesterId ? [directory.actor(requesterId)] : [])]),
  ];
}

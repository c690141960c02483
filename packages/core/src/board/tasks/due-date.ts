import type { Draft, Project, Task, Where } from "../../kernel/index.ts";
import { addToInboxes, closeInboxItems, firstAbleOrAdmins } from "../inbox/inbox-items.ts";
import { changeField } from "./change-field.ts";
import { dayIn } from "./days.ts";
import { OPEN, taskKey } from "./task.ts";

/** Each is owed once the due date is no later than `by`, and takes the place of the one before. */
const REMINDERS = [
  { by: "P1D", text: (day: string) => `is due on ${day}` },
  { by: "-P1D", text: (day: string) => `is overdue: it was due on ${day}` },
];

export async function setDueDate(draft: Draft, task: Task, dueOn: string | null): Promise<void> {
  if (dueOn === task.dueOn) return;
  await endReminders(draft, task);
  changeField(draft, task, "DUE_DATE", { dueOn }, { before: task.dueOn, after: dueOn });
}

/** Call when the date, or whom it concerns, changes, and when the task closes. */
export async function endReminders(draft: Draft, task: Task): Promise<void> {
  if (task.reminders > 0) await closeInboxItems(draft, task.id, ["DUE"]);
  draft.update("Task", task, { reminders: 0 });
}

export function owedReminder({ timeZone }: Project, now: Date): Where<"Task"> {
  const owed = REMINDERS.map(({ by }, index) => ({
    dueOn: { lte: dayIn(by, timeZone, now) },
    reminders: { lte: index },
  }));
  return { ...OPEN, OR: owed };
}

/** For a due date, how many of its reminders' times have come. */
export function remindersReached({ project, now }: Draft): (dueOn: string) => number {
  const days = REMINDERS.map(({ by }) => dayIn(by, project.timeZone, now));
  return (dueOn) => days.filter((day) => dueOn <= day).length;
}

/** Tells whoever has taken the task, or else asked for it. */
export async function remindOfDueDate(draft: Draft, task: Task): Promise<void> {
  const dueOn = task.dueOn as string;
  const reached = remindersReached(draft)(dueOn);
  const latest = REMINDERS[reached - 1];
  if (!latest) return;
  await endReminders(draft, task);
  draft.update("Task", task, { reminders: reached });
  const text = `${taskKey(draft.directory, task)} ${latest.text(dueOn)}.`;
  addToInboxes(draft, firstAbleOrAdmins(draft, task.takenById, task.requesterId), {
    kind: "DUE",
    task,
    text,
  });
}

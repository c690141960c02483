import { type Actor, type CallerDraft, type Draft, notFound, refuse, type Task } from "../../kernel/index.ts";
import { callAssignee } from "../hand-backs/open-hand-back.ts";
import { personStepsIn } from "../holds/holds.ts";
import { canAct, closeInboxItems, firstAbleOrAdmins } from "../inbox/inbox-items.ts";
import { changeField, preloadForChange } from "../tasks/change-field.ts";
import { endReminders } from "../tasks/due-date.ts";
import { OPEN } from "../tasks/task.ts";
import { pendingRun } from "../wakes/pending-run.ts";
import { settleRuns } from "../wakes/settle-runs.ts";
import { wakeToStart } from "../wakes/wake.ts";
import { tellTaker } from "./tell-taker.ts";

export function findTaker(draft: CallerDraft, handle: string): Actor {
  const { directory, project } = draft;
  requirePerson(draft);
  const person = directory.person(handle);
  if (!person || !directory.roleOf(person, project.id))
    notFound(`person in ${project.key} with the handle`, handle);
  if (!canAct(directory, project.id, person.id))
    refuse(
      "BAD_INPUT",
      `@${person.handle} cannot change tasks, and so cannot take one. Choose someone who can.`,
    );
  return person;
}

/** Gives the task to a person, or with null hands it over to its assignee again. */
export async function takeTask(draft: CallerDraft, task: Task, handle: string | null): Promise<void> {
  const person = handle ? findTaker(draft, handle) : null;
  if ((person?.id ?? null) === task.takenById) return;
  requirePerson(draft);
  await personStepsIn(draft, task);
  await changeTaker(draft, task, person);
}

/** For a person who can no longer change the project's tasks. No agent starts by that: another person decides. */
export async function passOnTaken(draft: Draft, personId: string): Promise<void> {
  const tasks = await draft.find("Task", { takenById: personId, projectId: draft.project.id, ...OPEN });
  await preloadForChange(draft, tasks);
  for (const task of tasks) await keepTakerAble(draft, task);
}

/** Call too for a task that is reopened, since its person may have left meanwhile. */
export async function keepTakerAble(draft: Draft, task: Task): Promise<void> {
  if (task.takenById && !canAct(draft.directory, task.projectId, task.takenById))
    await changeTaker(draft, task, firstAbleOrAdmins(draft, task.requesterId)[0] ?? null);
}

async function changeTaker(draft: Draft, task: Task, person: Actor | null): Promise<void> {
  const before = task.takenById && draft.directory.actor(task.takenById).handle;
  if (before) await closeInboxItems(draft, task.id, ["TAKEN"]);
  await endReminders(draft, task);
  const patch = { takenById: person?.id ?? null, nextAssigneeId: null };
  changeField(draft, task, "TAKER", patch, { before, after: person?.handle ?? null });
  if (person) await tellTaker(draft, task, "ASSIGNED");
  // The same update may yet name another assignee or status. Work in review waits for its reviewer.
  else
    draft.steps.beforeCommit(`hand-over ${task.id}`, async () => {
      if (task.status !== "IN_REVIEW") await wakeToStart(draft, task, "ASSIGNED");
    });
  if (person && !before) await withdrawAssignee(draft, task);
  await callAssignee(draft, task);
}

/** Settling drops the wakes that a taken task does not allow. It would keep a Run now, but this one came earlier. */
async function withdrawAssignee(draft: Draft, task: Task): Promise<void> {
  await draft.react("taskTaken", task);
  const run = await pendingRun(draft, task, task.assigneeId, "WORK");
  if (run) draft.update("Run", run, { reasons: run.reasons.filter((reason) => reason !== "RUN_NOW") });
  settleRuns(draft, task);
}

function requirePerson({ viewer }: CallerDraft): void {
  if (viewer.actor.kind !== "PERSON")
    refuse("FORBIDDEN", "Only a person takes a task or hands it over. Ask one in a comment.");
}

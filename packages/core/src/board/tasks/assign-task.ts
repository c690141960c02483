import { type Actor, type CallerDraft, type Draft, notFound, refuse, type Task } from "../../kernel/index.ts";
import { callAssignee } from "../hand-backs/open-hand-back.ts";
import { personStepsIn } from "../holds/holds.ts";
import { requireNotTakenAtAll } from "../taking/gates.ts";
import { postNotice } from "../threads/entries.ts";
import { liveRunsOf } from "../wakes/live-runs.ts";
import { noteProgress } from "../wakes/progress.ts";
import { assigneeLock, lockTexts } from "../wakes/run-state.ts";
import { passWakes, wakeToStart } from "../wakes/wake.ts";
import { changeField, touch } from "./change-field.ts";
import { followReviewer } from "./reviewer.ts";

/** The Captain where no handle is given. */
export function findAssignee({ directory, project }: Draft, handle: string | null | undefined): Actor {
  const agent = handle ? directory.agentIn(project, handle) : directory.captain(project);
  if (agent === directory.coach)
    refuse("BAD_INPUT", "The Coach is never an assignee. Choose an agent of the team.");
  return agent ?? notFound(`agent in ${project.key} with the handle`, handle as string);
}

export async function assignTask(draft: CallerDraft, task: Task, agent: Actor): Promise<void> {
  if (agent.id !== task.assigneeId) requireNotTakenAtAll(draft, task);
  if (draft.viewer.run?.taskId === task.id) return handOff(draft, task, agent);
  if (agent.id === task.assigneeId) return;
  const lock = assigneeLock(task, await liveRunsOf(draft, task));
  if (lock) {
    refuse("ASSIGNEE_LOCKED", `${lockTexts[lock]}. Wait for it to end, or have a person stop it.`, {
      assigneeLock: lock,
    });
  }
  if (draft.viewer.actor.kind === "PERSON") await personStepsIn(draft, task);
  await changeAssignee(draft, task, agent, draft.viewer.actor);
}

/** Gives the task, and the wakes that were its assignee's, to another agent. The lock is the caller's to check. */
export async function changeAssignee(
  draft: Draft,
  task: Task,
  agent: Actor,
  by: Actor | null,
): Promise<void> {
  const earlier = draft.directory.actor(task.assigneeId);
  followReviewer(draft, task);
  const shown = { before: earlier.handle, after: agent.handle };
  const change = changeField(draft, task, "ASSIGNEE", { assigneeId: agent.id, nextAssigneeId: null }, shown);
  draft.update("Entry", change, { authorId: by?.id ?? null });
  if (!task.takenById) await wakeToStart(draft, task, "ASSIGNED", by);
  await passWakes(draft, task, earlier, agent);
  await callAssignee(draft, task, by);
}

/** An agent cannot pull the task from under its own run, so the change waits for that run's end. */
function handOff(draft: CallerDraft, task: Task, agent: Actor): void {
  const nextAssigneeId = agent.id === task.assigneeId ? null : agent.id;
  if (nextAssigneeId === task.nextAssigneeId) return;
  draft.update("Task", task, { nextAssigneeId });
  touch(draft, task);
  noteProgress(draft);
  const by = draft.viewer.actor.handle;
  postNotice(
    draft,
    task,
    nextAssigneeId ? `@${agent.handle} takes over when @${by}'s run ends.` : `@${by} took the hand-off back.`,
  );
}

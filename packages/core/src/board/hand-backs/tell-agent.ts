import {
  type Actor,
  type Caller,
  type Directory,
  type Draft,
  refuse,
  type Task,
} from "../../kernel/index.ts";
import { taskKey } from "../tasks/task.ts";
import { type HandedBackTask, takeNewHandBack } from "./sql.ts";

const ANSWER = "answer_cancellation";

/** No agent finishes a task, or merges its branch, past a hand-back. */
export function requireHandBackAnswered({ actor, directory }: Draft, task: Task): void {
  if (!task.handBackById || actor?.kind !== "AGENT") return;
  const call = actor.runtime === "EXTERNAL" ? `${ANSWER} (answerCancellation in GraphQL)` : ANSWER;
  refuse("CONFLICT", handBackText(directory, task, actor, call), { handBack: task.handBackReason });
}

/** What the caller's run must hear, once, if a hand-back of its task has come or gone since its briefing. */
export async function takeHandBackNews({ core, viewer: { run, actor } }: Caller): Promise<string | null> {
  if (run?.kind !== "WORK") return null;
  const task = await core.db.first(
    takeNewHandBack({ runId: run.id, taskId: run.taskId, briefed: run.wokenTo }),
  );
  if (!task) return null;
  if (!task.handBackById)
    return "The hand-back of your task is over. Do not wind it down: carry on with the work.";
  return handBackText(await core.directories.current(), task, actor, ANSWER);
}

function handBackText(directory: Directory, task: HandedBackTask, reader: Actor, call: string): string {
  const handle = (id: string | null): string => `@${directory.actor(id as string).handle}`;
  const next =
    reader.id === task.assigneeId
      ? `Stop the work, and answer with ${call}. If you lack that, end your turn: your next run is for the answer.`
      : `${handle(task.assigneeId)} must answer it. Stop the work, and end your turn.`;
  const gate = `${handle(task.handBackById)} has handed ${taskKey(directory, task)} back to be wound down, which is a request to cancel it. Until that is answered, no agent may finish or merge it.`;
  return `${gate} ${next}\n\n${handle(task.handBackById)} wrote:\n${task.handBackReason}`;
}

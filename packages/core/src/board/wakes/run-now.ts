import { z } from "zod";
import { type Actor, type Draft, reference, refuse, type Task } from "../../kernel/index.ts";
import { personStepsIn } from "../holds/holds.ts";
import { NO_LATER_WAKE } from "../tasks/change-field.ts";
import { reviewerOf } from "../tasks/reviewer.ts";
import { taskOperation } from "../tasks/task-operation.ts";
import { waitingOn } from "../tasks/waiting-on.ts";
import { answerQuestions } from "../threads/questions.ts";
import { wake } from "./wake.ts";

export const runNow = taskOperation({
  input: z.object({ task: reference }),
  permit: "steer",
  async handle(draft, task): Promise<Task> {
    if (task.hold === "RETROSPECTIVE") await answerQuestions(draft, task, draft.directory.coach);
    await personStepsIn(draft, task);
    if (task.hold)
      refuse("FORBIDDEN", "The Coach's finding holds this task, and only an admin releases that. Ask one.");
    draft.update("Task", task, NO_LATER_WAKE);
    const reviewer = await interruptedReviewer(draft, task);
    if (reviewer) await wake(draft, task, reviewer, "READY_FOR_REVIEW");
    else await wake(draft, task, draft.directory.actor(task.assigneeId), "RUN_NOW");
    return task;
  },
});

/** The task's reviewer, if the last run on it was theirs and they still owe a verdict. */
async function interruptedReviewer(draft: Draft, task: Task): Promise<Actor | null> {
  if (waitingOn(draft.directory, task) !== "REVIEWER") return null;
  const last = await draft.core.db.prisma.run.findFirst({
    where: { taskId: task.id, kind: "WORK" },
    select: { agentId: true },
    orderBy: { id: "desc" },
  });
  const reviewer = reviewerOf(draft.directory, task);
  return reviewer?.id === last?.agentId ? reviewer : null;
}

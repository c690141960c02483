import { z } from "zod";
import { reference, refuse, type Task } from "../../kernel/index.ts";
import { personStepsIn } from "../holds/holds.ts";
import { taskOperation } from "../tasks/task-operation.ts";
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
    await wake(draft, task, draft.directory.actor(task.assigneeId), "RUN_NOW");
    return task;
  },
});

import type { z } from "zod";
import {
  type Action,
  type CallerDraft,
  type Operation,
  operation,
  type Task,
  writeAs,
} from "../../kernel/index.ts";
import { aimAt } from "../consent/vouchers.ts";
import { locateTask } from "./find-task.ts";

/** One write to the project of the task that `input.task` names by id or key. `handle` lets another write do the same. */
export function taskOperation<Input extends z.ZodType<{ task: string }>, Result>(definition: {
  input: Input;
  permit: Action;
  handle: (draft: CallerDraft, task: Task, input: z.output<Input>) => Result | Promise<Result>;
}): Operation<Input, Result> & Pick<typeof definition, "handle"> {
  const handle: typeof definition.handle = (draft, task, input) => {
    aimAt(draft, task);
    return definition.handle(draft, task, input);
  };
  const whole = operation(definition.input, async (caller, input) => {
    const { id, project } = await locateTask(caller, input.task);
    return writeAs(caller, definition.permit, project, async (draft) =>
      handle(draft, await draft.task(id), input),
    );
  });
  return Object.assign(whole, { handle });
}

import {
  answerCancellation,
  createTask,
  requestCancellation,
  restoreText,
  updateTask,
  updateTasks,
  wakeLater,
  withdrawCancellation,
} from "@dugout/core/board";
import { builder } from "../builder.ts";
import { argumentsFrom, inputFrom } from "../derived-inputs.ts";
import { TaskType } from "./task.ts";

const CreateTaskInput = inputFrom("CreateTaskInput", createTask.input);
const UpdateTaskInput = inputFrom("UpdateTaskInput", updateTask.input);
const UpdateTasksInput = inputFrom("UpdateTasksInput", updateTasks.input);
const HandBackAnswer = builder.enumType("HandBackAnswer", { values: ["WOUND_DOWN", "KEEP"] as const });

builder.mutationFields((t) => ({
  createTask: t.field({
    type: TaskType,
    description: "Files a task, and wakes its assignee if it can start.",
    args: { input: t.arg({ type: CreateTaskInput, required: true }) },
    resolve: (_, { input }, caller) => createTask(caller, input),
  }),
  updateTask: t.field({
    type: TaskType,
    description: "Changes a task's fields, all or none, and wakes whoever that concerns.",
    args: { input: t.arg({ type: UpdateTaskInput, required: true }) },
    resolve: (_, { input }, caller) => updateTask(caller, input),
  }),
  updateTasks: t.field({
    type: [TaskType],
    description: "Makes the same change to many tasks, all or none. A refusal names its `task`.",
    args: { input: t.arg({ type: UpdateTasksInput, required: true }) },
    resolve: (_, { input }, caller) => updateTasks(caller, input),
  }),
  restoreText: t.field({
    type: TaskType,
    description: "Brings back the description, rules or summary that a change replaced.",
    args: { task: t.arg.id({ required: true }), change: t.arg.id({ required: true }), version: t.arg.int() },
    resolve: (_, args, caller) => restoreText(caller, args),
  }),
  wakeLater: t.field({
    type: TaskType,
    description:
      "For a task's assignee: asks to be woken there later. The heartbeat leaves the task alone until then.",
    args: argumentsFrom(wakeLater.input),
    resolve: (_, args, caller) => wakeLater(caller, args),
  }),
  requestCancellation: t.field({
    type: TaskType,
    description: "Hands a task back: asks its assignee to wind it down, with its open sub-tasks.",
    args: { task: t.arg.id({ required: true }), reason: t.arg.string({ required: true }) },
    resolve: (_, args, caller) => requestCancellation(caller, args),
  }),
  withdrawCancellation: t.field({
    type: TaskType,
    description: "Takes an open hand-back back, on the sub-tasks that it covers too.",
    args: { task: t.arg.id({ required: true }) },
    resolve: (_, args, caller) => withdrawCancellation(caller, args),
  }),
  answerCancellation: t.field({
    type: TaskType,
    description: "The assignee's answer to a hand-back. The note is posted on the thread.",
    args: {
      task: t.arg.id({ required: true }),
      answer: t.arg({ type: HandBackAnswer, required: true }),
      note: t.arg.string({ required: true }),
    },
    resolve: (_, args, caller) => answerCancellation(caller, args),
  }),
}));

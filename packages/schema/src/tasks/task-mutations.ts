import {
  answerCancellation,
  createTask,
  requestCancellation,
  restoreText,
  updateTask,
} from "@dugout/core/board";
import { asInput, builder } from "../builder.ts";
import { PriorityType, TaskStatusType, TaskType } from "./task.ts";

const CreateTaskInput = builder.inputType("CreateTaskInput", {
  fields: (t) => ({
    project: t.string({ required: true }),
    title: t.string({ required: true }),
    description: t.string(),
    rules: t.string(),
    status: t.field({ type: TaskStatusType }),
    priority: t.field({ type: PriorityType }),
    assignee: t.string({ description: "A handle. The Captain unless given." }),
    reviewer: t.string(),
    parent: t.id(),
    blockedBy: t.idList(),
    cadence: t.string({ description: "An ISO 8601 duration, or a cron line in the project's time zone." }),
    attachments: t.idList(),
    idempotencyKey: t.string(),
  }),
});

const UpdateTaskInput = builder.inputType("UpdateTaskInput", {
  description: "An absent field stays, and null clears.",
  fields: (t) => ({
    task: t.id({ required: true }),
    version: t.int({ description: "Where given and outdated, the update is CONFLICT." }),
    title: t.string(),
    description: t.string(),
    rules: t.string(),
    summary: t.string(),
    status: t.field({ type: TaskStatusType }),
    priority: t.field({ type: PriorityType }),
    assignee: t.string(),
    reviewer: t.string(),
    parent: t.id(),
    blockedBy: t.idList(),
    cadence: t.string(),
    attachments: t.idList({ description: "The whole list: the files that stay, and new uploads." }),
  }),
});

const HandBackAnswer = builder.enumType("HandBackAnswer", { values: ["WOUND_DOWN", "KEEP"] as const });

builder.mutationFields((t) => ({
  createTask: t.field({
    type: TaskType,
    args: { input: t.arg({ type: CreateTaskInput, required: true }) },
    resolve: (_, { input }, caller) => createTask(caller, input),
  }),
  updateTask: t.field({
    type: TaskType,
    args: { input: t.arg({ type: UpdateTaskInput, required: true }) },
    resolve: (_, { input }, caller) => updateTask(caller, asInput(input)),
  }),
  restoreText: t.field({
    type: TaskType,
    description: "Brings back the description, rules or summary that a change replaced.",
    args: { task: t.arg.id({ required: true }), change: t.arg.id({ required: true }), version: t.arg.int() },
    resolve: (_, args, caller) => restoreText(caller, args),
  }),
  requestCancellation: t.field({
    type: TaskType,
    args: { task: t.arg.id({ required: true }), reason: t.arg.string({ required: true }) },
    resolve: (_, args, caller) => requestCancellation(caller, args),
  }),
  answerCancellation: t.field({
    type: TaskType,
    args: {
      task: t.arg.id({ required: true }),
      answer: t.arg({ type: HandBackAnswer, required: true }),
      note: t.arg.string({ required: true }),
    },
    resolve: (_, args, caller) => answerCancellation(caller, args),
  }),
}));

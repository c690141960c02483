import { listSubtasks, listTasks } from "@dugout/core/board";
import type { Task } from "@dugout/core/kernel";
import { builder } from "../builder.ts";
import { connection, forwardArgs } from "../connections.ts";
import { batchedByArguments } from "../loaders.ts";
import { PriorityType, TaskKindType, TaskStatusType, TaskType } from "./task.ts";

const TaskConnection = connection<Task>("Task", TaskType);

builder.prismaObjectField("Project", "tasks", (t) =>
  t.field({
    type: TaskConnection,
    description: "Newest first.",
    args: {
      status: t.arg({ type: [TaskStatusType] }),
      priority: t.arg({ type: [PriorityType] }),
      assignee: t.arg.string(),
      kind: t.arg({ type: TaskKindType }),
      topLevel: t.arg.boolean(),
      ...forwardArgs,
    },
    resolve: (project, args, caller) => listTasks(caller, project, args),
  }),
);

builder.prismaObjectField("Task", "subtasks", (t) =>
  t.field({
    type: TaskConnection,
    description: "Oldest first.",
    args: { status: t.arg({ type: [TaskStatusType] }), ...forwardArgs },
    resolve: batchedByArguments(listSubtasks),
  }),
);

import { listSubtasks, listTasks } from "@dugout/core/board";
import { builder } from "../builder.ts";
import { connection, forwardArgs } from "../connections.ts";
import { pageOfEach } from "../loaders.ts";
import { selection } from "../selection.ts";
import { PriorityType, TaskKindType, TaskStatusType, TaskType } from "./task.ts";

const TaskConnection = connection("Task", TaskType);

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
    resolve: (project, args, caller, info) =>
      listTasks(caller, project, args, selection(caller, info, "nodes")),
  }),
);

builder.prismaObjectField(TaskType, "subtasks", (t) =>
  t.field({
    type: TaskConnection,
    description: "Oldest first.",
    args: { status: t.arg({ type: [TaskStatusType] }), ...forwardArgs },
    resolve: pageOfEach(listSubtasks),
  }),
);

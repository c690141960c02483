import { listSubtasks, listTasks, taskFilter } from "@dugout/core/board";
import { builder } from "../builder.ts";
import { connection, forwardArgs } from "../connections.ts";
import { argumentsFrom } from "../derived-inputs.ts";
import { pageOfEach } from "../loaders.ts";
import { selection } from "../selection.ts";
import { TaskStatusType, TaskType } from "./task.ts";

const TaskConnection = connection("Task", TaskType);

builder.prismaObjectField("Project", "tasks", (t) =>
  t.field({
    type: TaskConnection,
    description: "Newest first.",
    args: {
      ...argumentsFrom(taskFilter),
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

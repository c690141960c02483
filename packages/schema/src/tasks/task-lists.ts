import {
  filterAcrossProjects,
  findTasks,
  listBlocked,
  listSubtasks,
  listTasks,
  listTasksAcross,
  taskFilter,
} from "@dugout/core/board";
import type { RowSelection } from "@dugout/core/kernel";
import { builder } from "../builder.ts";
import { connection, forwardArgs } from "../connections.ts";
import { argumentsFrom, inputFrom } from "../derived-inputs.ts";
import { batchedBy, pageOfEach } from "../loaders.ts";
import { selection } from "../selection.ts";
import { TaskKindType, TaskStatusType, TaskType } from "./task.ts";

export const TaskConnection = connection("Task", TaskType);

export const TaskOrderType = builder.enumType("TaskOrder", {
  description: "Of tasks that tie, the newest comes first.",
  values: {
    NEWEST: { description: "The last created first." },
    UPDATED: { description: "The one whose fields changed last first." },
    PRIORITY: { description: "The most urgent first." },
    DUE: { description: "The earliest due date first, and those without one last." },
    MANUAL: { description: "As placed by hand, project by project. A new task comes first." },
  } as const,
});

const TaskFilterInput = inputFrom("TaskFilter", filterAcrossProjects);

builder.queryFields((t) => ({
  tasks: t.field({
    type: TaskConnection,
    description: "The tasks of several projects that pass every filter given. Newest first, unless ordered.",
    args: {
      filter: t.arg({ type: TaskFilterInput }),
      orderBy: t.arg({ type: TaskOrderType }),
      ...forwardArgs,
    },
    resolve: (_, args, caller, info) => listTasksAcross(caller, args, selection(caller, info, "nodes")),
  }),
  tasksById: t.field({
    type: [TaskType],
    nullable: { list: false, items: true },
    description:
      "Up to 200 tasks by id or key, in that order. One that is missing or hidden from you is null.",
    args: { ids: t.arg.idList({ required: true }) },
    resolve: (_, { ids }, caller, info) => findTasks(caller, ids, selection(caller, info)),
  }),
}));

const loadBlocked = batchedBy(({ core }, ids, selected: RowSelection<"Task">) =>
  listBlocked(core, ids, selected),
);

builder.prismaObjectField(TaskType, "blocks", (t) =>
  t.field({
    type: [TaskType],
    description: "The tasks that have this one in `blockedBy`, oldest first.",
    resolve: ({ id }, _, context, info) => loadBlocked(context, id, selection(context, info)),
  }),
);

builder.prismaObjectField("Project", "tasks", (t) =>
  t.field({
    type: TaskConnection,
    description: "Those that pass every filter given. Newest first, unless ordered.",
    args: {
      ...argumentsFrom(taskFilter),
      orderBy: t.arg({ type: TaskOrderType }),
      ...forwardArgs,
    },
    resolve: (project, args, caller, info) =>
      listTasks(caller, project, args, selection(caller, info, "nodes")),
  }),
);

builder.prismaObjectField(TaskType, "subtasks", (t) =>
  t.field({
    type: TaskConnection,
    description: "Oldest first, unless `newestFirst`.",
    args: {
      status: t.arg({ type: [TaskStatusType] }),
      kind: t.arg({ type: TaskKindType }),
      newestFirst: t.arg.boolean(),
      ...forwardArgs,
    },
    resolve: pageOfEach(listSubtasks),
  }),
);

import { z } from "zod";
import { TaskKind } from "../../generated/prisma/enums.ts";
import { type Directory, notFound, oneOf, type Project, reference, type Where } from "../../kernel/index.ts";
import { priorityInput, statusInput } from "./task-fields.ts";

/** GraphQL's arguments and the `list_tasks` tool's are derived from this. */
export const taskFilter = z.object({
  status: z.array(statusInput).nullish(),
  priority: z.array(priorityInput).nullish(),
  assignee: reference.nullish().meta({ apiDescription: "A handle." }),
  kind: z.enum(TaskKind).meta({ apiType: "TaskKind" }).nullish(),
  topLevel: z.boolean().nullish(),
});

export type TaskFilter = z.output<typeof taskFilter>;

export function tasksWhere(directory: Directory, project: Project, filter: TaskFilter): Where<"Task"> {
  const { assignee, topLevel } = filter;
  // Each column is named outright, since the compiler does not check the names in a spread.
  return {
    projectId: project.id,
    status: oneOf(filter.status),
    priority: oneOf(filter.priority),
    assigneeId: assignee
      ? (directory.agentIn(project, assignee) ?? notFound("agent", assignee)).id
      : undefined,
    kind: filter.kind ?? undefined,
    parentId: topLevel == null ? undefined : topLevel ? null : { not: null },
  };
}

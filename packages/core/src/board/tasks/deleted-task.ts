import type { Directory, Run, Task } from "../../kernel/index.ts";
import { blankTask } from "./task-fields.ts";

/** Only its id and key are real. It carries its relations, since there is no row from which they could be read. */
export function deletedTask(
  directory: Directory,
  { id, projectId, number }: Pick<Task, "id" | "projectId" | "number">,
): Task & { runs: Run[] } {
  const project = directory.project(projectId);
  const times = { createdAt: project.createdAt, updatedAt: project.createdAt };
  const people = { assigneeId: directory.captain(project).id, creatorId: null };
  return {
    ...blankTask(),
    id,
    projectId,
    number,
    title: "",
    status: "CANCELLED",
    ...people,
    ...times,
    runs: [],
  };
}

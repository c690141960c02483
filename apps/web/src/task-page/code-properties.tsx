import { GitFork, GitPullRequest } from "lucide-react";
import type { ReactNode } from "react";
import { graphql } from "../api/graphql.ts";
import { useRead } from "../api/use-read.ts";
import { useProject } from "../shell/project.ts";
import { Picker, repositoryChoices } from "../tasks/picker.tsx";
import { updateTask } from "../tasks/update-task.ts";
import { Property } from "./property.tsx";
import type { Task } from "./task-query.ts";

const TaskRepository = graphql(`
  query TaskRepository($task: ID!) { task(id: $task) { id repository { name } repositoryVersion: versionOf(field: REPOSITORY) } }
`);

const deliveries = [
  { value: "apart", label: "One by one", icon: <GitFork />, note: "A pull request for each sub-task" },
  { value: "together", label: "Together", icon: <GitPullRequest />, note: "One pull request from this task" },
];

/** Where the task's code is and how it ships, each only where there is a choice. */
export function CodeProperties({ task }: { task: Task }): ReactNode {
  const { repositories } = useProject();
  const own = useRead(
    TaskRepository,
    { task: task.id },
    { on: [`thread:${task.id}`], pause: repositories.length < 2 },
  ).data?.task;
  const shared = { look: "quiet", readOnly: !task.viewerCanEdit } as const;
  // The choice has to be made before the sub-tasks start, so it is offered while the Captain still has the task.
  const maySplit = task.subtaskCount > 0 || task.onePullRequest || task.assignee.handle === "captain";
  return (
    <>
      {own?.repository && (
        <Property label="Repository">
          {(attempt) => (
            <Picker
              {...shared}
              label="Repository"
              value={own.repository?.name ?? ""}
              choices={repositoryChoices(repositories)}
              onChange={(repository) =>
                attempt(updateTask(task, { repository, version: own.repositoryVersion }))
              }
            />
          )}
        </Property>
      )}
      {repositories.length > 0 && maySplit && (
        <Property label="Parts ship">
          {(attempt) => (
            <Picker
              {...shared}
              label="Parts ship"
              value={task.onePullRequest ? "together" : "apart"}
              choices={deliveries}
              onChange={(value) => attempt(updateTask(task, { onePullRequest: value === "together" }))}
            />
          )}
        </Property>
      )}
    </>
  );
}

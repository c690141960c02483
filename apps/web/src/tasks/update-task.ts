import { graphql, type VariablesOf } from "../api/graphql.ts";
import type { Outcome } from "../api/refusal.ts";
import { act } from "../api/use-action.ts";
import { confirmingUnmerged } from "./leave-unmerged.tsx";
import { TaskRow } from "./task-row.ts";

const UpdateTask = graphql(
  `mutation UpdateTask($input: UpdateTaskInput!) {
    updateTask(input: $input) { ...TaskRow description rules summary }
  }`,
  [TaskRow],
);

export type TaskChanges = Omit<VariablesOf<typeof UpdateTask>["input"], "task">;

/** The title, status, priority and `assignee` show at once, and go back if the server refuses. */
export function updateTask(
  task: { id: string },
  changes: TaskChanges,
  assignee?: TaskRow["assignee"],
): Promise<Outcome> {
  // The cache reads `assignee`. It is not sent, since the document does not declare it.
  return confirmingUnmerged((leaveUnmerged) => {
    const variables = { input: { task: task.id, ...changes, leaveUnmerged }, assignee };
    return act(UpdateTask, variables, { fetch: inTurn });
  });
}

let last: Promise<unknown> = Promise.resolve();

/** Requests can overtake each other, and of two quick moves the later must win. */
function inTurn(...request: Parameters<typeof fetch>): Promise<Response> {
  const response = last.then(() => fetch(...request));
  last = response.catch(() => {});
  return response;
}

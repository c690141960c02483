import { graphql, type VariablesOf } from "../api/graphql.ts";
import type { Outcome } from "../api/refusal.ts";
import { act } from "../api/use-action.ts";
import { confirmingUnmerged } from "./leave-unmerged.tsx";
import { TaskRow, TaskTexts } from "./task-row.ts";

const UpdateTask = graphql(
  `mutation UpdateTask($input: UpdateTaskInput!) {
    updateTask(input: $input) { ...TaskRow ...TaskTexts }
  }`,
  [TaskRow, TaskTexts],
);

export type TaskChanges = Omit<VariablesOf<typeof UpdateTask>["input"], "task">;

/**
 * The title, status, priority, due date and what is in `shown` show at once, and go back if the server refuses.
 * A field that is not of `TaskRow` needs its own `version` among the changes.
 */
export function updateTask(
  task: { id: string; version: number },
  changes: TaskChanges,
  shown?: Partial<TaskRow>,
): Promise<Outcome> {
  // The cache reads `shown`. It is not sent, since the document does not declare it.
  return confirmingUnmerged((leaveUnmerged) => {
    const variables = {
      input: { task: task.id, version: task.version, ...changes, leaveUnmerged },
      shown,
    };
    return act(UpdateTask, variables, { fetch: inTurn });
  });
}

let last: Promise<unknown> = Promise.resolve();

/** For a task and the fields of an edit, the version that this page's last such edit made. */
const ownVersions = new Map<string, number>();

/**
 * Requests can overtake each other, and of two quick moves the later must win. It was made before the first had
 * its answer, so it is given that answer's version: nobody's edit conflicts with their own.
 */
function inTurn(url: Parameters<typeof fetch>[0], options?: RequestInit): Promise<Response> {
  const body = JSON.parse(options?.body as string);
  const { task, version, openSubtaskCount: _count, leaveUnmerged: _leave, ...fields } = body.variables.input;
  const key = `${task} ${Object.keys(fields).filter((name) => !name.startsWith("place"))}`;
  const response = last.then(async () => {
    if (version !== null) body.variables.input.version = Math.max(version, ownVersions.get(key) ?? 0);
    const answer = await fetch(url, { ...options, body: JSON.stringify(body) });
    // Read before urql has the answer, since it aborts the request, and any copy with it, once it is done.
    const { data } = await answer
      .clone()
      .json()
      .catch(() => ({}));
    if (data) ownVersions.set(key, data.updateTask.version);
    return answer;
  });
  last = response.catch(() => {});
  return response;
}

import { graphql } from "./graphql.ts";
import { TASK_FIELDS } from "./tasks.ts";

export const taskFields = graphql(
  `fragment TaskFields on Task @_unmask { ${TASK_FIELDS} assignee { handle } takenBy { handle } labels { name } }`,
);

export const createTask = graphql(
  "mutation ($input: CreateTaskInput!) { createTask(input: $input) { ...TaskFields } }",
  [taskFields],
);

export const updateTask = graphql(
  "mutation ($input: UpdateTaskInput!) { updateTask(input: $input) { ...TaskFields } }",
  [taskFields],
);

export const addComment = graphql("mutation ($input: AddCommentInput!) { addComment(input: $input) { id } }");

export const editComment = graphql(
  "mutation ($comment: ID!, $body: String!) { editComment(comment: $comment, body: $body) { id } }",
);

export const listTasks = graphql(
  `query ($filter: TaskFilter, $orderBy: TaskOrder, $after: String) {
    tasks(filter: $filter, orderBy: $orderBy, after: $after) {
      nodes { ...TaskFields } pageInfo { hasNextPage endCursor }
    }
  }`,
  [taskFields],
);

export const updateTasks = graphql(
  "mutation ($input: UpdateTasksInput!) { updateTasks(input: $input) { ...TaskFields } }",
  [taskFields],
);

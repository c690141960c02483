import { graphql } from "./graphql.ts";
import { TASK_FIELDS } from "./tasks.ts";

export const taskFields = graphql(
  `fragment TaskFields on Task @_unmask { ${TASK_FIELDS} assignee { handle } }`,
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

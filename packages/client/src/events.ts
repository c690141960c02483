import type { Connection } from "./connection.ts";
import { graphql } from "./graphql.ts";
import type { Socket } from "./socket.ts";
import { taskFields } from "./task-documents.ts";
import type { Task } from "./tasks.ts";

export interface EventOptions {
  project: string;
  /** A key or an id, to follow one task. */
  task?: string | undefined;
  /** The cursor of the last event that was handled. From now on unless given; "0" replays everything. */
  after?: string | undefined;
  signal?: AbortSignal | undefined;
}

export interface TaskEvent {
  cursor: string;
  type:
    | "CREATED"
    | "COMMENTED"
    | "CHANGED"
    | "NOTICE"
    | "RUN"
    | "COMMENT_EDITED"
    | "COMMENT_DELETED"
    | "DELETED";
  task: Task;
  entry:
    | ({ id: string; author: { handle: string } | null } & (
        | { __typename: "Comment"; body: string; mentions: string[] }
        | { __typename: "Change"; field: string; before: string | null; after: string | null }
        | { __typename: "Notice"; text: string }
      ))
    | null;
  run: { id: string; status: string; agent: { handle: string } } | null;
}

const eventCursor = graphql("query ($project: String!) { project(key: $project) { eventCursor } }");

const taskEvents = graphql(
  `subscription ($project: String!, $task: ID, $after: String) {
    taskEvents(project: $project, task: $task, after: $after) {
      cursor type task { ...TaskFields } run { id status agent { handle } }
      entry {
        __typename id author { handle }
        ... on Comment { body mentions }
        ... on Change { field before after }
        ... on Notice { text }
      }
    }
  }`,
  [taskFields],
);

export async function* followEvents(
  connection: Connection,
  socket: Socket,
  { project, task, after, signal }: EventOptions,
): AsyncGenerator<TaskEvent> {
  // Without a cursor of its own, an outage before the first event would leave a gap.
  let cursor = after ?? (await connection.persistently(eventCursor, { project }, signal)).project.eventCursor;
  const results = socket.subscribe(taskEvents, () => ({ project, task, after: cursor }), signal, true);
  for await (const result of results) {
    cursor = result.taskEvents.cursor;
    yield result.taskEvents;
  }
}

import { createClient } from "graphql-ws";
import { expect } from "vitest";
import { WebSocket } from "ws";
import { Stream } from "./stream.ts";

export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly extensions: Record<string, any>,
  ) {
    super(`${code}: ${message}`);
  }
}

export function dataOf(result: any): any {
  const [error] = result.errors ?? [];
  if (error) throw new ApiError(error.extensions?.code, error.message, error.extensions);
  return Object.values(result.data)[0];
}

/** Awaits a call that must be refused with this code, and returns the error. */
export async function refused(call: Promise<unknown>, code: string): Promise<ApiError> {
  const outcome: any = await call.then(
    (value) => ({ code: "no refusal", message: JSON.stringify(value) }),
    (error) => error,
  );
  expect(outcome.code, outcome.message).toBe(code);
  return outcome;
}

const TASK = `id key version kind title description rules summary status priority cadence nextRoundAt lastCheckedAt
  assignee { handle } nextAssignee { handle } reviewer { handle } parent { key } blockedBy { key }
  awaitingAdmin waitingOn hold handBack { reason requestedBy { handle } } runState { badge queueReason assigneeLock }`;
const ENTRY = `__typename id author { handle } ... on Comment { body mentions replyTo { id } }
  ... on Change { field before after } ... on Notice { text }`;
export const RUN =
  "id status reasons queueReason error note agent { handle } task { key } triggers { id body }";

/** The public API as one holder of a token sees it. A task is given by key, by id, or as an object with a key. */
export class Client {
  constructor(
    readonly server: { url: string; WebSocket?: unknown; onStop?(cleanup: () => unknown): void },
    readonly token: string,
  ) {}

  /** The whole GraphQL response. */
  async raw(query: string, variables?: object): Promise<any> {
    const response = await fetch(`${this.server.url}/graphql`, {
      method: "POST",
      headers: { "content-type": "application/json", authorization: `Bearer ${this.token}` },
      body: JSON.stringify({ query, variables }),
    });
    return response.json();
  }

  /** The value of the first root field. Throws an `ApiError` for the first error. */
  async ask(query: string, variables?: object): Promise<any> {
    return dataOf(await this.raw(query, variables));
  }

  /** For a mutation that takes `input`: `mutate("createTask", { ... }, "id key")`. */
  mutate(name: string, input: object, selection: string): Promise<any> {
    const type = `${name[0].toUpperCase()}${name.slice(1)}Input!`;
    return this.ask(`mutation ($input: ${type}) { ${name}(input: $input) { ${selection} } }`, { input });
  }

  /** Over graphql-ws, on a socket of its own. The stream holds the root field's values. */
  subscribe(query: string, variables?: Record<string, unknown>): Stream {
    const socket = createClient({
      url: `${this.server.url.replace("http", "ws")}/graphql`,
      webSocketImpl: this.server.WebSocket ?? WebSocket,
      connectionParams: { authorization: `Bearer ${this.token}` },
      retryAttempts: 0,
    });
    const stream = new Stream(() => Promise.resolve(socket.dispose()).catch(() => {}));
    socket.subscribe(
      { query, variables },
      {
        next: (result) => stream.receive(() => dataOf(result)),
        error: (error: any) =>
          stream.receive(() => dataOf({ errors: Array.isArray(error) ? error : [closed(error)] })),
        complete: () => stream.end(),
      },
    );
    this.server.onStop?.(() => stream.close());
    return stream;
  }

  task(task, selection = TASK): Promise<any> {
    return this.ask(`query ($id: ID!) { task(id: $id) { ${selection} } }`, { id: named(task) });
  }

  createTask(input: object, selection = TASK): Promise<any> {
    return this.mutate("createTask", { title: "A task", ...input }, selection);
  }

  updateTask(task, input: object, selection = TASK): Promise<any> {
    return this.mutate("updateTask", { task: named(task), ...input }, selection);
  }

  comment(task, body: string, more: object = {}): Promise<any> {
    return this.mutate("addComment", { task: named(task), body, ...more }, "id body mentions");
  }

  editComment(comment, body: string, was?: string): Promise<any> {
    return this.ask(
      "mutation ($comment: ID!, $body: String!, $was: String) { editComment(comment: $comment, body: $body, was: $was) { id body mentions editedAt earlierVersions { body } } }",
      { comment: comment.id, body, was },
    );
  }

  deleteComment(comment): Promise<any> {
    return this.ask("mutation ($comment: ID!) { deleteComment(comment: $comment) { key } }", {
      comment: comment.id,
    });
  }

  async thread(task): Promise<any[]> {
    return (await this.task(task, `thread(last: 200) { nodes { ${ENTRY} } }`)).thread.nodes;
  }

  /** Newest first. */
  async runs(task): Promise<any[]> {
    return (await this.task(task, `runs(first: 200) { nodes { ${RUN} } }`)).runs.nodes;
  }

  /** The open items, newest first; with a task, only those about it. */
  async inbox(task?): Promise<any[]> {
    const { nodes } = await this.ask(
      "{ inbox(first: 200) { nodes { id kind text read open task { key } entry { id } } } }",
    );
    return nodes.filter((item) => !task || item.task?.key === named(task));
  }
}

export function named(task): string {
  return task.key ?? task;
}

function closed(event) {
  return {
    message: event.reason ?? event.message,
    extensions: { code: "SOCKET_CLOSED", closeCode: event.code },
  };
}

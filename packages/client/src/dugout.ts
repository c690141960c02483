import { randomUUID } from "node:crypto";
import type { ResultOf } from "gql.tada";
import { startRun } from "./claim.ts";
import { connect, type DugoutOptions } from "./connect.ts";
import type { Connection } from "./connection.ts";
import type { Document } from "./document.ts";
import { type EventOptions, followEvents, type TaskEvent } from "./events.ts";
import { execute } from "./execute.ts";
import { Socket } from "./socket.ts";
import { listTasks, updateTasks } from "./task-documents.ts";
import type { ChangesToMany, Task, TaskFilter, TaskOrder } from "./tasks.ts";
import { type Handler, type WorkOptions, work } from "./work.ts";

export class Dugout {
  readonly #connection: Connection;
  readonly #socket: Socket;

  constructor(options: DugoutOptions = {}) {
    this.#connection = connect(options);
    this.#socket = new Socket(this.#connection);
  }

  /**
   * Claims each of the agent's runs and calls `handler`, for as many at once as the agent's limit allows.
   * Resolves once `signal` has aborted and the handlers have returned. Rejects if the token is refused.
   */
  work(handler: Handler, options: WorkOptions = {}): Promise<void> {
    return work(this.#connection, this.#socket, handler, options);
  }

  /** One run that nothing woke. It is `CONFLICT`, with the reason, where it cannot start at once. */
  async start(task: string, handler: Handler, { signal }: WorkOptions = {}): Promise<void> {
    const { claim } = await this.#connection.persistently(startRun, { task, key: randomUUID() }, signal);
    await execute({ connection: this.#connection, socket: this.#socket, signal }, claim, handler);
  }

  /** Every event of a project, once and in order, across outages. */
  events(options: EventOptions): AsyncGenerator<TaskEvent> {
    return followEvents(this.#connection, this.#socket, options);
  }

  /** Every task that passes the filter, in any of your projects. Pages are read as you go. */
  async *tasks(filter: TaskFilter = {}, orderBy: TaskOrder = "NEWEST"): AsyncGenerator<Task> {
    for (let after: string | null = null, more = true; more; ) {
      const { tasks }: ResultOf<typeof listTasks> = await this.#connection.once(listTasks, {
        filter,
        orderBy,
        after,
      });
      yield* tasks.nodes;
      ({ endCursor: after, hasNextPage: more } = tasks.pageInfo);
    }
  }

  /** Changes all of the tasks or none. It takes a person's token. */
  async updateTasks(input: ChangesToMany): Promise<Task[]> {
    return (await this.#connection.once(updateTasks, { input })).updateTasks;
  }

  /** Any query or mutation. It is sent once, and waited for 30 seconds unless `timeoutMs` says otherwise. */
  request<Result = Record<string, unknown>, Variables = Record<string, unknown>>(
    document: Document<Result, Variables>,
    variables?: NoInfer<Variables>,
    options: { timeoutMs?: number } = {},
  ): Promise<Result> {
    return this.#connection.once(document, variables, options.timeoutMs);
  }

  /** Any subscription. After an outage it starts again, with what `variables` returns then. */
  subscribe<Result = Record<string, unknown>, Variables = Record<string, unknown>>(
    document: Document<Result, Variables>,
    options: {
      variables?: () => NoInfer<Variables>;
      /** Says that `variables` gives a cursor, so that what a slow reader has not got to can stay on the server. */
      resumes?: boolean;
      signal?: AbortSignal | undefined;
    } = {},
  ): AsyncGenerator<Result> {
    const { variables = () => ({}) as Variables, signal, resumes } = options;
    return this.#socket.subscribe(document, variables, signal, resumes);
  }
}

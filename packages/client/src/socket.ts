import { type Client, CloseCode, createClient } from "graphql-ws";
import { WebSocket } from "ws";
import { Backlog } from "./backlog.ts";
import type { Connection } from "./connection.ts";
import { type Document, textOf } from "./document.ts";
import { DugoutError, dataOf, hasCode } from "./error.ts";
import { backOff } from "./retry.ts";

const PING_MS = 15_000;

/** One WebSocket for all of a token's subscriptions. It is open only while there are any. */
export class Socket {
  private readonly client: Client;

  constructor(private readonly connection: Connection) {
    let silence: NodeJS.Timeout | undefined;
    this.client = createClient({
      url: connection.endpoint.href.replace(/^http/, "ws"),
      webSocketImpl: class extends WebSocket {
        constructor(url: string, protocol: string) {
          super(url, protocol, { handshakeTimeout: PING_MS });
        }
      },
      connectionParams: { authorization: `Bearer ${connection.token}` },
      // The library would subscribe again with the old cursor.
      retryAttempts: 0,
      keepAlive: PING_MS,
      connectionAckWaitTimeout: PING_MS,
      on: {
        ping: (received) => {
          if (!received) silence = setTimeout(() => this.client.terminate(), PING_MS).unref();
        },
        pong: (received) => received && clearTimeout(silence),
        closed: () => clearTimeout(silence),
      },
    });
  }

  /**
   * Subscribes again after an outage, with what `variables` returns then. Ends when `signal` aborts.
   * Where `variables` gives a cursor (`resumes`), it also does so once a slow reader has worked off a full backlog.
   */
  async *subscribe<Result, Variables>(
    document: Document<Result, Variables>,
    variables: () => Variables,
    signal?: AbortSignal,
    resumes = false,
  ): AsyncGenerator<Result> {
    for (let failures = 0; !signal?.aborted; failures++) {
      const began = Date.now();
      try {
        for (let more = true; more && !signal?.aborted; )
          more = yield* this.subscribeOnce(document, variables(), signal, resumes);
        return;
      } catch (error) {
        if (!hasCode(error, "UNAVAILABLE")) throw error;
        if (Date.now() - began > 2 * PING_MS) failures = 0;
        if (failures === 0) this.connection.onError(error);
        await backOff(failures, signal);
      }
    }
  }

  /** Returns whether there is more than its backlog could hold. */
  private async *subscribeOnce<Result, Variables>(
    document: Document<Result, Variables>,
    variables: Variables,
    signal: AbortSignal | undefined,
    bounded: boolean,
  ): AsyncGenerator<Result, boolean> {
    const request = { query: textOf(document), variables: variables as Record<string, unknown> };
    const answers = new Backlog<Result>(this.client, request, bounded);
    const stop = (): void => answers.close();
    signal?.addEventListener("abort", stop);
    try {
      for await (const answer of answers) {
        if (signal?.aborted) return false;
        yield dataOf(answer);
      }
      return answers.overflowed;
    } catch (error) {
      if (error instanceof DugoutError) throw error;
      if (Array.isArray(error)) dataOf({ errors: error });
      const { code, reason, message } = error as { code?: number; reason?: string; message?: string };
      if (code === CloseCode.Forbidden || code === CloseCode.Unauthorized) {
        throw new DugoutError(
          "UNAUTHENTICATED",
          "This token is unknown or was revoked. Ask an admin for one.",
        );
      }
      // An address that is no Dugout is told apart from an outage by what it says to a plain request.
      if (message?.startsWith("Unexpected server response")) await this.connection.once("{ __typename }");
      return this.connection.unreachable(new Error(reason || message || "the connection closed"));
    } finally {
      stop();
      signal?.removeEventListener("abort", stop);
    }
  }
}

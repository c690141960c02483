import type { Server } from "node:http";
import { asRefusal, type Core, refuse, watchAccess } from "@dugout/core/kernel";
import { type GraphQLError, getOperationAST } from "graphql";
import { CloseCode } from "graphql-ws";
import { useServer } from "graphql-ws/use/ws";
import { WebSocket, WebSocketServer } from "ws";
import type { Traffic } from "../cluster/traffic.ts";
import { type Identified, identifyForGraphql } from "../identify.ts";
import { hasTooManyValues } from "../json-values.ts";
import { limitRequests } from "../rate-limits.ts";
import { execute } from "./execute.ts";
import { MAX_BODY_BYTES, requireAffordable, requireMessageWithinLimit } from "./limits.ts";
import type { GraphQLOverHttp } from "./over-http.ts";
import { publicError, publicResult } from "./public-errors.ts";
import { subscribe } from "./subscribe.ts";

const TOO_BIG = 1009;
const TRY_AGAIN_LATER = 1013;
/** Up to here a message that is too large gets its refusal. Past it, the socket is closed. */
const MAX_MESSAGE_BYTES = 2 * MAX_BODY_BYTES;

/** graphql-ws parses a message before anything else sees it, even from somebody who has shown no token. */
class CountingSocket extends WebSocket {
  override emit(event: string | symbol, ...args: unknown[]): boolean {
    if (event !== "message" || !hasTooManyValues(args[0] as Buffer)) return super.emit(event, ...args);
    this.close(TOO_BIG, "TOO_LARGE");
    return true;
  }
}

/** Every operation over graphql-ws, parsed and validated as over HTTP. Returns the function that closes all sockets. */
export function graphqlOverWebSocket(
  core: Core,
  server: Server,
  yoga: GraphQLOverHttp,
  traffic: Traffic,
): () => void {
  const sockets = new WebSocketServer({
    server,
    path: "/graphql",
    maxPayload: MAX_MESSAGE_BYTES,
    WebSocket: CountingSocket,
  });
  // The HTTP server reports its own errors, which `ws` repeats.
  sockets.on("error", () => {});
  const turnAway = (socket: WebSocket, error: unknown): void => {
    const { code } = asRefusal(error, core.log);
    socket.close(code === "UNAVAILABLE" ? TRY_AGAIN_LATER : CloseCode.Forbidden, code);
  };

  useServer<Record<string, unknown>, { caller: Identified }>(
    {
      async onConnect({ connectionParams, extra }) {
        const { socket, request } = extra;
        try {
          extra.caller = await identifyForGraphql(
            core,
            request,
            connectionParams?.authorization ?? connectionParams?.Authorization,
          );
        } catch (error) {
          turnAway(socket, error);
          return false;
        }
        if (socket.readyState !== socket.OPEN) return false;
        socket.once(
          "close",
          watchAccess(
            extra.caller,
            () => {},
            (error) => turnAway(socket, error),
          ).stop,
        );
        return true;
      },
      async onSubscribe({ extra }, _id, { query, operationName, variables }) {
        try {
          requireMessageWithinLimit(query, variables);
          const caller = extra.caller as Identified;
          await limitRequests(core, caller.proof);
          const viewer = await caller.viewer.recheck(await core.directories.current());
          const { schema, parse, validate } = yoga.getEnveloped({
            params: { query, operationName, variables },
          });
          const document = parse(query);
          const errors: GraphQLError[] = validate(schema, document);
          if (errors.length > 0) return errors.map((error) => publicError(core, error));
          if (!getOperationAST(document, operationName)) {
            refuse("BAD_INPUT", "`operationName` must name one of the document's operations. Mend it.");
          }
          const args = {
            schema,
            document,
            operationName,
            variableValues: variables,
            contextValue: { core, viewer },
          };
          requireAffordable(args);
          return args;
        } catch (error) {
          return [publicError(core, error)];
        }
      },
      execute: (args) => traffic.during(async () => publicResult(core, await execute(args))),
      subscribe: subscribe as never,
    },
    sockets,
  );

  return () => {
    for (const socket of sockets.clients) socket.close(1001, "The server is stopping");
    sockets.close();
  };
}

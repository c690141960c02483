import type { IncomingMessage, ServerResponse } from "node:http";
import type { Caller, Core } from "@dugout/core/kernel";
import { schema } from "@dugout/schema";
import { createYoga, isAsyncIterable, type Plugin, type YogaServerInstance } from "graphql-yoga";
import { identifyForGraphql } from "../identify.ts";
import { superviseEventStream } from "./event-stream.ts";
import { execute } from "./execute.ts";
import { streamLargeAnswers } from "./large-answer.ts";
import { limits, queryCache } from "./limits.ts";
import { publicResult } from "./public-errors.ts";
import { subscribe } from "./subscribe.ts";

type Exchange = { req: IncomingMessage; res: ServerResponse } & Partial<Caller>;

export type GraphQLOverHttp = YogaServerInstance<Exchange, object>;

/** Queries and mutations over HTTP, and subscriptions over SSE. */
export function graphqlOverHttp(core: Core): GraphQLOverHttp {
  const dugout: Plugin<object, Exchange> = {
    // Before the body is read: a stranger gets no parsing, no validation and no introspection.
    async onRequestParse({ serverContext }) {
      Object.assign(serverContext, await identifyForGraphql(core, serverContext.req));
    },
    onExecute: ({ setExecuteFn }) => setExecuteFn(execute),
    onSubscribe: ({ setSubscribeFn }) => setSubscribeFn(subscribe),
    onResultProcess({ result, setResult, serverContext: { res } }) {
      if (isAsyncIterable(result)) superviseEventStream(res);
      else if (!Array.isArray(result) && result.errors) setResult(publicResult(core, result));
    },
  };
  return createYoga<Exchange>({
    schema,
    plugins: [dugout, limits, streamLargeAnswers],
    // `limits` does this, and names the limit.
    maxRequestBodySize: false,
    parserAndValidationCache: { documentCache: queryCache(), errorCache: queryCache() },
    // Any origin may call with a bearer token. None is ever allowed to send cookies.
    cors: { origin: "*", credentials: false, methods: ["GET", "POST"] },
    maskedErrors: false,
    logging: false,
    graphiql: false,
    landingPage: false,
    multipart: false,
  });
}

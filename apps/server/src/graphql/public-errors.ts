import { asRefusal, type Core, type ErrorCode, Refusal } from "@dugout/core/kernel";
import { type ExecutionResult, GraphQLError } from "graphql";

/** For a refusal of the request as a whole. */
const statuses: Partial<Record<ErrorCode, { status: number }>> = {
  UNAUTHENTICATED: { status: 401 },
  TOO_LARGE: { status: 413 },
  UNAVAILABLE: { status: 503 },
};

/** A limit of the validator's own. */
const fragmentsTooLarge = new Refusal(
  "TOO_LARGE",
  "A query's fragments may expand to at most 50,000 selections. Spread them less often.",
  { limit: 50_000 },
);

/** An error as a client may see it: with a code from the catalogue, and nothing of the server's insides. */
export function publicError(core: Core, error: unknown): GraphQLError {
  const located = error instanceof GraphQLError ? error : undefined;
  let cause = error;
  while (cause instanceof GraphQLError && cause.originalError) cause = cause.originalError;
  const place = {
    nodes: located?.nodes,
    source: located?.source,
    positions: located?.positions,
    path: located?.path,
  };

  // What GraphQL itself refuses before any field runs is a fault of the request.
  if (located && !located.path && (cause instanceof GraphQLError || cause instanceof SyntaxError)) {
    if (located.message === "Maximum fragment reuse exceeded") return publicError(core, fragmentsTooLarge);
    const { http } = located.extensions as { http?: { status?: number } };
    // Only a fault within the document may be answered with 200, to a client that asked for plain JSON.
    const status = located.source ? http : { status: 400, ...http, spec: false };
    return new GraphQLError(located.message.slice(0, 1000), {
      ...place,
      extensions: { http: status, code: "BAD_INPUT" },
    });
  }
  const { code, message, details } = asRefusal(cause, core.log);
  const whole = details.retryAfter
    ? { status: 429, headers: { "retry-after": String(details.retryAfter) } }
    : statuses[code];
  const http = located?.path ? undefined : whole;
  return new GraphQLError(message, { ...place, extensions: { ...details, code, ...(http && { http }) } });
}

/** A subscription's refusal passes here twice over SSE, and would be taken for a fault the second time. */
const publicLists = new WeakSet<readonly GraphQLError[]>();

export function publicResult(core: Core, result: ExecutionResult): ExecutionResult {
  if (!result.errors || publicLists.has(result.errors)) return result;
  const errors = result.errors.map((error) => publicError(core, error));
  publicLists.add(errors);
  return { ...result, errors };
}

import type { IncomingMessage } from "node:http";
import { refuse } from "@dugout/core/kernel";
import {
  type DocumentNode,
  type ExecutionArgs,
  GraphQLError,
  getOperationAST,
  type OperationDefinitionNode,
  parse,
  type Source,
  visit,
} from "graphql";
import { isAsyncIterable, type Plugin } from "graphql-yoga";
import { LRUCache } from "lru-cache";
import { formHasTooManyValues, MAX_JSON_VALUES, tooManyValues } from "../json-values.ts";
import { readJsonBytes } from "../read-json.ts";
import { measure } from "./query-cost.ts";

export const MAX_BODY_BYTES = 8 * 1024 * 1024;
const MAX_TOKENS = 10_000;
const MAX_DEPTH = 20;
const MAX_COST = 1_000_000;
/** Validation compares every pair of fields of one name, and every pair of fragments. */
const MAX_REPEATS = 500;
/** In syntax nodes, which the validator and the executor walk by recursion. */
const MAX_NESTING = 300;

/** Operations that are within the limits whatever their variables are. */
const alwaysAffordable = new WeakSet<OperationDefinitionNode>();

function tooLarge(limit: number, sentence: (limit: string) => string): never {
  refuse("TOO_LARGE", sentence(limit.toLocaleString("en")), { limit });
}

function tooDeep(): never {
  tooLarge(MAX_DEPTH, (limit) => `A query may be nested at most ${limit} deep. Split it into several.`);
}

function requireBodyWithinLimit(bytes: number): void {
  if (bytes > MAX_BODY_BYTES) bodyTooLarge();
}

function bodyTooLarge(): never {
  tooLarge(MAX_BODY_BYTES, () => "A request may be at most 8 MB. Send less at a time, and files to /files.");
}

/** For a request that arrived on a socket, and so has been decoded already. */
export function requireMessageWithinLimit(query: string, variables: unknown): void {
  let encoded: string;
  try {
    encoded = JSON.stringify({ query, variables });
  } catch {
    tooDeep();
  }
  requireBodyWithinLimit(Buffer.byteLength(encoded));
}

/** Refuses a document that would be slow even to validate. */
function parseWithinLimits(source: string | Source): DocumentNode {
  let document: DocumentNode;
  try {
    document = parse(source, { maxTokens: MAX_TOKENS });
  } catch (error) {
    if (error instanceof RangeError) tooDeep();
    if (!(error instanceof GraphQLError && error.message.includes(` ${MAX_TOKENS} tokens`))) throw error;
    tooLarge(
      MAX_TOKENS,
      (limit) => `A query may have at most ${limit} tokens. Pass long lists as variables.`,
    );
  }
  const repeats = new Map<string, number>();
  visit(document, {
    enter(node, _key, _parent, path) {
      if (path.length > MAX_NESTING) tooDeep();
      if (node.kind !== "Field" && node.kind !== "FragmentSpread") return;
      const name = node.kind === "Field" ? (node.alias ?? node.name).value : "...";
      const count = (repeats.get(name) ?? 0) + 1;
      repeats.set(name, count);
      if (count <= MAX_REPEATS) return;
      tooLarge(
        MAX_REPEATS,
        (limit) => `A query may repeat a field, or spread fragments, at most ${limit} times. Split it.`,
      );
    },
  });
  return document;
}

/** Call between validating and executing. */
export function requireAffordable({ schema, document, operationName, variableValues }: ExecutionArgs): void {
  const operation = getOperationAST(document, operationName);
  if (!operation || alwaysAffordable.has(operation)) return;
  const worst = measure(schema, document, operation);
  if (worst.depth > MAX_DEPTH) tooDeep();
  if (worst.cost <= MAX_COST) alwaysAffordable.add(operation);
  else if (measure(schema, document, operation, variableValues ?? {}).cost > MAX_COST) {
    tooLarge(
      MAX_COST,
      (limit) =>
        `A query may cost at most ${limit}: its fields times their page sizes. Ask for smaller pages.`,
    );
  }
}

/** Bounded by the queries' length, since one may hold megabytes of text. */
export function queryCache<T extends object>(): LRUCache<string, T> {
  return new LRUCache<string, T>({ maxSize: 500_000, sizeCalculation: (_, query) => query.length + 500 });
}

export const limits: Plugin<object, { req: IncomingMessage }> = {
  onRequestParse({ request, requestParser, setRequestParser, serverContext: { req }, fetchAPI }) {
    if (!requestParser && req.method === "POST") {
      throw new GraphQLError("Send the request as JSON, with `Content-Type: application/json`.", {
        extensions: { http: { status: 415 } },
      });
    }
    const announced = Number(req.headers["content-length"] ?? 0);
    requireBodyWithinLimit(announced);
    const isSmall = announced <= MAX_JSON_VALUES && !req.headers["transfer-encoding"];
    if (!requestParser || req.method !== "POST" || isSmall) return;
    setRequestParser(async ({ url, method }) =>
      requestParser(
        new fetchAPI.Request(url, { method, headers: request.headers, body: await readBody(req) }),
      ),
    );
  },
  onResultProcess({ result, resultProcessor, setResultProcessor }) {
    if (resultProcessor) return;
    if (isAsyncIterable(result)) void result[Symbol.asyncIterator]().return?.();
    const message = "Accept application/json, or text/event-stream for a subscription.";
    const refusal = { errors: [{ message, extensions: { code: "BAD_INPUT" } }] };
    setResultProcessor((_, { Response }) => Response.json(refusal, { status: 406 }), "application/json");
  },
  onParse: ({ setParseFn }) => setParseFn(parseWithinLimits),
  onExecute: ({ args }) => requireAffordable(args),
  onSubscribe: ({ args }) => requireAffordable(args),
};

/** For a body that may be too long, or hold too much. */
async function readBody(request: IncomingMessage): Promise<string> {
  const body = await readJsonBytes(request, MAX_BODY_BYTES, bodyTooLarge);
  const isForm = /x-www-form-urlencoded/i.test(request.headers["content-type"] ?? "");
  if (isForm && formHasTooManyValues(body)) tooManyValues();
  return body.toString();
}

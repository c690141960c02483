import type { Caller } from "@dugout/core/kernel";
import { type DocumentNode, type ExecutionArgs, type ExecutionResult, execute as interpret } from "graphql";
import type { CompiledQuery } from "graphql-jit";
import { withinAnswerLimit } from "./answer-size.ts";

/** Compiling costs what some dozens of executions do. */
export const COMPILE_AFTER = 20;

const documents = new WeakMap<DocumentNode, { executions: number; compiled?: CompiledQuery | undefined }>();

export async function execute(args: ExecutionArgs): Promise<ExecutionResult> {
  return withinAnswerLimit(args, executeQuickly);
}

/**
 * Like GraphQL's own, but a query that keeps coming is compiled, which takes most of the cost out of long lists.
 * Where a compiled query meets an error it is run again the plain way, so errors have one form and one source.
 */
async function executeQuickly(args: ExecutionArgs): Promise<ExecutionResult> {
  const { schema, document, variableValues } = args;
  const known = documents.get(document) ?? { executions: 0 };
  documents.set(document, known);
  if (++known.executions === COMPILE_AFTER) {
    known.compiled = (await import("./compile.ts")).compile(schema, document);
  }
  if (!known.compiled || (args.operationName && args.operationName !== nameOf(document)))
    return interpret(args);

  const { core, viewer } = args.contextValue as Caller;
  const result = await known.compiled.query(undefined, { core, viewer }, variableValues);
  return result.errors ? interpret(args) : result;
}

function nameOf({ definitions }: DocumentNode): string | undefined {
  return definitions.find((definition) => definition.kind === "OperationDefinition")?.name?.value;
}

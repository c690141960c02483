import { type Caller, rightsKey, type Viewer } from "@dugout/core/kernel";
import {
  createSourceEventStream,
  type DocumentNode,
  type ExecutionArgs,
  type ExecutionResult,
  execute,
  type FieldNode,
  GraphQLError,
  locatedError,
  print,
  visit,
} from "graphql";
import { withinAnswerLimit } from "./answer-size.ts";
import { publicResult } from "./public-errors.ts";

/** By event, then by what was asked of it and with which rights. */
const results = new WeakMap<object, Map<string, Promise<ExecutionResult>>>();
const shapes = new WeakMap<DocumentNode, { text: string; variables: string[] }>();

/** Like GraphQL's own, but an event is executed once for all who have the same selection and rights. */
export async function subscribe(
  args: ExecutionArgs,
): Promise<AsyncIterableIterator<ExecutionResult> | ExecutionResult> {
  const caller = args.contextValue as Caller;
  const { core } = caller;
  const stream = await createSourceEventStream(args);
  if (!(Symbol.asyncIterator in stream)) return publicResult(core, stream);
  const events = stream[Symbol.asyncIterator]() as AsyncIterator<object>;
  const selection = selectionKey(args);
  let keyed: { viewer: Viewer; key: string } | undefined;
  let ended = false;

  const resultOf = (event: object): Promise<ExecutionResult> => {
    const { viewer } = caller;
    if (keyed?.viewer !== viewer) keyed = { viewer, key: `${rightsKey(viewer)} ${selection}` };
    const shared = results.get(event) ?? new Map<string, Promise<ExecutionResult>>();
    let result = shared.get(keyed.key);
    if (!result) {
      const executed = withinAnswerLimit(
        { ...args, rootValue: event, contextValue: { core, viewer } },
        execute,
      );
      result = Promise.resolve(executed).then((each) => publicResult(core, each));
      results.set(event, shared.set(keyed.key, result));
    }
    return result;
  };

  const iterator: AsyncIterableIterator<ExecutionResult> = {
    [Symbol.asyncIterator]: () => iterator,
    async next() {
      if (ended) return { done: true, value: undefined };
      try {
        const { done, value } = await events.next();
        return done ? { done, value: undefined } : { done: false, value: await resultOf(value) };
      } catch (error) {
        ended = true;
        const cause = error instanceof GraphQLError ? error : locatedError(error, undefined, []);
        return { done: false, value: publicResult(core, { errors: [cause] }) };
      }
    },
    async return() {
      await events.return?.();
      return { done: true, value: undefined };
    },
  };
  return iterator;
}

/** The root field's arguments choose the events, not what is shown of them, so they are left out. */
function selectionKey({ document, operationName, variableValues }: ExecutionArgs): string {
  let shape = shapes.get(document);
  if (!shape) {
    const variables: string[] = [];
    const below: FieldNode[] = [];
    const shown = visit(document, {
      Field: {
        enter(field, _key, _parent, path) {
          const inOperation = document.definitions[path[1] as number]?.kind === "OperationDefinition";
          const isRoot = inOperation && below.length === 0;
          below.push(field);
          return isRoot ? { ...field, arguments: [] } : undefined;
        },
        leave: () => void below.pop(),
      },
      Variable(variable, _key, parent) {
        if ((parent as { kind?: string }).kind !== "VariableDefinition") variables.push(variable.name.value);
      },
    });
    shape = { text: print(shown), variables };
    shapes.set(document, shape);
  }
  const values = shape.variables.map((name) =>
    [name, variableValues?.[name]].slice(0, name in (variableValues ?? {}) ? 2 : 1),
  );
  return `${operationName} ${JSON.stringify(values)} ${shape.text}`;
}

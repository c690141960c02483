import { inSlices, ReadMeter, Refusal } from "@dugout/core/kernel";
import {
  type ExecutionArgs,
  type ExecutionResult,
  getOperationAST,
  locatedError,
  type OperationDefinitionNode,
} from "graphql";
import { textLengthOf } from "./large-answer.ts";
import { measure } from "./query-cost.ts";

/** A full page of the longest comments fits. */
const MAX_ANSWER_BYTES = 24 * 2 ** 20;
/** What cannot be longer than this needs no counting, even where it is all emoji and many ask at once. */
const SMALL_CHARACTERS = MAX_ANSWER_BYTES / 8;

const alwaysSmall = new WeakSet<OperationDefinitionNode>();

/** Runs `execute`, and refuses an answer that is too large while the database is still sending it. */
export function withinAnswerLimit(
  args: ExecutionArgs,
  execute: (args: ExecutionArgs) => ExecutionResult | Promise<ExecutionResult>,
): ExecutionResult | Promise<ExecutionResult> {
  const { schema, document, operationName, variableValues } = args;
  const operation = getOperationAST(document, operationName);
  if (!operation || alwaysSmall.has(operation)) return execute(args);
  if (measure(schema, document, operation).characters <= SMALL_CHARACTERS) alwaysSmall.add(operation);
  else if (measure(schema, document, operation, variableValues ?? {}).characters > SMALL_CHARACTERS)
    return metered(operation, () => execute(args));
  return execute(args);
}

async function metered(
  { operation }: OperationDefinitionNode,
  execute: () => ExecutionResult | Promise<ExecutionResult>,
): Promise<ExecutionResult> {
  const meter = new ReadMeter(MAX_ANSWER_BYTES);
  const result = await meter.during(async () => {
    const result = await execute();
    // A text that was read once may stand in the answer many times.
    return !meter.stopped && (await inSlices(textLengthOf(result.data))) <= MAX_ANSWER_BYTES ? result : null;
  });
  if (result) return result;
  const applied = operation === "mutation" ? " The change itself may have been made." : "";
  const refusal =
    meter.stopped === "busy"
      ? new Refusal(
          "UNAVAILABLE",
          `The server is sending other large answers. Try again, or ask for less.${applied}`,
        )
      : new Refusal(
          "TOO_LARGE",
          `An answer may be at most 24 MB. Ask for smaller pages, or fewer long texts.${applied}`,
          {
            limit: MAX_ANSWER_BYTES,
          },
        );
  return { data: null, errors: [locatedError(refusal, undefined, [])] };
}

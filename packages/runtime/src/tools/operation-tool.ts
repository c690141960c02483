import { type Section, sectionsFor } from "@dugout/core/board";
import { type Caller, newId, type Operation, parseInput, refuse } from "@dugout/core/kernel";
import type { z } from "zod";
import type { Tool, ToolOutput } from "./tool.ts";
import { bare, type JsonSchema, toolSchema } from "./tool-schema.ts";

/** A tool before it is bound to whoever will call it. */
export type BoardTool = (caller: Caller) => Tool;

export interface Reader extends Caller {
  section: Section;
}

interface Definition<Input extends z.ZodType, Result> {
  name: string;
  description: string;
  readOnly?: boolean;
  operation: Operation<Input, Result>;
  /** Words on a field, or null for one that is of no use to a model. */
  fields?: Record<string, string | null>;
  /** The run's prompt explains the fields, so their own words are left out. */
  explained?: boolean;
  present(result: Result, reader: Reader, input: z.output<Input>): ToolOutput | Promise<ToolOutput>;
}

/** An operation as a tool. In a run, a `task` or `project` that is left out is the run's. */
export function operationTool<Input extends z.ZodType, Result>(
  definition: Definition<Input, Result>,
): BoardTool {
  const { name, description, readOnly = false, operation, fields = {}, present } = definition;
  let whole: JsonSchema | undefined;
  return ({ core, viewer }) => {
    whole ??= definition.explained ? bare(toolSchema(operation.input)) : toolSchema(operation.input);
    const known = Object.keys(whole.properties ?? {});
    const { run, directory } = viewer;
    const reachesAll = run?.projectId === directory.hq.id;
    const defaults = {
      ...(run?.taskId && known.includes("task") && { task: run.taskId }),
      ...(run && whole.required?.includes("project") && { project: directory.project(run.projectId).key }),
    };
    const hidden = { idempotencyKey: null, ...(run && !reachesAll && { project: null }) };
    return {
      name,
      description,
      readOnly,
      inputSchema: offered(whole, { ...fields, ...hidden }, Object.keys(defaults)),
      async call(given) {
        const input = { ...defaults, ...fieldsOf(given, known) } as z.input<Input>;
        const caller = { core, viewer: await viewer.recheck(await core.directories.current()) };
        const result = await operation(caller, input);
        const { section, legend } = sectionsFor(core, run ?? { id: newId() });
        const output = await present(result, { ...caller, section }, parseInput(operation.input, input));
        return !run && typeof output === "string" && output.startsWith("## ")
          ? `${legend}\n\n${output}`
          : output;
      },
    };
  };
}

function offered(whole: JsonSchema, words: Record<string, string | null>, defaulted: string[]): JsonSchema {
  const properties = Object.entries(whole.properties ?? {})
    .filter(([name]) => words[name] !== null)
    .map(([name, schema]) => [name, words[name] ? { ...schema, description: words[name] } : schema]);
  const required = whole.required?.filter((name) => !defaulted.includes(name));
  return {
    type: "object",
    properties: Object.fromEntries(properties),
    ...(required?.length && { required }),
  };
}

/** These name something, and the schemas offer no null, so an empty one stands for none. */
const REFERENCES = ["task", "project", "parent", "reviewer", "dueOn"];

/** A misspelt field is refused, since dropping it would report a change that was never made. */
function fieldsOf(given: unknown, known: string[]): Record<string, unknown> {
  if (given == null) return {};
  if (typeof given !== "object" || Array.isArray(given))
    refuse("BAD_INPUT", "Give the arguments as a JSON object.");
  const entries = Object.entries(given).map(([name, value]): [string, unknown] => {
    if (!known.includes(name))
      refuse("BAD_INPUT", `This tool has no \`${name.slice(0, 80)}\`. Its fields are ${known.join(", ")}.`);
    return [name, value === "" && REFERENCES.includes(name) ? null : value];
  });
  return Object.fromEntries(
    entries.filter(([name, value]) => value !== null || !["task", "project"].includes(name)),
  );
}

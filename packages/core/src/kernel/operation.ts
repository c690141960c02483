import type { z } from "zod";
import {
  type Action,
  permit,
  permitBoard,
  permitGlobalAdmin,
  permitRunner,
  permitWriting,
} from "./access/policy.ts";
import type { Caller, Viewer } from "./access/viewer.ts";
import type { CallerDraft } from "./draft/draft.ts";
import { write } from "./draft/write.ts";
import { refuse } from "./errors.ts";
import { inputFault } from "./input-faults.ts";
import { unmetered } from "./store/read-meter.ts";
import type { Project } from "./store/rows.ts";
import { storableDeep } from "./text.ts";

/** Something that a caller can do. GraphQL mutations, agents' tools and MCP tools only project these. */
export interface Operation<Input extends z.ZodType, Result> {
  (caller: Caller, input: z.input<Input>): Promise<Result>;
  input: Input;
}

/** An operation that does its own checks and writes. A read-only token cannot call it, even to change what is its holder's own. */
export function operation<Input extends z.ZodType, Result>(
  input: Input,
  run: (caller: Caller, input: z.output<Input>) => Promise<Result>,
): Operation<Input, Result> {
  const permitted = readOperation(input, run);
  const call = async (caller: Caller, given: z.input<Input>): Promise<Result> => {
    permitWriting(caller.viewer);
    return permitted(caller, given);
  };
  return Object.assign(call, { input });
}

/** An operation that does its own checks, and that a read-only token may call. */
export function readOperation<Input extends z.ZodType, Result>(
  input: Input,
  run: (caller: Caller, input: z.output<Input>) => Promise<Result>,
): Operation<Input, Result> {
  return checkedOperation(permitBoard, input, run);
}

/** The only kind of operation that a runner's token can call, and that no other token can. */
export function runnerOperation<Input extends z.ZodType, Result>(
  input: Input,
  run: (caller: Caller, input: z.output<Input>) => Promise<Result>,
): Operation<Input, Result> {
  return checkedOperation(permitRunner, input, run);
}

function checkedOperation<Input extends z.ZodType, Result>(
  admit: (viewer: Viewer) => unknown,
  input: Input,
  run: (caller: Caller, input: z.output<Input>) => Promise<Result>,
): Operation<Input, Result> {
  const call = async (caller: Caller, given: unknown): Promise<Result> => {
    admit(caller.viewer);
    const ownRun = caller.viewer.run;
    const parsed = parseInput(
      input,
      ownRun ? await caller.core.reactions.runInput(caller, ownRun, given) : given,
    );
    const { version } = caller.viewer.directory;
    const result = await unmetered(() => run(caller, parsed));
    if (caller.viewer.directory.version !== version) {
      for (const reaction of caller.core.reactions.directoryChanged)
        await unmetered(() => reaction(caller.core));
    }
    return result;
  };
  return Object.assign(call, { input });
}

/** One write to one project, by a caller who may do `permit` there. */
export function projectOperation<Input extends z.ZodType, Result>(definition: {
  input: Input;
  project: (caller: Caller, input: z.output<Input>) => Project | Promise<Project>;
  permit: Action;
  handle: (draft: CallerDraft, input: z.output<Input>) => Result | Promise<Result>;
}): Operation<Input, Result> {
  return operation(definition.input, async (caller, input) => {
    const project = await definition.project(caller, input);
    return writeAs(caller, definition.permit, project, (draft) => definition.handle(draft, input));
  });
}

/** A write by a global admin to what belongs to no project. It takes its turn in HQ. */
export function globalOperation<Input extends z.ZodType, Result>(definition: {
  input: Input;
  handle: (draft: CallerDraft, input: z.output<Input>) => Result | Promise<Result>;
}): Operation<Input, Result> {
  return operation(definition.input, (caller, input) =>
    write(caller, caller.viewer.directory.hq.id, (draft) => {
      permitGlobalAdmin(caller.viewer);
      return definition.handle(draft as CallerDraft, input);
    }),
  );
}

export function writeAs<Result>(
  caller: Caller,
  action: Action,
  project: Project,
  handle: (draft: CallerDraft) => Result | Promise<Result>,
): Promise<Result> {
  return write(caller, project.id, (draft) => {
    permit(caller.viewer, action, draft.project);
    return handle(draft as CallerDraft);
  });
}

/** A check that carries `params.limit`, or a list that is too long, is TOO_LARGE; any other is BAD_INPUT. */
export function parseInput<Input extends z.ZodType>(schema: Input, given: unknown): z.output<Input> {
  const result = schema.safeParse(storableDeep(given), { error: inputFault });
  if (result.success) return result.data;
  const issue = result.error.issues[0] as z.core.$ZodIssue;
  const tooLong = issue.code === "too_big" && issue.origin !== "number" && issue.origin !== "int";
  const limit = issue.code === "custom" ? issue.params?.limit : tooLong ? issue.maximum : undefined;
  const field = issue.path.join(".") || "input";
  const sentence = /^[a-z]/.test(issue.message)
    ? `\`${field}\` ${issue.message}.`
    : `\`${field}\` is not valid. ${issue.message}.`;
  return limit === undefined
    ? refuse("BAD_INPUT", sentence, { field })
    : refuse("TOO_LARGE", sentence, { field, limit });
}

import type { Caller } from "../access/viewer.ts";
import { type Core, perNode } from "../core.ts";
import type { Directory } from "../directory/directory.ts";
import { Batch } from "./batch.ts";
import { Draft } from "./draft.ts";
import { Foresight } from "./foresight.ts";
import { type Ending, Group, OVERTAKEN } from "./group.ts";
import { type Lane, settle } from "./lane.ts";
import type { Snapshot } from "./snapshot.ts";
import { Transaction } from "./transaction.ts";
import type { Writer } from "./writer.ts";

export type Handler<T> = (draft: Draft) => T | Promise<T>;
export type Outcome<T> = { draft: Draft } & ({ value: T } | { error: unknown });

export interface Attempt<T> {
  core: Core;
  caller: Caller | null;
  writer: Writer;
  handler: Handler<T>;
  /** An earlier attempt came to nothing. */
  again: boolean;
  /** It holds the row lock, so that a slow handler is not overtaken for ever, and shares its fate with no other write. */
  alone: boolean;
}

/** The outcome holds only if the write's group ends as stored. */
export interface Decided<T> {
  outcome: Outcome<T>;
  ended: Promise<Ending>;
}

/** The lanes that projects share, as far as a write has used them. */
const sharedLanesOf = perNode(() => new Set<Lane>());

/** Decides a write and puts it into a group. The caller has the project's turn. */
export async function takeTurn<T>(attempt: Attempt<T>): Promise<Decided<T>> {
  const foreseen = canFollow(attempt) ? await decideBehind(attempt) : undefined;
  return foreseen ?? decideFirst(attempt);
}

function canFollow({ core, writer, alone }: Attempt<unknown>): boolean {
  if (alone || !writer.isForeseeable) return false;
  if (writer.isContested) return writer.open?.lock !== undefined;
  // While another write has a shared lane's turn, its group is about to be there.
  const isBusy = (lane: Lane): boolean => lane.groups.length > 0 || lane.turn.isLocked();
  return writer.groups.length > 0 || [...sharedLanesOf(core)].some(isBusy);
}

/** Behind writes that are not stored yet. Undefined where the handler needs to see them in the database. */
async function decideBehind<T>(attempt: Attempt<T>): Promise<Decided<T> | undefined> {
  const { core, writer } = attempt;
  const { failures, state: snapshot } = writer;
  const foresight = new Foresight(writer.groups, (what) => {
    // A group that holds the row lock is worth a read's wait, since the next must queue behind the other nodes.
    if (what !== "read" || !writer.open?.lock) writer.open?.send();
  });
  const transaction = new Transaction(core, foresight);
  let decided: Decided<T> | undefined;
  try {
    const directory = await directoryFor(attempt);
    const outcome = await foresight.decide(() => {
      transaction.restart();
      return decideOn(attempt, directory, snapshot as Snapshot, transaction);
    });
    decided = outcome && (await join(attempt, outcome, failures));
    return decided;
  } finally {
    release(transaction, decided);
  }
}

/** With all the project's earlier writes stored, so the handler may read whatever it likes. */
async function decideFirst<T>(attempt: Attempt<T>): Promise<Decided<T>> {
  const { core, writer, alone } = attempt;
  await settle([writer]);
  // First, so that a caller whose project is gone is refused before its sequence is missed.
  const directory = await directoryFor(attempt);
  if (!writer.state && !alone) await writer.readSequence();
  if (alone || writer.isContested) new Group(core, writer, await writer.lockSequence());
  const { failures, state: snapshot } = writer;
  const transaction = new Transaction(core);
  let decided: Decided<T> | undefined;
  try {
    const outcome = await decideOn(attempt, directory, snapshot as Snapshot, transaction);
    decided = await join(attempt, outcome, failures);
    if (alone) await settle([writer]);
    return decided;
  } finally {
    release(transaction, decided);
  }
}

async function directoryFor({ core, caller, again }: Attempt<unknown>): Promise<Directory> {
  const { directories, settings } = core;
  const directory = await (again
    ? directories.fresh()
    : settings.soleNode
      ? directories.current()
      : directories.known());
  if (caller && (again || caller.viewer.directory !== directory))
    caller.viewer = await caller.viewer.recheck(directory);
  return directory;
}

function decideOn<T>(
  { core, caller, writer, handler }: Attempt<T>,
  directory: Directory,
  snapshot: Snapshot,
  transaction: Transaction,
): Promise<Outcome<T>> {
  const project = directory.project(writer.projectId);
  return decide(new Draft(core, directory, project, caller?.viewer ?? null, snapshot, transaction), handler);
}

export async function decide<T>(draft: Draft, handler: Handler<T>): Promise<Outcome<T>> {
  try {
    const value = await handler(draft);
    await draft.steps.runBeforeCommit();
    await draft.react("handled", draft.outbox.events);
    await draft.steps.runBeforeCommit();
    await draft.react("drafted", draft.outbox.events);
    return { draft, value };
  } catch (error) {
    return { draft, error };
  }
}

/** `failures` is the writer's count when the handler began. */
async function join<T>(attempt: Attempt<T>, outcome: Outcome<T>, failures: number): Promise<Decided<T>> {
  const { core, writer } = attempt;
  const { draft } = outcome;
  const shared = draft.transaction.sharedLanes;
  for (const lane of shared) sharedLanesOf(core).add(lane);
  const batch = new Batch(draft, "error" in outcome);
  while (writer.failures === failures && !draft.transaction.isVoid) {
    const group = Group.join(core, [writer, ...shared], batch);
    if (group) {
      if ("value" in outcome) draft.keep();
      return { outcome, ended: group.ended };
    }
    await settle([writer, ...shared]);
  }
  return { outcome, ended: Promise.resolve(OVERTAKEN) };
}

function release(transaction: Transaction, decided: Decided<unknown> | undefined): void {
  transaction.releaseTurns();
  if (decided) void decided.ended.then(() => transaction.end());
  else transaction.end();
}

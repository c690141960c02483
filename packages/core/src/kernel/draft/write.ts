import { Mutex, Semaphore } from "async-mutex";
import type pg from "pg";
import type { Caller, Viewer } from "../access/viewer.ts";
import { type Core, perNode } from "../core.ts";
import { directoryTables } from "../directory/directories.ts";
import type { Directory } from "../directory/directory.ts";
import { Refusal } from "../errors.ts";
import type { FollowUps } from "../reaction-types.ts";
import { isLarge, writeInParts } from "../store/large-write.ts";
import type { FollowUp, Sequence } from "../store/rows.ts";
import {
  type Conditions,
  checkStatement,
  inTransaction,
  lockSequences,
  lostRace,
  sequenceOf,
  writeStatement,
} from "../store/write-statement.ts";
import { type CallerDraft, Draft } from "./draft.ts";
import { Snapshot } from "./snapshot.ts";
import { Transaction } from "./transaction.ts";

type Handler<T> = (draft: Draft) => T | Promise<T>;
type Outcome<T> = { draft: Draft } & ({ value: T } | { error: unknown });

interface Writer {
  turn: Mutex;
  snapshot?: Snapshot | undefined;
}

interface Attempt<T> {
  core: Core;
  writer: Writer;
  projectId: string;
  directory: Directory;
  viewer: Viewer | null;
  handler: Handler<T>;
  transaction: Transaction;
}

const MAX_PREPARED_ROWS = 200;
const OPTIMISTIC_ATTEMPTS = 2;
export const MAX_ATTEMPTS = 30;

const writersOf = perNode(() => new Map<string, Writer>());
/** Each holds one connection while its handler reads through another, so they must never take the whole pool. */
const rowLockersOf = perNode(() => new Semaphore(3));

/**
 * The one way to change a project. `handler` decides on what it reads, and its effects are applied
 * in one statement if the project and the directory have not moved since; otherwise it decides again.
 * Pass the core in place of a caller where the server itself acts.
 */
export async function write<T>(by: Caller | Core, projectId: string, handler: Handler<T>): Promise<T> {
  const caller = "viewer" in by ? by : null;
  const core = "viewer" in by ? by.core : by;
  const writer = writerOf(core, projectId);
  const outcome = await writer.turn.runExclusive(async () => {
    for (let tried = 0; ; tried++) {
      const directory = tried === 0 ? await core.directories.known() : await core.directories.fresh();
      const outdated = caller && (tried > 0 || caller.viewer.directory !== directory);
      if (outdated) caller.viewer = await caller.viewer.recheck(directory);
      const transaction = new Transaction();
      const attempt = {
        core,
        writer,
        projectId,
        directory,
        viewer: caller?.viewer ?? null,
        handler,
        transaction,
      };
      try {
        const outcome = await (tried < OPTIMISTIC_ATTEMPTS
          ? decideAndApply(attempt)
          : rowLockersOf(core).runExclusive(() => underRowLock(attempt)));
        if ("value" in outcome) {
          outcome.draft.keep();
          core.feeds.deliver(projectId, outcome.draft.outbox.events);
        }
        return outcome;
      } catch (error) {
        writer.snapshot = undefined;
        if (!lostRace(error) || tried === MAX_ATTEMPTS) throw error;
      } finally {
        transaction.releaseLocks();
      }
    }
  });

  if ("error" in outcome) {
    await outcome.draft.steps.runOnRefusal();
    throw outcome.error;
  }
  await announce(outcome.draft, caller);
  return outcome.value;
}

export function writerOf(core: Core, projectId: string): Writer {
  const writers = writersOf(core);
  if (!writers.has(projectId)) writers.set(projectId, { turn: new Mutex() });
  return writers.get(projectId) as Writer;
}

async function decideAndApply<T>(attempt: Attempt<T>, connection?: pg.PoolClient): Promise<Outcome<T>> {
  const { core, writer, projectId, directory, viewer, handler, transaction } = attempt;
  writer.snapshot ??= new Snapshot((await core.db.first(sequenceOf(projectId), connection)) as Sequence);
  const draft = new Draft(
    core,
    directory,
    directory.project(projectId),
    viewer,
    writer.snapshot,
    transaction,
  );
  const outcome = await decide(draft, handler);
  // A refusal, a crash or a write of nothing may rest on an outdated reading just as a write may.
  if ("error" in outcome || draft.effects.isEmpty)
    await core.db.query(checkStatement(conditionsOf(draft)), connection);
  else await apply(draft, connection);
  return outcome;
}

/** So that a slow handler is not overtaken for ever by another node's quick ones. */
function underRowLock<T>(attempt: Attempt<T>): Promise<Outcome<T>> {
  const { db } = attempt.core;
  return inTransaction(db, async (connection) => {
    await db.query(lockSequences([attempt.projectId]), connection);
    return decideAndApply(attempt, connection);
  });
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

export async function apply(draft: Draft, connection?: pg.PoolClient): Promise<void> {
  const { core, effects } = draft;
  const conditions = conditionsOf(draft);
  if (conditions.changesDirectory) core.directories.expected = draft.directory.version + 1;
  const changes = effects.grouped();
  if (core.fork) {
    core.fork.keep(changes);
    core.fork.put("Sequence", { ...draft.sequence, writes: ++draft.sequence.writes });
    return;
  }
  // A prepared statement may keep a plan that was made for a few rows, and that takes quadratic time for many.
  const prepared = changes.every(({ rows }) => rows.length <= MAX_PREPARED_ROWS);
  if (isLarge(changes)) await writeInParts(core.db, conditions, changes, effects.statements, connection);
  else await core.db.query(writeStatement(conditions, changes, effects.statements), connection, { prepared });
  draft.sequence.writes++;
}

function conditionsOf({ sequence, directory, effects, viewer }: Draft): Conditions {
  const changesDirectory = directoryTables.some((table) => effects.touches(table));
  return { sequence, directoryVersion: directory.version, changesDirectory, runId: viewer?.run?.id };
}

/** The write stands by now, so nothing that fails here may fail the caller. */
export async function announce(draft: Draft, caller: Caller | null): Promise<void> {
  const { core, outbox } = draft;
  draft.steps.runAfterCommit();
  if (outbox.events.length > 0) draft.signal(`events:${draft.project.id}`, String(draft.sequence.events));
  for (const [topic, ids] of outbox.signals) core.signals.publish(topic, [...ids]);
  if (conditionsOf(draft).changesDirectory) {
    await announceDirectory(core, caller).catch((err) => {
      if (!(err instanceof Refusal)) core.log.error({ err }, "could not read the changed directory");
    });
  }
  for (const followUp of draft.findAdded("FollowUp", {})) await carryOut(core, followUp);
}

async function announceDirectory(core: Core, caller: Caller | null): Promise<void> {
  const directory = await core.directories.fresh();
  core.signals.publish("directory");
  if (caller) caller.viewer = await caller.viewer.recheck(directory);
}

/** Carries out the follow-ups whose first try failed or never came. Those of a newer version are left to its nodes. */
export async function finishFollowUps(core: Core): Promise<void> {
  const where = { kind: { in: Object.keys(core.reactions.followUps) } };
  for (const followUp of await core.db.prisma.followUp.findMany({ where, orderBy: { id: "asc" } })) {
    await carryOut(core, followUp);
  }
}

/** The write that does it also deletes it, so it applies once however many nodes try. */
async function carryOut(core: Core, { id, projectId, kind, data }: FollowUp): Promise<void> {
  const handle = core.reactions.followUps[kind as keyof FollowUps];
  await write(core, projectId, async (draft) => {
    if (!(await draft.row("FollowUp", id))) return;
    draft.delete("FollowUp", { id });
    await handle(draft, data as never);
  }).catch((err) => core.log.warn({ err, kind }, "a follow-up failed, and is left for the sweep"));
}

/** Refuses as the write would, and applies nothing. For a check before a step that cannot be undone. */
export async function rehearse(
  by: Caller,
  projectId: string,
  handler: (draft: CallerDraft) => unknown,
): Promise<void> {
  const passed = Symbol();
  await write(by, projectId, async (draft) => {
    await handler(draft as CallerDraft);
    throw passed;
  }).catch((error) => {
    if (error !== passed) throw error;
  });
}

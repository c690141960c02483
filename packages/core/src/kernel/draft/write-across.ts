import type { Caller } from "../access/viewer.ts";
import { inTransaction, lockSequences, lostRace } from "../store/write-statement.ts";
import { Batch } from "./batch.ts";
import { type CallerDraft, Draft } from "./draft.ts";
import { settle } from "./lane.ts";
import { Snapshot } from "./snapshot.ts";
import { decide } from "./take-turn.ts";
import { Transaction } from "./transaction.ts";
import { announce, MAX_ATTEMPTS } from "./write.ts";
import { writerOf } from "./writer.ts";

/** A draft for each project, by the project's id. */
type Drafts = Map<string, CallerDraft>;

/**
 * Like `write`, for a change of several projects that stands or falls whole. It holds all of them
 * meanwhile, so it is for what is rare, and it may not change the directory.
 */
export async function writeAcross(
  caller: Caller,
  projectIds: string[],
  handler: (drafts: Drafts) => Promise<void>,
): Promise<void> {
  const ids = [...new Set(projectIds)].sort();
  const writers = ids.map((id) => writerOf(caller.core, id));
  const releases: (() => void)[] = [];
  let drafts: Drafts | undefined;
  try {
    for (const writer of writers) {
      releases.push(await writer.turn.acquire());
      await settle([writer]);
    }
    for (let tried = 0; !drafts; tried++) {
      drafts = await attempt(caller, ids, handler).catch((error) => {
        if (!lostRace(error) || tried === MAX_ATTEMPTS) throw error;
        return undefined;
      });
    }
  } finally {
    for (const writer of writers.slice(0, releases.length)) writer.forget();
    for (const release of releases) release();
  }
  for (const draft of drafts.values()) await announce(draft, caller);
}

async function attempt(
  caller: Caller,
  ids: string[],
  handler: (drafts: Drafts) => Promise<void>,
): Promise<Drafts> {
  const { core } = caller;
  const directory = await core.directories.fresh();
  caller.viewer = await caller.viewer.recheck(directory);
  const transaction = new Transaction(core);
  const drafts: Drafts = new Map();
  const batches: Batch[] = [];
  await inTransaction(core.db, async (connection) => {
    for (const sequence of await core.db.query(lockSequences(ids), connection)) {
      const project = directory.project(sequence.id);
      writerOf(core, project.id).stored = sequence;
      const draft = new Draft(core, directory, project, caller.viewer, new Snapshot(sequence), transaction);
      drafts.set(project.id, draft as CallerDraft);
    }
    await handler(drafts);
    for (const draft of drafts.values()) {
      const outcome = await decide(draft, () => {});
      if ("error" in outcome) throw outcome.error;
      batches.push(new Batch(draft, false));
      await batches.at(-1)?.store(connection);
    }
  }).finally(() => {
    for (const lane of transaction.sharedLanes) lane.forget();
    transaction.end();
  });
  for (const batch of batches) batch.publish();
  return drafts;
}

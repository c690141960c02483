import type pg from "pg";
import type { Core } from "../core.ts";
import { changedIds, changesDirectory } from "../directory/read-directory.ts";
import { isLarge, writeInParts } from "../store/large-write.ts";
import type { Sequence } from "../store/rows.ts";
import { checkStatement, writeStatement } from "../store/write-statement.ts";
import type { Draft } from "./draft.ts";
import { Effects } from "./effects.ts";
import { trailAfter } from "./trail.ts";
import { type Writer, writerOf } from "./writer.ts";

const MAX_WRITES = 64;
/** A prepared statement may keep a plan that was made for a few rows, and that takes quadratic time for many. */
const MAX_PREPARED_ROWS = 200;
/** Writes can be combined in more ways than are worth preparing. Those of few parts are the ones that recur. */
const MAX_PREPARED_PARTS = 8;

/** Decided writes, and the one statement that stores them all. */
export class Batch {
  effects = new Effects();
  /** Those that change something, in order. */
  private readonly drafts: Draft[] = [];
  /** Each project's counters, as the writes leave them. */
  private readonly sequences = new Map<Writer, Sequence | undefined>();
  private readonly runIds = new Set<string>();
  private readonly core: Core;
  private readonly directoryVersion: number;
  /** The sequences as the statement has left them. */
  private left: Sequence[] = [];
  /** Refusals count too. */
  size = 1;

  /** A refusal, a crash or a write of nothing is checked too, since it may rest on an outdated reading just as a write may. */
  constructor(draft: Draft, refused: boolean) {
    const applies = !refused && !draft.effects.isEmpty;
    this.core = draft.core;
    this.directoryVersion = draft.directory.version;
    this.sequences.set(writerOf(draft.core, draft.project.id), applies ? draft.sequence : undefined);
    if (!applies) return;
    this.drafts.push(draft);
    this.effects = draft.effects;
    if (draft.viewer?.run) this.runIds.add(draft.viewer.run.id);
  }

  /** Its rows do not tell all that it changes, so nothing can be decided behind it until it is stored. */
  get isOpaque(): boolean {
    return this.effects.statements.length > 0 || changesDirectory(this.effects);
  }

  /** Whether one statement for both does what this one's followed by the other's would. */
  canTake(later: Batch): boolean {
    return (
      this.size + later.size <= MAX_WRITES &&
      this.effects.size + later.effects.size <= MAX_PREPARED_ROWS &&
      this.directoryVersion === later.directoryVersion &&
      !this.isOpaque &&
      !later.isOpaque &&
      // The statement looks for leases as they were before it.
      ![...later.runIds].some((id) => this.effects.deletes("Lease", id)) &&
      this.effects.canTake(later.effects)
    );
  }

  take(later: Batch): void {
    this.size += later.size;
    // The first write's effects stay its own.
    if (this.effects === this.drafts[0]?.effects) this.effects = new Effects().take(this.effects);
    this.effects.take(later.effects);
    this.drafts.push(...later.drafts);
    for (const id of later.runIds) this.runIds.add(id);
    for (const [writer, sequence] of later.sequences)
      this.sequences.set(writer, sequence ?? this.sequences.get(writer));
  }

  /** Fails, and changes nothing, if one of the projects or the directory has moved since the writes were decided. */
  async store(connection?: pg.PoolClient): Promise<void> {
    const { core, effects, directoryVersion } = this;
    const sequences = [...this.sequences].map(([writer, counters]): Sequence => {
      const stored = writer.stored as Sequence;
      const trail = writer.isContested ? trailAfter(stored, effects) : null;
      return { ...(counters ?? stored), writes: stored.writes, trail };
    });
    const conditions = {
      sequences,
      directoryVersion,
      directoryChange: changesDirectory(effects) ? { changed: changedIds(effects) } : null,
      runIds: [...this.runIds],
    };
    if (this.drafts.length === 0) return void (await core.db.query(checkStatement(conditions), connection));

    if (conditions.directoryChange) core.directories.expected = directoryVersion + 1;
    const changes = effects.grouped();
    if (core.fork) {
      core.fork.keep(changes);
      core.fork.put("Sequence", ...sequences.map(moved));
    } else if (isLarge(changes)) {
      await writeInParts(core.db, conditions, changes, effects.statements, connection);
    } else {
      const prepared =
        changes.every(({ rows }) => rows.length <= MAX_PREPARED_ROWS) &&
        (this.drafts.length === 1 || changes.length <= MAX_PREPARED_PARTS);
      await core.db.query(writeStatement(conditions, changes, effects.statements), connection, { prepared });
    }
    this.left = sequences.map(moved);
  }

  /** Once it is durable: tells the subscribers on every node. */
  publish(): void {
    const { core } = this;
    for (const sequence of this.left) writerOf(core, sequence.id).stored = sequence;
    const newest = new Map<string, number>();
    for (const { project, outbox, sequence } of this.drafts) {
      core.feeds.deliver(project.id, outbox.events);
      if (outbox.events.length > 0) newest.set(project.id, sequence.events);
    }
    for (const [projectId, seq] of newest) core.signals.publish(`events:${projectId}`, [String(seq)]);
  }
}

function moved(sequence: Sequence): Sequence {
  return { ...sequence, writes: sequence.writes + 1 };
}

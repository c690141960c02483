import { Semaphore } from "async-mutex";
import { type Core, perNode } from "../core.ts";
import type { Sequence } from "../store/rows.ts";
import { begin, lockSequences, type OpenTransaction, sequenceOf } from "../store/write-statement.ts";
import { Lane } from "./lane.ts";
import { Snapshot } from "./snapshot.ts";
import { tasksChangedSince } from "./trail.ts";

/** A node goes on locking a project for this many groups after it last saw that another node had written there. */
const WARY_GROUPS = 8;

const writersOf = perNode(() => new Map<string, Writer>());
/** Each holds one connection while its handlers read through another, so they must never take the whole pool. */
const rowLockersOf = perNode(() => new Semaphore(3));

/** This node's lane for one project. */
export class Writer extends Lane<Snapshot> {
  /** The sequence as this node last read or stored it. */
  stored: Sequence | undefined;
  /** How many writes have the turn or wait for it. */
  queued = 0;
  private wary = 0;

  constructor(
    private readonly core: Core,
    readonly projectId: string,
  ) {
    super();
  }

  /** Another node writes here too. The two then take turns at the row lock, since each would void the other's groups. */
  get isContested(): boolean {
    return this.wary > 0;
  }

  async readSequence(): Promise<void> {
    const { db, fork } = this.core;
    let sequence = await db.first(sequenceOf(this.projectId));
    // A fork shows only the projects that its run can see, but what belongs to none, such as a credential, is written in HQ.
    if (fork && !sequence) {
      sequence = { id: this.projectId, writes: 0, events: 0, tasks: 0, trail: null };
      fork.put("Sequence", sequence);
    }
    this.catchUp(sequence);
  }

  /** Keeps other nodes from writing to the project until the transaction ends. */
  async lockSequence(): Promise<OpenTransaction> {
    const { db } = this.core;
    const [, release] = await rowLockersOf(this.core).acquire();
    const transaction = await begin(db, release);
    try {
      this.catchUp(await db.first(lockSequences([this.projectId]), transaction.connection));
      return transaction;
    } catch (error) {
      return transaction.end(() => Promise.reject(error));
    }
  }

  private catchUp(sequence: Sequence | undefined): void {
    if (!sequence) throw new Error(`Project ${this.projectId} has no sequence`);
    const known = this.stored?.writes ?? sequence.writes;
    this.stored = sequence;
    this.wary = known === sequence.writes ? Math.max(0, this.wary - 1) : WARY_GROUPS;
    const changed = tasksChangedSince(known, sequence);
    if (!this.state || !changed) this.state = new Snapshot(sequence);
    else if (known !== sequence.writes) this.state.skipTo(sequence, changed);
  }
}

export function writerOf(core: Core, projectId: string): Writer {
  const writers = writersOf(core);
  if (!writers.has(projectId)) writers.set(projectId, new Writer(core, projectId));
  return writers.get(projectId) as Writer;
}

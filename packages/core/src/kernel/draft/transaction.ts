import { type Mutex, withTimeout } from "async-mutex";
import type { Core } from "../core.ts";
import type { Foresight } from "./foresight.ts";
import { type Lane, settle } from "./lane.ts";

const LOCK_PATIENCE_MS = 5000;

interface Share {
  /** What the attempt was told of the lane's state, and how often the lane had failed by then. */
  found: unknown;
  failures: number;
  leaves?: unknown;
}

/** What the drafts of one attempt share. Most attempts have one draft; a push has one for each of its projects. */
export class Transaction {
  private readonly locks = new Map<Mutex, () => void>();
  private readonly states = new Map<unknown, unknown>();
  /** Null for a lane whose turn did not come in time. */
  private readonly shares = new Map<Lane, Share | null>();

  /** With `foresight`, the attempt is decided behind writes that are not stored yet. */
  constructor(
    private readonly core: Core,
    readonly foresight?: Foresight,
  ) {}

  /** Until this attempt is stored or has failed. Spares the node retries on what projects share; the database still decides. */
  async lock(mutex: Mutex): Promise<void> {
    this.foresight?.giveUp();
    await this.acquire(mutex);
  }

  /** A feature's state that is no row, such as the memory's tree. `begin` is called once, and names the state. */
  state<From, State>(begin: (from: From) => State, from: From): State {
    if (!this.states.has(begin)) this.states.set(begin, begin(from));
    return this.states.get(begin) as State;
  }

  /** For a query or other work that must be waited for, and whose answer the writes before this one do not affect. */
  async read<T>(question: unknown, load: () => Promise<T>): Promise<T> {
    return this.foresight ? this.foresight.read(question, load) : load();
  }

  /**
   * Takes the turn of a lane that projects share, until the attempt is decided. Gives the state that the write
   * before has left, or undefined where the database must be asked, which then shows all that this node has written.
   */
  async share<State>(lane: Lane<State>): Promise<State | undefined> {
    if (!this.shares.has(lane)) {
      if (lane.turn.isLocked()) this.foresight?.waitForTurn(() => this.enter(lane));
      await this.enter(lane);
    }
    const share = this.shares.get(lane);
    if (!share) this.foresight?.giveUp();
    return share?.found as State | undefined;
  }

  /** The state that the next write in a shared lane is to find, if this one is not refused. */
  leave<State>(lane: Lane<State>, state: State): void {
    const share = this.shares.get(lane);
    if (share) share.leaves = state;
  }

  get sharedLanes(): Lane[] {
    return [...this.shares].flatMap(([lane, share]) => (share ? [lane] : []));
  }

  /** A write on which it was decided has failed since. */
  get isVoid(): boolean {
    return [...this.shares].some(([lane, share]) => share && share.failures !== lane.failures);
  }

  /** For another run of the handler. The turns stay taken. */
  restart(): void {
    this.states.clear();
    for (const share of this.shares.values()) if (share) share.leaves = undefined;
  }

  keepStates(): void {
    for (const [lane, share] of this.shares) if (share?.leaves) lane.state = share.leaves;
  }

  releaseTurns(): void {
    for (const { turn } of this.shares.keys()) {
      this.locks.get(turn)?.();
      this.locks.delete(turn);
    }
  }

  /** Once it is stored or has failed. */
  end(): void {
    // Other nodes may move a shared lane on from here, and only a write that is under way would notice.
    for (const [lane, share] of this.core.settings.soleNode ? [] : this.shares)
      if (lane.state === share?.leaves) lane.state = undefined;
    for (const release of this.locks.values()) release();
    this.locks.clear();
  }

  private async enter(lane: Lane): Promise<void> {
    const { foresight } = this;
    this.shares.set(lane, null);
    if (!(await this.acquire(lane.turn))) return;
    if (lane.groups.length > 0) {
      if (foresight && !lane.isForeseeable) return;
      if (foresight) foresight.follow(lane.groups);
      else if (!(await inTime(settle([lane])))) return;
    }
    this.shares.set(lane, { found: lane.state, failures: lane.failures });
  }

  /** Its holder may be waiting, by way of another node, for a row that this attempt has locked. So it may give up. */
  private async acquire(mutex: Mutex): Promise<boolean> {
    if (this.locks.has(mutex)) return true;
    const release = await (mutex.isLocked() ? withTimeout(mutex, LOCK_PATIENCE_MS) : mutex)
      .acquire()
      .catch(() => null);
    if (release) this.locks.set(mutex, release);
    return release !== null;
  }
}

function inTime(wait: Promise<void>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, LOCK_PATIENCE_MS, false);
    void wait.then(() => {
      clearTimeout(timer);
      resolve(true);
    });
  });
}

import { type Mutex, withTimeout } from "async-mutex";

const LOCK_PATIENCE_MS = 5000;

/** What the drafts of one attempt share. Most attempts have one draft; a push has one for each of its projects. */
export class Transaction {
  private readonly locks = new Map<Mutex, () => void>();
  private readonly states = new Map<unknown, unknown>();

  /** Until this attempt ends. Spares the node retries on what projects share; the database still decides. */
  async lock(mutex: Mutex): Promise<void> {
    if (this.locks.has(mutex)) return;
    // Its holder may be waiting, by way of another node, for a row that this attempt has locked.
    const release = await withTimeout(mutex, LOCK_PATIENCE_MS)
      .acquire()
      .catch(() => () => {});
    this.locks.set(mutex, release);
  }

  /** A feature's state that is no row, such as the memory's tree. `begin` is called once, and names the state. */
  state<From, State>(begin: (from: From) => State, from: From): State {
    if (!this.states.has(begin)) this.states.set(begin, begin(from));
    return this.states.get(begin) as State;
  }

  releaseLocks(): void {
    for (const release of this.locks.values()) release();
  }
}

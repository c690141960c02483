import { Mutex } from "async-mutex";

/** A lock for each name. It takes memory only while somebody holds it or waits for it. */
export class NamedLocks {
  private readonly locks = new Map<string, { mutex: Mutex; users: number }>();

  isTaken(name: string): boolean {
    return this.locks.has(name);
  }

  /** Returns the function that lets go. */
  async take(name: string): Promise<() => void> {
    const lock = this.locks.get(name) ?? { mutex: new Mutex(), users: 0 };
    this.locks.set(name, lock);
    lock.users++;
    const release = await lock.mutex.acquire();
    return () => {
      if (--lock.users === 0) this.locks.delete(name);
      release();
    };
  }
}

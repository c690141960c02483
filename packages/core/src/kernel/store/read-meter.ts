import { AsyncLocalStorage } from "node:async_hooks";
import type { Duplex } from "node:stream";

const meters = new AsyncLocalStorage<ReadMeter | undefined>();
const open = new Set<ReadMeter>();

/**
 * All the large answers of a process may count this many times one's limit. Past that, those still being read give way.
 * Text beyond Latin-1 takes eight times its bytes on its way through, so two whole ones would not fit in 512 MB.
 */
const SHARED_LIMITS = 1.5;
let unsent = 0;

/** Counts the bytes that the database sends for one request, and cuts them off at a limit, so that they are never loaded. */
export class ReadMeter {
  /** Why its reads now fail. */
  stopped: "too large" | "busy" | undefined;
  private bytes = 0;

  constructor(private readonly limit: number) {}

  static get current(): ReadMeter | undefined {
    const meter = meters.getStore();
    return meter && open.has(meter) ? meter : undefined;
  }

  /** An answer takes its room until its reader has it. Returns the function that gives the room back. */
  static keep(bytes: number): () => void {
    unsent += bytes;
    return () => {
      unsent -= bytes;
    };
  }

  async during<T>(work: () => T | Promise<T>): Promise<T> {
    open.add(this);
    try {
      return await meters.run(this, work);
    } finally {
      open.delete(this);
      // While it is enabled, every promise of the process pays for it.
      if (open.size === 0) meters.disable();
    }
  }

  /** Returns the function that stops counting. */
  watch(connection: Duplex, cutOff: () => void): () => void {
    const count = ({ length }: Buffer): void => {
      this.bytes += length;
      const shared = [...open].reduce((sum, meter) => sum + (meter.stopped ? 0 : meter.bytes), unsent);
      if (this.bytes > this.limit) this.stopped = "too large";
      else if (shared > SHARED_LIMITS * this.limit && this.bytes > this.limit / 8) this.stopped ??= "busy";
      if (this.stopped) cutOff();
    };
    // Ahead of the driver, which on a query's last bytes lends the connection to somebody else.
    connection.prependListener("data", count);
    return () => connection.off("data", count);
  }
}

/** For work that a request only sets off: a write, or a read that others wait for too. */
export function unmetered<T>(work: () => T): T {
  return open.size === 0 ? work() : meters.run(undefined, work);
}

import { mayConcern } from "../access/may-concern.ts";
import { permitBoard, permitRunner } from "../access/policy.ts";
import type { Caller, Viewer } from "../access/viewer.ts";
import type { Directory } from "../directory/directory.ts";
import type { Topic } from "./signals.ts";

/** What a subscription's source waits on between two looks at the database. */
export class Watch {
  private ids = new Set<string>();
  private due = false;
  private resume: (() => void) | undefined;
  private readonly cleanups: (() => void)[] = [];
  closed = false;

  constructor(private readonly caller: Caller) {}

  /** Listen before the first read, so that nothing falls between the two. */
  listen(topic: Topic, relevant: (ids: string[]) => boolean = () => true): void {
    this.onClose(this.caller.core.signals.listen(topic, (ids) => relevant(ids) && this.notify(ids)));
  }

  /** For the changes of the directory that the caller may be able to see. */
  listenToDirectory(): void {
    const { caller } = this;
    this.onClose(
      caller.core.directories.onChange((next) => mayConcern(caller.viewer, next) && this.notify()),
    );
  }

  notify(ids: string[] = []): void {
    for (const id of ids) this.ids.add(id);
    this.due = true;
    this.resume?.();
  }

  /** The ids signalled since the last call, as soon as there is a signal. Null once the subscription is over. */
  async next(): Promise<string[] | null> {
    if (!this.due && !this.closed) await new Promise<void>((resolve) => (this.resume = resolve));
    const ids = [...this.ids];
    this.ids = new Set();
    this.due = false;
    return this.closed ? null : ids;
  }

  onClose(cleanup: () => void): void {
    if (this.closed) cleanup();
    else this.cleanups.push(cleanup);
  }

  close(): void {
    this.closed = true;
    for (const cleanup of this.cleanups.splice(0)) cleanup();
    this.resume?.();
  }
}

/**
 * Streams what `source` yields for as long as the caller's token lives and `authorize` accepts them.
 * When either ends, so does the stream, with the refusal.
 */
export function subscription<T>(
  caller: Caller,
  authorize: (viewer: Viewer) => unknown,
  source: (watch: Watch) => AsyncGenerator<T>,
): AsyncIterableIterator<T> {
  // A runner's token gets in only where the subscription asks for one.
  if (authorize !== permitRunner) permitBoard(caller.viewer);
  authorize(caller.viewer);
  const watch = new Watch(caller);
  const values = source(watch);
  let failure: { error: unknown } | undefined;
  const access = watchAccess(caller, authorize, (error) => {
    failure = { error };
    watch.close();
  });
  watch.onClose(access.stop);

  return {
    [Symbol.asyncIterator]() {
      return this;
    },
    async next() {
      try {
        const result = await values.next();
        await access.settled();
        if (failure) throw failure.error;
        if (result.done) watch.close();
        return result;
      } catch (error) {
        watch.close();
        throw error;
      }
    },
    return() {
      watch.close();
      return values.return(undefined);
    },
  };
}

/** Keeps `caller.viewer` current, and calls `lost` when they are no longer let in. */
export function watchAccess(
  caller: Caller,
  authorize: (viewer: Viewer) => unknown,
  lost: (error: unknown) => void,
): { settled: () => Promise<void>; stop: () => void } {
  const { directories, signals } = caller.core;
  let checking = Promise.resolve();
  const check = (directory: Directory | Promise<Directory>): void => {
    checking = checking
      .then(async () => {
        caller.viewer = await caller.viewer.recheck(await directory);
        authorize(caller.viewer);
      })
      .catch(lost);
  };
  const { run, directory } = caller.viewer;
  const stops = [directories.onChange(check)];
  if (run) stops.push(signals.listen(`ended:${run.id}`, () => check(directories.known())));
  if (directories.newest && directories.newest !== directory) check(directories.newest);
  return {
    settled: () => checking,
    stop: () => {
      for (const stop of stops) stop();
    },
  };
}

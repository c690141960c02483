export type Topic =
  | "directory"
  /** Runs were queued, started or ended somewhere. Carries the ids of their agents. */
  | "runs"
  /** Carries the ids of projects whose settings outside the directory have changed. */
  | "settings"
  /** There may be a replay to start. Carries the ids of projects. */
  | "replays"
  /** There may be a branch or a workspace to clear up. */
  | "workspaces"
  /** There may be a message for a webhook. */
  | "webhooks"
  /** An inbox item may be due to be mailed or pushed. */
  | "notifications"
  /** By project. Carries the newest event's number. */
  | `events:${string}`
  /** By project. */
  | `commits:${string}`
  /** By project: it has used tokens or money, or started a run. */
  | `spending:${string}`
  /** By project. Carries the id of a trial that began or ended, or of a replay that moved on. */
  | `trials:${string}`
  /** By person. Carries the ids of items that appeared or changed. */
  | `inbox:${string}`
  /** By agent. Carries the ids of runs that may have become free to claim. */
  | `offers:${string}`
  /** By run: it gained log lines. */
  | `log:${string}`
  /** By run or replay: it ended. */
  | `ended:${string}`;

/** No ids means "look for yourself": a signal may have been lost. */
export type Listener = (ids: string[]) => void;

/** Tells listeners that there is something to read in the database. Signals hurry; they are never the truth. */
export class Signals {
  /** Carries signals to the other nodes, whose `receive` gets them. */
  relay: ((topic: Topic, ids: string[]) => void) | undefined;
  private readonly listeners = new Map<Topic, Set<Listener>>();

  publish(topic: Topic, ids: string[] = []): void {
    this.receive(topic, ids);
    this.relay?.(topic, ids);
  }

  receive(topic: Topic, ids: string[]): void {
    for (const listener of this.listeners.get(topic) ?? []) listener(ids);
  }

  /** Makes every listener look for itself, after signals may have been lost. */
  resync(): void {
    for (const topic of [...this.listeners.keys()]) this.receive(topic, []);
  }

  /** Returns the function that stops listening. */
  listen(topic: Topic, listener: Listener): () => void {
    const listeners = this.listeners.get(topic) ?? new Set();
    this.listeners.set(topic, listeners.add(listener));
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.listeners.delete(topic);
    };
  }
}

import { setTimeout as sleep } from "node:timers/promises";
import type { Core } from "@dugout/core/kernel";
import type { QueueSettings, RunQueue } from "./run-queue.ts";

const IDLE_MS = 60_000;
const QUEUE_PATIENCE_MS = 3000;

/** Turns "look for runs" into jobs. The queue is opened at first use, and closed again when nothing happens. */
export class Dispatcher {
  private queue: Promise<RunQueue> | undefined;
  private idle: NodeJS.Timeout | undefined;
  private adding: Promise<void> | undefined;
  private wanted = false;
  private stopped = false;

  constructor(
    private readonly core: Core,
    private readonly settings: QueueSettings,
    private readonly work: () => Promise<void>,
  ) {}

  request(): void {
    this.wanted = true;
    if (!this.stopped) this.adding ??= this.addWhileWanted();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await this.adding;
    await this.closeQueue();
  }

  private async addWhileWanted(): Promise<void> {
    clearTimeout(this.idle);
    while (this.wanted && !this.stopped) {
      this.wanted = false;
      this.queue ??= import("./run-queue.ts").then(({ openRunQueue }) =>
        openRunQueue(this.core, this.settings, this.work),
      );
      try {
        const queue = await this.queue;
        await patiently(queue.add());
      } catch (error) {
        // The queue only spreads the work, so runs start without it.
        this.core.log.warn({ reason: (error as Error).message }, "could not add a job");
        void this.closeQueue();
        await this.work();
      }
    }
    this.adding = undefined;
    this.idle = setTimeout(() => this.closeQueue(), IDLE_MS).unref();
  }

  private async closeQueue(): Promise<void> {
    const { queue } = this;
    this.queue = undefined;
    clearTimeout(this.idle);
    if (queue) await patiently(queue.then((open) => open.close())).catch(() => {});
  }
}

/** BullMQ waits for ever for a Redis that is away. */
function patiently(step: Promise<void>): Promise<void> {
  const over = new AbortController();
  const late = sleep(QUEUE_PATIENCE_MS, null, { signal: over.signal }).then(() => {
    throw new Error("The queue did not answer");
  });
  return Promise.race([step, late]).finally(() => over.abort());
}

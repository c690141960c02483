import { setTimeout as delay } from "node:timers/promises";
import { type Caller, type ModelUsage, outageOf, Refusal } from "@dugout/core/kernel";
import { appendLog, bookUsageRegardless, type Mask, maskOf, ownRun, reportRun } from "@dugout/core/runs";
import { type Books, type Reporter, type Tokens, usageOf } from "../runtime.ts";

const BATCH_LINES = 1000;

export class RunReporter implements Reporter {
  private readonly lines: string[] = [];
  private flushing: Promise<void> | undefined;

  constructor(
    private readonly caller: Caller,
    /** Takes out of a text every secret that the run may have met. */
    public masked: Mask,
    private readonly costOf: (tokens: Tokens) => number | null,
    private readonly afterReport: () => Promise<void>,
    private readonly books?: Books,
  ) {}

  log(text: string): void {
    this.lines.push(this.masked(text));
    this.flushing ??= this.flush();
  }

  mask(secret: string): void {
    const [earlier, added] = [this.masked, maskOf([secret])];
    this.masked = (text) => earlier(added(text));
  }

  async usage(tokens: Tokens): Promise<void> {
    await this.flushed();
    const used = usageOf(tokens, this.costOf(tokens));
    // The tokens are paid for, so the run waits out a short outage rather than lose them and its work.
    for (let seconds = 0; ; seconds++) {
      try {
        await (this.books?.usage(used) ?? this.report(used));
        break;
      } catch (error) {
        if (error instanceof Refusal && error.code === "UNAUTHENTICATED") break;
        if (!outageOf(error) || seconds >= this.caller.core.settings.leaseSeconds) throw error;
        await delay(1000);
      }
    }
    await this.afterReport();
  }

  /** A run that has ended takes no more lines, so wait for this before anything that may end it. */
  async flushed(): Promise<void> {
    await this.flushing;
  }

  /** A run can end while a request is under way: it is stopped, or its agent submits before the counts have come. */
  private async report(used: ModelUsage): Promise<void> {
    const { core, viewer } = this.caller;
    await reportRun(this.caller, used).catch((error) => {
      if (!(error instanceof Refusal) || error.code !== "UNAUTHENTICATED") throw error;
      return bookUsageRegardless(core, ownRun(viewer), used);
    });
  }

  private async flush(): Promise<void> {
    const { core, viewer } = this.caller;
    while (this.lines.length > 0) {
      const lines = this.lines.splice(0, BATCH_LINES);
      await (this.books?.log(lines) ?? appendLog(core, ownRun(viewer), lines)).catch((err) =>
        core.log.warn({ err }, "lost some lines of a run's log"),
      );
    }
    this.flushing = undefined;
  }
}

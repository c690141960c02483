import type { Core, Run } from "@dugout/core/kernel";
import { hasLease } from "@dugout/core/runs";
import type { Outcome } from "../runtime.ts";
import type { Finishing } from "../tools/finish-tool.ts";

/** Everything that ends a turn before its runtime returns. The first cause decides the outcome. */
export class Interruption {
  outcome: Outcome | undefined;
  /** Settles once the last `ended` signal has been checked against the database. */
  checked: Promise<void> = Promise.resolve();
  private readonly controller = new AbortController();
  readonly signal: AbortSignal = this.controller.signal;
  private readonly undo: (() => void)[];

  constructor(core: Core, run: Run, shutdown: AbortSignal) {
    const check = async (): Promise<void> => {
      if (!(await hasLease(core, run))) this.interrupt({ status: "CANCELLED", note: "It has ended." });
    };
    const onShutdown = (): void =>
      this.interrupt({ status: "FAILED", failure: "outage", error: "The server was stopped while it ran." });
    shutdown.addEventListener("abort", onShutdown);
    if (shutdown.aborted) onShutdown();
    this.undo = [
      () => shutdown.removeEventListener("abort", onShutdown),
      core.signals.listen(`ended:${run.id}`, () => {
        // If the database is away, the next renewal of leases signals again.
        this.checked = check().catch(() => {});
      }),
      core.directories.onChange(({ credentials }) => {
        if (!credentials.has(run.credentialId ?? ""))
          this.interrupt({ status: "FAILED", failure: "credential", error: "Its credential was deleted." });
      }),
    ];
  }

  /** The agent has called `finish_run`. */
  finish({ outcome, note }: Finishing): void {
    if (outcome === "NOTHING_TO_DO") this.interrupt({ status: outcome, note });
    else if (outcome === "SUCCEEDED") this.interrupt({ status: "ANSWERED", answer: note ?? "" });
    else
      this.interrupt({
        status: outcome,
        failure: "attempt",
        byAgent: true,
        error: note?.trim() || "The agent gave no reason.",
      });
  }

  close(): void {
    for (const step of this.undo) step();
  }

  private interrupt(outcome: Outcome): void {
    this.outcome ??= outcome;
    this.controller.abort();
  }
}

import { giveWay } from "@dugout/memory/give-way";

/** An ordinary write has fewer, and never waits for long work. */
const MANY_STEPS = 16;

type Step = () => unknown;

/** What a handler puts off until it has returned, or until the write's outcome is known. */
export class Steps {
  private readonly beforeSteps = new Map<string, Step>();
  private readonly committedSteps: (() => undefined)[] = [];
  private readonly refusedSteps: Step[] = [];
  private readonly seen = new Set<string>();

  /** Runs after the handler, as part of the write. A later step with the same key replaces one that still waits. */
  beforeCommit(key: string, step: Step): void {
    this.beforeSteps.set(key, step);
  }

  isWaiting(key: string): boolean {
    return this.beforeSteps.has(key);
  }

  /** For this node's caches only, since it is lost if the process dies. A write that must follow is a `followUp`. */
  afterCommit(step: () => undefined): void {
    this.committedSteps.push(step);
  }

  /** Runs if the handler's refusal is the final answer. */
  onRefusal(step: Step): void {
    this.refusedSteps.push(step);
  }

  /** True once for each key, for what must happen once however often a write asks for it. */
  isFirst(key: string): boolean {
    return this.seen.size < this.seen.add(key).size;
  }

  /** A step may add more, also under its own key. */
  async runBeforeCommit(): Promise<void> {
    for (const [key, step] of this.beforeSteps) {
      this.beforeSteps.delete(key);
      await step();
      if (this.beforeSteps.size > MANY_STEPS) await giveWay();
    }
  }

  runAfterCommit(): void {
    for (const step of this.committedSteps) step();
  }

  async runOnRefusal(): Promise<void> {
    for (const step of this.refusedSteps) await step();
  }
}

import { LRUCache } from "lru-cache";
import type { Sequence, Task } from "../store/rows.ts";
import type { Columns } from "./filter.ts";
import type { AnyLookup } from "./lookup.ts";

/**
 * What this node knows of a project as of `sequence`. It saves a write its reads. It cannot mislead: a write that
 * was decided on it applies only if the database still has that sequence.
 */
export class Snapshot {
  readonly tasks = new LRUCache<string, Task>({
    maxSize: 2_000_000,
    sizeCalculation: (task) => 1000 + task.description.length + task.rules.length + task.summary.length,
  });
  /** The answers to remembered lookups, by key. */
  readonly lookups = new Map<AnyLookup, LRUCache<string, Columns[]>>();

  constructor(public sequence: Sequence) {}

  remember(lookup: AnyLookup, key: string, rows: Columns[]): void {
    const answers = this.lookups.get(lookup) ?? new LRUCache({ maxSize: 2000, sizeCalculation: () => 1 });
    this.lookups.set(lookup, answers.set(key, rows));
  }

  forget(): void {
    this.tasks.clear();
    this.lookups.clear();
  }
}

import { LRUCache } from "lru-cache";
import type { Sequence, Task } from "../store/rows.ts";
import type { Columns } from "./filter.ts";
import type { AnyLookup } from "./lookup.ts";

/**
 * What this node knows of a project as of the last write that it decided. It saves a write its reads. It cannot mislead:
 * a write that was decided on it applies only if those before it did, and no other node has written since.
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

  /** Over other nodes' writes, which changed no tasks but these, and no runs but theirs. */
  skipTo(sequence: Sequence, taskIds: string[]): void {
    this.sequence = sequence;
    for (const id of taskIds) this.tasks.delete(id);
    for (const [{ table, column }, answers] of this.lookups) {
      if (table === "Run" && column === "taskId") for (const id of taskIds) answers.delete(id);
      else if (table !== "Task" || taskIds.length > 0) answers.clear();
    }
  }

  forget(): void {
    this.tasks.clear();
    this.lookups.clear();
  }
}

import type { Core, Task } from "../../../kernel/index.ts";
import { tasksToCompare } from "../sql.ts";
import { DESCRIPTION_CHARACTERS, type Features, featuresOf, keysOf } from "./task-likeness.ts";

/** Each takes at most 9 kB. */
const REMEMBERED = 4000;

export type Compared = Pick<Task, "id" | "number" | "createdAt"> & { features: Features; keys?: number[] };

/**
 * A project's tasks as one retrospective compares them. The busier the week, the more often a task comes up as another's
 * candidate, so each is read and hashed only once.
 */
export class ComparedTasks {
  private readonly known = new Map<number, Compared | null>();

  constructor(
    private readonly core: Core,
    private readonly projectId: string,
  ) {}

  /** Leaves out standing tasks, rounds, their parts, coherence reviews and imported tasks. Newest first. */
  async read(numbers: number[]): Promise<Compared[]> {
    if (this.known.size > REMEMBERED) this.known.clear();
    const wanted = [...new Set(numbers)].sort((a, b) => b - a);
    const missing = wanted.filter((number) => !this.known.has(number));
    if (missing.length > 0) await this.load(missing);
    return wanted.flatMap((number) => this.known.get(number) ?? []);
  }

  keysOf(task: Compared): number[] {
    task.keys ??= keysOf(this.projectId, task.features);
    return task.keys;
  }

  private async load(numbers: number[]): Promise<void> {
    const tasks = await this.core.db.query(
      tasksToCompare({ projectId: this.projectId, numbers, characters: DESCRIPTION_CHARACTERS }),
    );
    for (const number of numbers) this.known.set(number, null);
    for (const { id, number, createdAt, ...texts } of tasks)
      this.known.set(number, { id, number, createdAt, features: featuresOf(texts) });
  }
}

import type { Table } from "../store/rows.ts";
import type { Columns } from "./filter.ts";
import type { Group } from "./group.ts";

/** Each round of reads runs the handler again, so one that needs many is better run once, when its lanes have settled. */
const MAX_ROUNDS = 6;

const INTERRUPTED = new Error("The handler will be run again");
const WAITS = Symbol();

/**
 * Runs a handler behind writes that the database does not show yet. A query of its own would miss them, and nothing
 * can know of every query that a handler makes. But every query takes at least one turn of the event loop. So a run
 * counts only if it ends within the turn in which it began: it has then read nothing but this process's memory.
 *
 * A read through the draft interrupts the run instead. The answer is fetched and the handler runs again, and gets it at
 * once, with the rows of those writes laid over it.
 */
export class Foresight {
  private readonly answers = new Map<string, unknown>();
  private wanted: (() => Promise<unknown>)[] = [];
  private hopeless = false;

  /** `beforeWaiting` sends off the writes that would otherwise wait for this one. */
  constructor(
    private readonly groups: Group[],
    private readonly beforeWaiting: (what: "read" | "turn" | "anything") => void,
  ) {}

  /** Undefined where the handler must wait until the writes before it are stored. `run` may not reject. */
  async decide<T>(run: () => Promise<T>): Promise<T | undefined> {
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const running = run();
      // Asked for from a promise's callback, as here, the next tick comes when no such callback is left.
      const outcome = await Promise.race([
        running,
        new Promise<typeof WAITS>((resolve) => process.nextTick(resolve, WAITS)),
      ]);
      if (outcome === WAITS || this.hopeless) {
        this.hopeless = true;
        this.beforeWaiting("anything");
        // It is stopped at its next use of the draft, and must not overlap with the run that follows.
        await running;
        return undefined;
      }
      if (this.wanted.length === 0) return outcome;
      this.beforeWaiting("read");
      for (const fetch of this.wanted.splice(0)) await fetch();
    }
    return undefined;
  }

  /** `question` must be JSON, and the same only for the same read. */
  read<T>(question: unknown, load: () => Promise<T>): T {
    const key = JSON.stringify(question);
    if (this.answers.has(key)) return this.answers.get(key) as T;
    this.wanted.push(async () => this.answers.has(key) || this.answers.set(key, await load()));
    throw INTERRUPTED;
  }

  /** Interrupts the run, and has it made again once `wait` is over. */
  waitForTurn(wait: () => Promise<unknown>): never {
    this.wanted.push(() => {
      this.beforeWaiting("turn");
      return wait();
    });
    throw INTERRUPTED;
  }

  /** For what cannot be known until the writes before are stored. */
  giveUp(): never {
    this.hopeless = true;
    throw INTERRUPTED;
  }

  requireHope(): void {
    if (this.hopeless) throw INTERRUPTED;
  }

  /** The handler turns out to come behind these too. */
  follow(groups: Group[]): void {
    this.groups.push(...groups.filter((group) => !this.groups.includes(group)));
  }

  /** What a read will find once the groups are stored, from what it found while any number of them were. */
  overlay(table: Table, stored: Columns[], isWanted: (row: Columns) => boolean): Columns[] {
    const changed = new Map<unknown, Columns | null>();
    for (const { effects } of this.groups) {
      for (const row of effects?.changedIn(table) ?? []) {
        // Without an id, a stored row cannot be told from the same one in a group.
        if (row.id === undefined && isWanted(row)) this.giveUp();
        if (row.id !== undefined) changed.set(row.id, effects?.deletes(table, row.id) ? null : row);
      }
    }
    const present = [...changed.values()].filter((row): row is Columns => row !== null && isWanted(row));
    return [...stored.filter((row) => !changed.has(row.id)), ...present];
  }
}

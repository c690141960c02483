import type { Core } from "../core.ts";
import { isRolledBack, lostRace, type OpenTransaction } from "../store/write-statement.ts";
import type { Batch } from "./batch.ts";
import type { Effects } from "./effects.ts";
import type { Lane } from "./lane.ts";

/** What became of a group's writes. */
export type Ending =
  | { is: "stored" }
  /** Nothing is stored, and what the writes were decided on may be outdated. */
  | { is: "overtaken"; error: unknown }
  /** Nothing is stored, through the fault of one of several writes. Each must try by itself. */
  | { is: "spoilt"; error: unknown }
  /** If the connection broke, nobody can tell whether they are stored. */
  | { is: "failed"; error: unknown };

export const OVERTAKEN: Ending = { is: "overtaken", error: new Error("A write before this one failed") };

/** Writes that wait for the same commit. It is sent once the groups before it in all its lanes are stored. */
export class Group {
  readonly ended: Promise<Ending>;
  private resolve!: (ending: Ending | Promise<Ending>) => void;
  private readonly lanes = new Set<Lane>();
  private batch: Batch | undefined;
  private due = false;

  /** With `lock`, it is stored in that transaction, which holds the row lock of the lane's project. */
  constructor(
    private readonly core: Core,
    lane: Lane,
    readonly lock?: OpenTransaction,
  ) {
    this.ended = new Promise((resolve) => (this.resolve = resolve));
    this.enter(lane);
  }

  /**
   * Puts a write behind all that waits in its lanes, whose open groups thereby become one. Undefined, with nothing
   * changed, where one statement cannot store them all: the caller must let the lanes settle first.
   */
  static join(core: Core, lanes: [Lane, ...Lane[]], write: Batch): Group | undefined {
    const [first, second] = new Set(lanes.flatMap((lane) => lane.open ?? []));
    const all = lanes.flatMap((lane) => lane.groups);
    // A group that holds a row lock waits for no other, since that one may be waiting for a node that waits for the lock.
    if ([first, second].some((open) => open?.lock && all.some((other) => other !== open))) return undefined;
    if (first && second) return first.takeGroup(second) ? Group.join(core, lanes, write) : undefined;
    const group = first ?? new Group(core, lanes[0]);
    if (!group.takeBatch(write)) return undefined;
    for (const lane of lanes) group.enter(lane);
    return group;
  }

  get effects(): Effects | undefined {
    return this.batch?.effects;
  }

  get isOpaque(): boolean {
    return this.batch?.isOpaque ?? false;
  }

  /** Now, or as soon as the groups before it are stored. Until then it still takes writes. */
  send(): void {
    this.due = true;
    if ([...this.lanes].some((lane) => lane.sent)) return;
    for (const lane of this.lanes) [lane.sent, lane.open] = [this, undefined];
    void this.commit();
  }

  private async commit(): Promise<void> {
    const { batch, lock } = this;
    let ending: Ending = { is: "stored" };
    try {
      await (lock ? lock.end(async () => batch?.store(lock.connection)) : batch?.store());
    } catch (error) {
      const spoilt = batch && batch.size > 1 && isRolledBack(error);
      ending = { is: lostRace(error) ? "overtaken" : spoilt ? "spoilt" : "failed", error };
    }
    for (const lane of this.lanes) lane.sent = undefined;
    if (ending.is === "stored") {
      this.passOn();
      // The pool lends a connection in the next tick. The disk can then work while this group's callers are answered.
      if ([...this.lanes].some((lane) => lane.sent)) process.nextTick(this.resolve, ending);
      else this.resolve(ending);
      return;
    }
    // Before those behind it are given up, so that all are decided again in the order that they came.
    this.resolve(ending);
    for (const lane of this.lanes) {
      lane.forget();
      lane.open?.giveUp();
    }
  }

  private passOn(): void {
    try {
      this.batch?.publish();
    } catch (err) {
      this.core.log.error({ err }, "could not publish what was stored");
    }
    for (const lane of this.lanes) if (lane.open?.due) lane.open.send();
  }

  /** Its writes were decided on those of a group that has failed. */
  private giveUp(): void {
    for (const lane of this.lanes) {
      lane.open = undefined;
      lane.forget();
    }
    this.resolve(OVERTAKEN);
  }

  private enter(lane: Lane): void {
    this.lanes.add(lane);
    lane.open = this;
  }

  private takeBatch(later: Batch): boolean {
    if (!this.batch) this.batch = later;
    else if (this.batch.canTake(later)) this.batch.take(later);
    else return false;
    return true;
  }

  /** The two share no lane, so their order is of no account. */
  private takeGroup(other: Group): boolean {
    if (other.batch && !this.takeBatch(other.batch)) return false;
    for (const lane of other.lanes) this.enter(lane);
    this.due ||= other.due;
    other.resolve(this.ended);
    return true;
  }
}

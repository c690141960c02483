import { Mutex } from "async-mutex";
import type { Group } from "./group.ts";

/**
 * Something that writes change one after another: a project, or the memory. A write is decided during its turn, and may
 * then wait in a group while the next is decided. One group of a lane is with the database at a time.
 */
export class Lane<State = unknown> {
  readonly turn = new Mutex();
  /** As the last write that was decided leaves it, which may not be stored yet. */
  state: State | undefined;
  /** The group that the database is committing. */
  sent: Group | undefined;
  /** The group that gathers the writes to be sent next. */
  open: Group | undefined;
  /** Whatever was decided on `state` before this last moved is void. */
  failures = 0;

  /** Those that are not known to be stored, oldest first. */
  get groups(): Group[] {
    return [this.sent, this.open].filter((group) => group !== undefined);
  }

  /** Whether `state` and the groups' rows tell all that the groups will change. */
  get isForeseeable(): boolean {
    return this.state !== undefined && !this.groups.some((group) => group.isOpaque);
  }

  forget(): void {
    this.state = undefined;
    this.failures++;
  }
}

/** Sends what waits in these lanes. Once it has all ended, the database shows every write that was decided. */
export async function settle(lanes: Lane[]): Promise<void> {
  for (;;) {
    for (const lane of lanes) lane.open?.send();
    const [group] = lanes.flatMap((lane) => lane.groups);
    if (!group) return;
    await group.ended;
  }
}

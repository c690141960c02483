import { getHeapStatistics } from "node:v8";
import { refuse } from "../kernel/index.ts";

/** An import keeps a little of each task, comment and link in memory, so a server with a small heap takes fewer. */
const importLimits =
  getHeapStatistics().heap_size_limit >= 2 ** 30
    ? { tasks: 250_000, comments: 2_500_000, links: 1_000_000 }
    : { tasks: 100_000, comments: 500_000, links: 100_000 };

type Counted = keyof typeof importLimits;

/** Counts what an import holds, and refuses the first that is too many. */
export class Counts {
  private readonly counts = { tasks: 0, comments: 0, links: 0 };

  add(what: Counted, more: number): void {
    const limit = importLimits[what];
    this.counts[what] += more;
    if (this.counts[what] <= limit) return;
    const most = `${limit.toLocaleString("en")} ${what === "links" ? "parents and blockers" : what}`;
    refuse("TOO_LARGE", `One import takes at most ${most} on this server. Export them in parts.`, { limit });
  }
}

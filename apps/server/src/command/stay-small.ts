import { PerformanceObserver, performance } from "node:perf_hooks";
import { getHeapSpaceStatistics, getHeapStatistics, setFlagsFromString } from "node:v8";

const MB = 2 ** 20;
/** Both halves together. In a smaller one a request's garbage outlives a collection, and has to be copied. */
const YOUNG_BYTES = 16 * MB;
const LOOK_MILLISECONDS = 4000;
/** The share of its time below which the server counts as resting. */
const RESTING = 0.02;
const WORTH_A_COLLECTION_BYTES = 8 * MB;

/**
 * Keeps the server's memory near what it uses. Node's own options cannot: docs/performance.md has the figures.
 * Call it once, before the server's code loads and any WebAssembly is compiled. `giveBack` is called when a busy spell is over.
 */
export function staySmall(giveBack: () => unknown): void {
  // Optimizing Prisma's query compiler, whose plans are cached anyway, takes memory that is never given back.
  setFlagsFromString("--liftoff-only");
  // On a machine with much memory V8 lets the heap grow fourfold between collections, so streaming would look like holding.
  setFlagsFromString("--heap-growing-percent=30");
  boundYoungGeneration();
  shrinkAtRest(giveBack);
}

/** `--max-semi-space-size` would do, but only on Node's command line. */
function boundYoungGeneration(): void {
  let factor = 1;
  setFlagsFromString("--semi-space-growth-factor=1");
  new PerformanceObserver(() => {
    const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === "new_space");
    const wanted = young && young.space_size < YOUNG_BYTES ? 2 : 1;
    if (wanted !== factor) setFlagsFromString(`--semi-space-growth-factor=${wanted}`);
    factor = wanted;
  }).observe({ type: "gc" });
}

/** V8 collects when it needs room, so what a busy spell left would stay for as long as the server rests. */
function shrinkAtRest(giveBack: () => unknown): void {
  let [lastLook, shrunkTo] = [performance.eventLoopUtilization(), 0];
  const look = async (): Promise<void> => {
    const { utilization } = performance.eventLoopUtilization(lastLook);
    lastLook = performance.eventLoopUtilization();
    if (
      utilization > RESTING ||
      getHeapStatistics().total_physical_size < shrunkTo + WORTH_A_COLLECTION_BYTES
    )
      return;
    await giveBack();
    const session = new (await import("node:inspector/promises")).Session();
    session.connect();
    await session.post("HeapProfiler.collectGarbage");
    session.disconnect();
    shrunkTo = getHeapStatistics().total_physical_size;
  };
  setInterval(look, LOOK_MILLISECONDS).unref();
}

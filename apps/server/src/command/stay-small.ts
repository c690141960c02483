import { setFlagsFromString } from "node:v8";

/**
 * Keeps the server's memory near what it uses. Node's own options cannot: docs/performance.md has the figures.
 * Call it once, before the server's code loads and any WebAssembly is compiled.
 */
export function staySmall(): void {
  // Optimizing Prisma's query compiler, whose plans are cached anyway, takes memory that is never given back.
  setFlagsFromString("--liftoff-only");
  // The young generation keeps its first size. `--max-semi-space-size` would do, but only on Node's command line.
  setFlagsFromString("--semi-space-growth-factor=1");
  // On a machine with much memory V8 lets the heap grow fourfold between collections, so streaming would look like holding.
  setFlagsFromString("--heap-growing-percent=30");
}

import type { Core } from "../kernel/index.ts";
import { updateIndex } from "./update-index.ts";

const INTERVAL_MS = 5000;

/** Indexes in the background, so that a search has little to catch up on. Returns the function that stops it. */
export function keepIndexed(core: Core): () => Promise<void> {
  const stopping = new AbortController();
  let pass: Promise<void> | undefined;
  const timer = setInterval(() => {
    pass ??= updateIndex(core, [...(core.directories.newest?.projects.keys() ?? [])], stopping.signal)
      .catch((err) => core.log.warn({ err }, "could not update the search index"))
      .finally(() => {
        pass = undefined;
      });
  }, INTERVAL_MS);
  return async () => {
    clearInterval(timer);
    stopping.abort();
    await pass;
  };
}

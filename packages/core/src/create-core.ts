import { type Core, Directories, EventFeeds } from "./kernel/index.ts";
import { reactions } from "./reactions.ts";

/** The core of one node, with every feature attached. */
export function createCore(parts: Omit<Core, "directories" | "feeds" | "reactions">): Core {
  const directories = new Directories(parts);
  return { ...parts, reactions, directories, feeds: new EventFeeds({ ...parts, directories, reactions }) };
}

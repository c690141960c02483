import type { Core } from "./core.ts";
import { Directories } from "./directory/directories.ts";
import type { Directory } from "./directory/directory.ts";
import { EventFeeds } from "./live/event-feeds.ts";
import { Signals } from "./live/signals.ts";
import type { Fork, Views } from "./store/fork.ts";

export type ForkedCore = Core & { fork: Fork; release(): void };

/**
 * A core on which any operation can be called without effect. It reads what `views` show, keeps its writes to itself,
 * signals nobody and asks no model. State that features keep for each node starts empty. Release it after use.
 */
export function forkCore(core: Core, views: Views, directory: Directory): ForkedCore {
  const { db, fork, release } = core.db.fork(views);
  const parts = { ...core, db, fork, signals: new Signals(), settings: { ...core.settings, soleNode: true } };
  const directories = new FrozenDirectories(parts);
  directories.newest = directory;
  fork.put("Instance", { id: "fork", directoryVersion: directory.version } as never);
  return {
    ...parts,
    release,
    directories,
    feeds: new EventFeeds({ ...parts, directories }),
    askModel: async () => ({ failure: "No model can be asked here.", usage: null }),
  };
}

class FrozenDirectories extends Directories {
  override async fresh(): Promise<Directory> {
    return this.newest as Directory;
  }
}

import type { Core } from "../core.ts";
import { unmetered } from "../store/read-meter.ts";
import type { Directory } from "./directory.ts";
import { readDirectory, storedVersion } from "./read-directory.ts";

/** This node's copy of the directory. */
export class Directories {
  newest: Directory | undefined;
  /** The version that this node's last change of the directory made, or would have made. */
  expected = 0;
  private loading: Promise<void> | undefined;
  private asking: Promise<unknown> = Promise.resolve();
  private nextAnswer: Promise<number> | undefined;
  private readonly listeners = new Set<(directory: Directory) => void>();

  constructor(private readonly parts: Pick<Core, "db" | "log" | "signals" | "settings">) {
    parts.signals.listen("directory", () => {
      this.fresh().catch((err) => parts.log.warn({ err }, "could not read the directory"));
    });
  }

  /** No older than the moment of this call. */
  async fresh(): Promise<Directory> {
    const version = await this.askVersion();
    while (!this.newest || this.newest.version < version) {
      this.loading ??= unmetered(() => this.load()).finally(() => {
        this.loading = undefined;
      });
      await this.loading;
    }
    return this.newest;
  }

  /** As current as `fresh`. A node that is the only writer knows without asking, once it has read its own last change. */
  current(): Directory | Promise<Directory> {
    const { newest, parts, expected } = this;
    return parts.settings.soleNode && newest && newest.version >= expected ? newest : this.fresh();
  }

  /** Possibly outdated: for a write, whose statement checks the version itself. */
  known(): Directory | Promise<Directory> {
    return this.newest ?? this.fresh();
  }

  /** Returns the function that stops listening. */
  onChange(listener: (directory: Directory) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** The answer to a query that is under way may be too old. All who come meanwhile share the next. */
  private askVersion(): Promise<number> {
    if (this.nextAnswer) return this.nextAnswer;
    const answer = unmetered(() =>
      this.asking.then(() => {
        this.nextAnswer = undefined;
        return storedVersion(this.parts.db);
      }),
    );
    this.asking = answer.catch(() => {});
    this.nextAnswer = answer;
    return answer;
  }

  private async load(): Promise<void> {
    const directory = await readDirectory(this.parts.db, this.newest);
    if (!directory) return;
    this.newest = directory;
    for (const listener of this.listeners) listener(directory);
  }
}

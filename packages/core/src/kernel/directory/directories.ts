import type { Core } from "../core.ts";
import type { Database } from "../store/database.ts";
import { unmetered } from "../store/read-meter.ts";
import type { FindArguments, Row, Table, TableWithId } from "../store/rows.ts";
import { Directory } from "./directory.ts";
import { directoryVersion } from "./sql.ts";

/** A write to any of these moves the directory's version. Updating `Instance` moves it and nothing else. */
export const directoryTables: Table[] = [
  "Instance",
  "Project",
  "Actor",
  "Membership",
  "Token",
  "Credential",
  "Webhook",
  "Label",
  "Runner",
];

/** This node's copy of the directory. */
export class Directories {
  newest: Directory | undefined;
  /** The version that this node's last change of the directory made, or would have made. */
  expected = 0;
  private loading: Promise<void> | undefined;
  private readonly listeners = new Set<(directory: Directory) => void>();

  constructor(private readonly parts: Pick<Core, "db" | "log" | "signals" | "settings">) {
    parts.signals.listen("directory", () => {
      this.fresh().catch((err) => parts.log.warn({ err }, "could not read the directory"));
    });
  }

  /** No older than the moment of this call. */
  async fresh(): Promise<Directory> {
    const version = await storedVersion(this.parts.db);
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

  private async load(): Promise<void> {
    const directory = await readDirectory(this.parts.db);
    if (!directory) return;
    this.newest = directory;
    for (const listener of this.listeners) listener(directory);
  }
}

/** Undefined where it changed meanwhile: tables read on both sides of a write would not fit together. */
export async function readDirectory(db: Database): Promise<Directory | undefined> {
  const read = <T extends TableWithId>(table: T): Promise<Row<T>[]> =>
    db.findMany(table, { orderBy: { id: "asc" } } as FindArguments<T>);
  const version = await storedVersion(db);
  const rows = {
    projects: await read("Project"),
    actors: await read("Actor"),
    memberships: await read("Membership"),
    tokens: await read("Token"),
    credentials: await read("Credential"),
    webhooks: await read("Webhook"),
    labels: await read("Label"),
    runners: await read("Runner"),
  };
  return version === (await storedVersion(db)) ? new Directory(version, rows) : undefined;
}

async function storedVersion(db: Database): Promise<number> {
  return (await db.first(directoryVersion()))?.directoryVersion ?? 0;
}

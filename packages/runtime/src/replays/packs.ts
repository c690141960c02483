import { hash } from "node:crypto";
import { link, mkdir, readdir } from "node:fs/promises";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import type { Mirror } from "../forges/mirror.ts";
import type { ProgramResult } from "../sandbox/run-program.ts";
import { removeTree } from "../workspaces/task-folder.ts";

const SECONDS = 900;
const MOST_PACKS = 16;

/** The history of some commits. */
export interface Pack {
  commits: string[];
  /** What Git has answered about them. */
  answers: LRUCache<string, ProgramResult>;
  folder: string;
  made: Promise<void>;
  users: number;
}

/** Each is made once for all the replays of a run. */
export class Packs {
  /** The least lately used first. */
  private readonly packs = new Map<string, Pack>();
  private count = 0;

  constructor(private readonly folder: string) {}

  has(commits: string[]): boolean {
    return this.packs.has(nameOf(commits));
  }

  /** Puts the pack of these commits into a repository's folder of packs. */
  async link(source: Mirror, commits: string[], target: string): Promise<Pack> {
    const name = nameOf(commits);
    const pack = this.packs.get(name) ?? this.begin(source, commits);
    this.packs.delete(name);
    this.packs.set(name, pack);
    pack.users++;
    try {
      await Promise.all([pack.made, mkdir(target, { recursive: true })]);
      for (const file of await readdir(pack.folder)) await link(join(pack.folder, file), join(target, file));
    } catch (error) {
      this.packs.delete(name);
      throw error;
    } finally {
      pack.users--;
    }
    for (const [old, { users, folder }] of [...this.packs].slice(0, -MOST_PACKS))
      if (users === 0 && this.packs.delete(old)) await removeTree(folder);
    return pack;
  }

  private begin(source: Mirror, commits: string[]): Pack {
    const folder = join(this.folder, `${++this.count}`);
    const make = async (): Promise<void> => {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      if (commits.length === 0) return;
      // A stored delta is used only against an object of the same pack, so it brings nothing later with it.
      const args = [
        "pack-objects",
        "--quiet",
        "--revs",
        "--delta-base-offset",
        "--window=1",
        join(folder, "pack"),
      ];
      await source.git(args, { input: `${commits.join("\n")}\n`, seconds: SECONDS });
    };
    const answers: Pack["answers"] = new LRUCache({
      maxSize: 500_000,
      sizeCalculation: ({ stdout }) => stdout.length + 1000,
    });
    return { commits, answers, folder, made: make(), users: 0 };
  }
}

function nameOf(commits: string[]): string {
  return hash("sha1", [...new Set(commits)].sort().join());
}

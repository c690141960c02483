import { hash } from "node:crypto";
import { link, mkdir, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type InRepository, repositoryIdOf } from "@dugout/core/board";
import type { CodeRepository, Core } from "@dugout/core/kernel";
import { remoteWith } from "@dugout/core/trials";
import { localMachine } from "../workspaces/local-machine.ts";
import { removeTree } from "../workspaces/task-folder.ts";

const SECONDS = 900;
const MOST_PACKS = 16;

/**
 * Bare repositories that hold the history of some commits and no other object. The project's own mirror has every
 * later commit, and whoever can read its objects can list them.
 */
export class SealedMirrors {
  /** By the commits in them, the least lately used first. */
  private readonly packs = new Map<string, { made: Promise<void>; users: number }>();

  constructor(
    private readonly core: Core,
    private readonly folder: string,
  ) {}

  /** Makes one at `target` with these refs. Returns the repository from which it was taken. */
  async make(task: InRepository, refs: Record<string, string>, target: string): Promise<CodeRepository> {
    const commits = [...new Set(Object.values(refs))].sort();
    const name = hash("sha1", commits.join());
    const { repository } = await remoteWith(this.core, task, this.packs.has(name) ? [] : commits);
    const pack = this.packs.get(name) ?? {
      made: this.pack(task, commits, join(this.folder, name)),
      users: 0,
    };
    this.packs.delete(name);
    this.packs.set(name, pack);
    pack.users++;
    try {
      await pack.made;
      const objects = join(target, "objects", "pack");
      await Promise.all(
        [objects, join(target, "refs")].map((each) => mkdir(each, { recursive: true, mode: 0o700 })),
      );
      const listed = Object.entries(refs).map(([ref, commit]) => `${commit} ${ref}\n`);
      await Promise.all([
        writeFile(join(target, "HEAD"), `ref: refs/heads/${repository.defaultBranch}\n`),
        writeFile(
          join(target, "config"),
          "[core]\nbare = true\n[receive]\nautogc = false\ndenyDeleteCurrent = ignore\n",
        ),
        writeFile(join(target, "packed-refs"), listed.join("")),
        ...(await readdir(join(this.folder, name))).map((file) =>
          link(join(this.folder, name, file), join(objects, file)),
        ),
      ]);
    } catch (error) {
      this.packs.delete(name);
      throw error;
    } finally {
      pack.users--;
    }
    for (const [old, { users }] of [...this.packs].slice(0, -MOST_PACKS)) {
      if (users === 0 && this.packs.delete(old)) await removeTree(join(this.folder, old));
    }
    return repository;
  }

  private async pack(task: InRepository, commits: string[], folder: string): Promise<void> {
    await removeTree(folder);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    if (commits.length === 0) return;
    const mirror = (await localMachine(this.core)).mirror(repositoryIdOf(task));
    // A stored delta is used only against an object of the same pack, so it brings nothing later with it.
    const args = [
      "pack-objects",
      "--quiet",
      "--revs",
      "--delta-base-offset",
      "--window=0",
      join(folder, "pack"),
    ];
    await mirror.git(args, { input: `${commits.join("\n")}\n`, seconds: SECONDS });
  }
}

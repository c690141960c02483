import { randomUUID } from "node:crypto";

import { existsSync } from "node:fs";
import { copyFile, mkdir, rename, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { repositoryIdOf } from "@dugout/core/board";
import { type Core, refuse } from "@dugout/core/kernel";
import {
  type CodeState,
  codeThen,
  placeCode,
  type RunThen,
  remoteWith,
  type Scene,
} from "@dugout/core/trials";
import { provideMachine } from "@dugout/core/workspaces";
import { gitsWords } from "../forges/mirror.ts";
import { type LocalMachine, localMachine } from "../workspaces/local-machine.ts";
import { removeTree, taskFolder } from "../workspaces/task-folder.ts";
import { Packs } from "./packs.ts";
import { SealedMachine } from "./sealed-machine.ts";

const SECONDS = 600;
const MOST_KEPT = 4;

/**
 * Arguments: the branch and its commit. The `.git` folder is new, and holds at most an index that no agent has
 * touched. With that, Git writes only the files that differ from the commit.
 */
const RESET = `set -e
find . -mindepth 2 -name .git -prune -exec rm -rf {} +
git init --quiet --template= --initial-branch="$1"
mkdir -p .git/objects/info
echo ../../../origin.git/objects > .git/objects/info/alternates
git -c checkout.workers=0 read-tree --reset -u "$2"
git clean -ffdxq
git update-ref HEAD "$2"
`;

/** The files that a replay left, and the index of what they were before it began. */
interface Kept {
  repositoryId: string;
  folder: string;
}

/**
 * The disk of this node's replays. Each gets a data directory of its own, which goes with it. Writing a large
 * checkout is most of a replay's cost, so its files are reset for the next one for as long as replays follow.
 */
export class Stages {
  private readonly kept: Kept[] = [];
  private readonly packs: Packs;

  constructor(
    private readonly core: Core,
    private readonly folder: string,
  ) {
    this.packs = new Packs(join(folder, "packs"));
  }

  /** Gives the fork its machine, and the code of the run's start or else of `state`. Releases the fork afterwards. */
  async use<T>(then: RunThen, scene: Scene, state: CodeState | null, work: () => Promise<T>): Promise<T> {
    const { core: forked, task } = then;
    const dataDir = join(this.folder, randomUUID());
    const repositoryId = repositoryIdOf(task);
    let used: string | undefined;
    try {
      forked.settings.dataDir = dataDir;
      const apart = async (): Promise<LocalMachine> =>
        new SealedMachine(forked, await localMachine(this.core), this.packs);
      provideMachine(forked, apart);
      const code = codeThen(scene, state);
      if (code) {
        const machine = (await localMachine(forked)) as SealedMachine;
        const commits = Object.values(code.refs);
        const { repository } = await remoteWith(this.core, task, this.packs.has(commits) ? [] : commits);
        const mirror = await machine.seal(repository, code.refs);
        placeCode(then, repository, code.branch);
        const folder = taskFolder(machine.root, repositoryId, task.id).work;
        if (then.grants.workspace && code.head) {
          await this.checkOut(
            machine,
            { work: folder, mirror },
            repositoryId,
            [code.name, code.head],
            join(dataDir, "index"),
          );
          // Git neither resets nor cleans what lies in a submodule.
          if (!existsSync(join(folder, ".gitmodules"))) used = folder;
        }
      }
      return await work();
    } finally {
      forked.release();
      if (used) await this.keep(repositoryId, used, join(dataDir, "index"));
      await removeTree(dataDir);
    }
  }

  private async checkOut(
    machine: LocalMachine,
    folders: { work: string; mirror: string },
    repositoryId: string,
    args: string[],
    index: string,
  ): Promise<void> {
    const at = this.kept.findLastIndex((each) => each.repositoryId === repositoryId);
    const [earlier] = at < 0 ? [] : this.kept.splice(at, 1);
    const git = join(folders.work, ".git");
    if (earlier) {
      await rename(join(earlier.folder, "work"), folders.work);
      await mkdir(git);
      await rename(join(earlier.folder, "index"), join(git, "index"));
      await removeTree(earlier.folder);
    } else await mkdir(folders.work, { recursive: true, mode: 0o700 });

    const { code, stderr } = await machine.sandboxes.runOnce(
      folders,
      ["sh", "-c", RESET, "sh", ...args],
      SECONDS,
    );
    if (code === 0) return copyWithTime(join(git, "index"), index);
    if (!earlier) refuse("UNAVAILABLE", `Git cannot check the run's code out: ${gitsWords(stderr)}.`);
    // The last agent may have left anything, such as a folder that cannot be entered.
    await removeTree(folders.work);
    return this.checkOut(machine, folders, repositoryId, args, index);
  }

  private async keep(repositoryId: string, work: string, index: string): Promise<void> {
    const folder = join(this.folder, randomUUID());
    try {
      await removeTree(join(work, ".git"));
      await mkdir(folder);
      await rename(work, join(folder, "work"));
      await rename(index, join(folder, "index"));
      this.kept.push({ repositoryId, folder });
    } catch {
      // Such as a folder that its agent has made read-only. The next replay then makes a new one.
      await removeTree(folder);
    }
    for (const oldest of this.kept.splice(0, this.kept.length - MOST_KEPT)) await removeTree(oldest.folder);
  }
}

/** Git compares by content each file that is no older than its index, and must go on doing so. */
async function copyWithTime(from: string, to: string): Promise<void> {
  const { atime, mtime } = await stat(from);
  await copyFile(from, to);
  await utimes(to, atime, mtime);
}

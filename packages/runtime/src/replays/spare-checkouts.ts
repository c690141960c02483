import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { copyFile, mkdir, rename, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type CodeRepository, type Core, refuse } from "@dugout/core/kernel";
import { gitsWords } from "../forges/mirror.ts";
import { UPDATE } from "../workspaces/checkout.ts";
import { localMachine } from "../workspaces/local-machine.ts";
import { removeTree } from "../workspaces/task-folder.ts";
import type { Packs } from "./packs.ts";
import { SealedMirror } from "./sealed-mirror.ts";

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
git update-ref HEAD "$2"
git -c checkout.workers=0 read-tree --reset -u "$2"
git clean -ffdxq
${UPDATE}`;

/** What a checkout is to hold. */
export interface Code {
  repository: CodeRepository;
  refs: Record<string, string>;
  branch: string;
  head: string;
}

export interface Loan {
  /** Once nothing runs in it any more. */
  giveBack(): Promise<void>;
}

/** Its folder holds `work` and, beside it where no agent can reach, a copy of its index. */
interface Spare {
  code: Code;
  folder: string;
  /** False where the last agent left what cannot be reset, such as a folder that cannot be entered. */
  ready: Promise<boolean>;
}

/** Writing a large checkout is most of a replay's cost, so each is reset for the next replay as soon as one has ended. */
export class SpareCheckouts {
  private readonly spares: Spare[] = [];

  constructor(
    private readonly core: Core,
    private readonly folder: string,
    private readonly packs: Packs,
  ) {}

  /** Puts at `place` a checkout that is as good as new. */
  async lend(code: Code, place: string): Promise<Loan> {
    const folder = (await this.takeSpare(code)) ?? (await this.makeNew(code));
    const work = join(folder, "work");
    // Git neither resets nor cleans what lies in a submodule.
    const resettable = !existsSync(join(work, ".gitmodules"));
    await rename(work, place);
    return {
      giveBack: async () => {
        if (!resettable) return removeTree(folder);
        try {
          await rename(place, work);
        } catch {
          // Such as a folder that its agent has made read-only.
          return removeTree(folder);
        }
        this.spares.push({ code, folder, ready: this.renew(folder, code) });
        for (const oldest of this.spares.splice(0, this.spares.length - MOST_KEPT)) {
          await oldest.ready;
          await removeTree(oldest.folder);
        }
      },
    };
  }

  async settled(): Promise<void> {
    await Promise.all(this.spares.map(({ ready }) => ready));
  }

  private async takeSpare(code: Code): Promise<string | undefined> {
    const spare =
      this.spares.find((each) => isDeepStrictEqual(each.code, code)) ??
      this.spares.find((each) => each.code.repository.id === code.repository.id);
    if (!spare) return undefined;
    this.spares.splice(this.spares.indexOf(spare), 1);
    const { folder } = spare;
    if ((await spare.ready) && (isDeepStrictEqual(spare.code, code) || (await this.renew(folder, code))))
      return folder;
    await removeTree(folder);
    return undefined;
  }

  private async makeNew(code: Code): Promise<string> {
    const folder = join(this.folder, randomUUID());
    await mkdir(join(folder, "work"), { recursive: true, mode: 0o700 });
    await this.reset(folder, code);
    return folder;
  }

  private async renew(folder: string, code: Code): Promise<boolean> {
    const git = join(folder, "work", ".git");
    try {
      await removeTree(git);
      await mkdir(git);
      await rename(join(folder, "index"), join(git, "index"));
      await this.reset(folder, code);
      return true;
    } catch {
      return false;
    }
  }

  /** From a repository of its own, since that of a replay gets the commits which its agent makes. */
  private async reset(folder: string, { repository, refs, branch, head }: Code): Promise<void> {
    const machine = await localMachine(this.core);
    const mirror = new SealedMirror(join(folder, "origin.git"), machine.mirror(repository.id), this.packs);
    await mirror.fill(refs, repository.defaultBranch);
    const work = join(folder, "work");
    const { code, stderr } = await machine.sandboxes.runOnce(
      { work, mirror: mirror.folder },
      ["sh", "-c", RESET, "sh", branch, head],
      SECONDS,
    );
    if (code !== 0) refuse("UNAVAILABLE", `Git cannot check the run's code out: ${gitsWords(stderr)}.`);
    await Promise.all([
      copyWithTime(join(work, ".git", "index"), join(folder, "index")),
      removeTree(mirror.folder),
    ]);
  }
}

/** Git compares by content each file that is no older than its index, and must go on doing so. */
async function copyWithTime(from: string, to: string): Promise<void> {
  const { atime, mtime } = await stat(from);
  await copyFile(from, to);
  await utimes(to, atime, mtime);
}

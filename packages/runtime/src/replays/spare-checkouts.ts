import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { cp, mkdir, rename } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type CodeRepository, type Core, refuse } from "@dugout/core/kernel";
import { gitsWords } from "../forges/mirror.ts";
import { PRELUDE, UPDATE } from "../workspaces/checkout.ts";
import { localMachine } from "../workspaces/local-machine.ts";
import { removeTree } from "../workspaces/task-folder.ts";
import type { Packs } from "./packs.ts";
import { SealedMirror } from "./sealed-mirror.ts";

const SECONDS = 600;
const MOST_KEPT = 4;

/** What an agent has left in these would change how Git writes the other files. Tracked attributes come back with those. */
const REMOVE_SETTINGS = "find . '(' -name .git -o -name .gitattributes ')' -prune -exec rm -rf {} +";

/** Arguments: the branch and its commit. With an index that no agent has touched, Git writes only the files that differ. */
const CHECK_OUT = `set -e
${REMOVE_SETTINGS}
git init --quiet --template= --initial-branch="$1"
mkdir -p .git/objects/info
echo ../../../origin.git/objects > .git/objects/info/alternates
[ ! -f ../origin.git/untouched/index ] || cp -p ../origin.git/untouched/index .git
git update-ref HEAD "$2"
git -c checkout.workers=0 read-tree --reset -u "$2"
git clean -ffdxq
${UPDATE}`;

const CHECK_OUT_AGAIN = `${PRELUDE}
${REMOVE_SETTINGS}
cp -Rp ../origin.git/untouched .git
git checkout-index --all --force --index
git clean -ffdxq`;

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

/** Its folder holds `work` and, where no agent can reach, `origin.git` with a copy of the `.git` folder as it was lent. */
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
        this.spares.push({ code, folder, ready: succeeds(this.reset(folder, code, CHECK_OUT_AGAIN)) });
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
    const fits = isDeepStrictEqual(spare.code, code);
    if ((await spare.ready) && (fits || (await succeeds(this.checkOut(folder, code))))) return folder;
    await removeTree(folder);
    return undefined;
  }

  private async makeNew(code: Code): Promise<string> {
    const folder = join(this.folder, randomUUID());
    await mkdir(join(folder, "work"), { recursive: true, mode: 0o700 });
    await this.checkOut(folder, code);
    return folder;
  }

  /** From a repository of its own, since that of a replay gets the commits which its agent makes. */
  private async checkOut(folder: string, code: Code): Promise<void> {
    const { repository, refs } = code;
    const origin = join(folder, "origin.git");
    for (const part of ["objects", "refs"]) await removeTree(join(origin, part));
    const source = (await localMachine(this.core)).mirror(repository.id);
    await new SealedMirror(origin, source, this.packs).fill(refs, repository.defaultBranch);
    await this.reset(folder, code, CHECK_OUT);
  }

  private async reset(folder: string, { branch, head }: Code, script: string): Promise<void> {
    const [work, mirror] = [join(folder, "work"), join(folder, "origin.git")];
    const { sandboxes } = await localMachine(this.core);
    const command = ["sh", "-c", script, "sh", branch, head];
    const { code, stderr } = await sandboxes.runOnce({ work, mirror }, command, SECONDS);
    if (code !== 0) refuse("UNAVAILABLE", `Git cannot check the run's code out: ${gitsWords(stderr)}.`);
    const changed = script === CHECK_OUT ? "" : "index";
    const copy = join(mirror, "untouched", changed);
    await removeTree(copy);
    // Git compares by content each file that is no older than its index, and must go on doing so.
    await cp(join(work, ".git", changed), copy, { recursive: true, preserveTimestamps: true });
  }
}

function succeeds(work: Promise<void>): Promise<boolean> {
  return work.then(
    () => true,
    () => false,
  );
}

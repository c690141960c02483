import { existsSync } from "node:fs";
import { lstat, mkdir, readdir, rename } from "node:fs/promises";
import { join } from "node:path";
import { refuse, storable } from "@dugout/core/kernel";
import { shortened } from "@dugout/core/runs";
import { gitsWords, type Mirror } from "../forges/mirror.ts";
import type { Folders } from "../sandbox/confinement.ts";
import type { Sandboxes } from "../sandbox/sandboxes.ts";
import { captureLargeFiles } from "./capture-large-files.ts";
import { removeTree, type TaskFolder } from "./task-folder.ts";

const SECONDS = 600;
/** A commit's id and a newline. */
const REF_BYTES = 41n;

export const PRELUDE = `set -e
export GIT_LFS_SKIP_SMUDGE=1
git() { command git -c core.hooksPath=/dev/null -c core.fsmonitor=false -c gc.auto=0 -c maintenance.auto=false "$@"; }
`;

/** Arguments: the branch, the commit that it should be at, and commits that are safe elsewhere. */
export const UPDATE: string = `${PRELUDE}
branch=$1 target=$2; shift 2
# Nothing else runs here now, so a lock is one that a killed Git has left.
[ ! -d .git ] || find .git -path '.git/objects/??' -prune -o -type f -name '*.lock' -exec rm -f {} +
if ! git config remote.origin.receivepack >/dev/null 2>&1; then
  git init --quiet --template=
  mkdir -p .git/objects/info .git/hooks .git/info
  echo ../../../origin.git/objects > .git/objects/info/alternates
  git config remote.origin.url ../origin.git
  git config remote.origin.fetch '+refs/heads/*:refs/remotes/origin/*'
  git config remote.origin.receivepack 'echo There is no need to push: Dugout pushes your commits. >&2; false'
fi
if command -v git-lfs >/dev/null && ! grep -q '^.filter "lfs"' .git/config; then
  printf '%s\\n' '[filter "lfs"]' 'clean = git-lfs clean -- %f' 'smudge = git-lfs smudge -- %f' 'process = git-lfs filter-process' 'required = true' '[lfs]' 'skipdownloaderrors = true' >> .git/config
fi
git fetch --quiet --prune --force --tags --no-recurse-submodules ../origin.git '+refs/heads/*:refs/remotes/origin/*'
if ! own=$(git rev-parse --quiet --verify "refs/heads/$branch"); then
  git -c checkout.workers=0 checkout --quiet -b "$branch" "$target"
elif [ "$own" != "$target" ] && [ "$(git rev-list --count --ignore-missing "$own" --not "$target" "$@")" = 0 ]; then
  if [ "$(git symbolic-ref --quiet HEAD)" = "refs/heads/$branch" ]
  then git reset --quiet --keep "$target" || true
  else git branch --quiet --force "$branch" "$target" || true
  fi
fi
git rev-parse "refs/heads/$branch"
`;

/** Prints the path of each submodule that has commits of its own. */
const SUBMODULES_AHEAD = `[ ! -f .gitmodules ] || git submodule --quiet foreach --recursive '
  [ -z "$(git rev-list -1 HEAD --branches --not --remotes --tags $(git config dugout.pinned))" ] || printf "%s\\n" "$displaypath"' 2>/dev/null`;

/** Arguments: commits that are safe elsewhere. Ignored files count as made by a program. */
const UNSAVED = `${PRELUDE}
changes=$(git status --porcelain --untracked-files=normal --ignore-submodules=none)
commits=$(git rev-list --count --ignore-missing --all HEAD --not --remotes=origin "$@")
[ -z "$changes" ] || echo "changes that are not committed"
[ "$commits" = 0 ] || echo "commits that are not pushed"
[ -z "$(${SUBMODULES_AHEAD})" ] || echo "commits in a submodule"
[ "$(git worktree list | wc -l)" -le 1 ] || echo "other work trees"
`;

/** Arguments: the task's branch, and commits that are safe elsewhere. Prints a kind of work, and a name, to a line. */
const STRAY = `${PRELUDE}
own=refs/heads/$1; shift
changes=$(git --no-optional-locks status --porcelain --untracked-files=normal)
[ -z "$changes" ] || printf '%s\\n' "$changes" | head -n 6 | sed 's/^.../file /'
for ref in $(git for-each-ref --count=200 --format='%(refname)' refs/heads refs/stash) $(git symbolic-ref --quiet HEAD >/dev/null || echo HEAD); do
  [ "$ref" = "$own" ] || [ -z "$(git rev-list -1 --ignore-missing "$ref" --not "$own" --remotes=origin "$@")" ] || printf 'ref %s\\n' "$ref"
done
(${SUBMODULES_AHEAD}) | sed 's/^/submodule /'
`;

const REF_WORDS: Record<string, string> = { HEAD: "commits on a detached HEAD", "refs/stash": "a stash" };

/** A task's checkout. Its hooks and configuration are the agents', so Git only ever touches it inside a sandbox. */
export class Checkout {
  /** The head that was last found, and the stamp that its ref then had. */
  private known: { head: string; stamp: string | null } | undefined;
  /** What `headByCapturing` has begun, for the next `capture`. */
  private early: { stamp: string; captured: Promise<string> } | undefined;

  constructor(
    private readonly sandboxes: Sandboxes,
    private readonly mirror: Mirror,
    private readonly folder: TaskFolder,
    private readonly taskId: string,
  ) {}

  /** The remote commit that this checkout last agreed with. */
  async seen(): Promise<string | null> {
    return (await this.mirror.refs()).get(this.ref("seen")) ?? null;
  }

  markSeen(commit: string): Promise<void> {
    return this.mirror.setRef(this.ref("seen"), commit);
  }

  /** Makes the checkout, or moves its branch to `target` where that loses nothing. Returns the branch's head. */
  async update(branch: string, target: string, safe: (string | null)[]): Promise<string> {
    const { work } = this.folder;
    const args = [branch, target, ...[...safe, await this.seen()].filter((commit) => commit !== null)];
    if (existsSync(work) && (await readdir(work)).length > 0)
      return this.note(branch, await this.script(UPDATE, args));
    // Made aside, so that one which was interrupted is never taken for an agent's edits.
    const aside = `${work}.new`;
    await removeTree(aside);
    await mkdir(aside);
    const head = await this.script(UPDATE, args, aside);
    await rename(aside, work);
    return this.note(branch, head);
  }

  /** Null where the branch is gone. */
  async head(branch: string): Promise<string | null> {
    const stamp = await this.stampOf(branch);
    if (stamp && stamp === this.known?.stamp) return this.known.head;
    const command = ["git", "rev-parse", "--quiet", "--verify", `refs/heads/${branch}`];
    const { stdout } = await this.sandboxes.runOnce(this.folders(), command, 30);
    const head = /^[0-9a-f]{40,64}$/.exec(stdout.toString().trim())?.[0] ?? null;
    this.known = head ? { head, stamp } : undefined;
    return head;
  }

  /** Like `head`, for a caller who will capture a new one. Capturing tells the head too, which spares a sandbox. */
  async headByCapturing(branch: string): Promise<string | null> {
    const stamp = await this.stampOf(branch);
    if (stamp && stamp !== this.known?.stamp) {
      this.early = { stamp, captured: this.copyToMirror(branch) };
      const head = await this.early.captured.catch(() => null);
      if (head) this.known = { head, stamp };
    }
    return this.head(branch);
  }

  /** Only while nothing runs in the checkout. */
  protected async note(branch: string, head: string): Promise<string> {
    this.known = { head, stamp: await this.stampOf(branch) };
    return head;
  }

  /** Git moves a branch by replacing its file, so this changes when it does. Nothing is read, and a look needs no sandbox. */
  private async stampOf(branch: string): Promise<string | null> {
    const path = join(this.folder.work, ".git/refs/heads", branch);
    const file = await lstat(path, { bigint: true }).catch(() => null);
    return file?.isFile() && file.size === REF_BYTES ? `${file.ino} ${file.ctimeNs}` : null;
  }

  /** Brings the branch into the mirror, and returns its head. */
  async capture(branch: string): Promise<string> {
    const { early } = this;
    this.early = undefined;
    return early && early.stamp === (await this.stampOf(branch)) ? early.captured : this.copyToMirror(branch);
  }

  /** As from any stranger: over Git's protocol, with every object checked. */
  private async copyToMirror(branch: string): Promise<string> {
    const server = await this.sandboxes.commandLine(this.folders(), ["sh", "-c", "exec git upload-pack ."]);
    const uploadPack = server.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
    const options = [
      "--quiet",
      "--no-tags",
      "--no-write-fetch-head",
      "--no-recurse-submodules",
      "--no-auto-gc",
    ];
    const { code, stderr } = await this.mirror.attempt(
      [
        "fetch",
        ...options,
        `--upload-pack=${uploadPack}`,
        "file:///checkout",
        `+refs/heads/${branch}:${this.ref("head")}`,
      ],
      { settings: [["fetch.fsckObjects", "true"]], seconds: SECONDS },
    );
    this.mirror.refsMoved();
    const head = code === 0 && (await this.mirror.refs()).get(this.ref("head"));
    if (!head)
      refuse(
        "UNAVAILABLE",
        `The commits on ${branch} cannot be read: ${gitsWords(stderr)}. Mend the checkout's .git folder.`,
      );
    if (this.mirror.programs.lfs && existsSync(join(this.folder.work, ".git/lfs/objects")))
      await captureLargeFiles(this.sandboxes, this.folders(), this.mirror, head);
    return head;
  }

  /** In words, what would be lost with this checkout. Empty where nothing would. */
  async unsaved(safe: (string | null | undefined)[]): Promise<string> {
    const branches = [...(await this.mirror.refs())]
      .filter(([name]) => name.startsWith("refs/heads/"))
      .slice(0, 1000);
    const commits = [...safe, await this.seen(), ...branches.map(([, commit]) => commit)].filter(
      Boolean,
    ) as string[];
    return (await this.script(UNSAVED, commits)).split("\n").join(" and ").slice(0, 200);
  }

  /** In words, the work here that is not on the task's branch, and where it is. Null where there is none. */
  async strayWork(branch: string, safe: (string | null)[]): Promise<string | null> {
    const lines = (await this.script(STRAY, [branch, ...safe.filter((commit) => commit !== null)])).split(
      "\n",
    );
    const named = (kind: string): string[] =>
      lines
        .filter((line) => line.startsWith(kind))
        .map((line) => shortened(storable(line.slice(kind.length)), 100));
    const [files, refs] = [named("file "), named("ref ").slice(0, 5)];
    const listed = files.slice(0, 5).join(", ") + (files.length > 5 ? " and more" : "");
    const places = refs.map(
      (ref) => REF_WORDS[ref] ?? `commits on the branch ${ref.replace("refs/heads/", "")}`,
    );
    for (const path of named("submodule ").slice(0, 5))
      places.push(`commits in the submodule ${path}, which Dugout cannot push`);
    return (
      [...(listed ? [`changes that are not committed (${listed})`] : []), ...places].join(" and ") || null
    );
  }

  /** Once the checkout is gone. The objects stay. */
  async forget(): Promise<void> {
    for (const kind of ["seen", "head"] as const) await this.mirror.setRef(this.ref(kind), null);
  }

  /** Runs shell text in the checkout, in a sandbox without a network. */
  async script(script: string, args: string[], work?: string): Promise<string> {
    const { code, stdout, stderr } = await this.sandboxes.runOnce(
      this.folders(work),
      ["sh", "-c", script, "sh", ...args],
      SECONDS,
    );
    if (code !== 0) refuse("UNAVAILABLE", `Git fails in the task's checkout: ${gitsWords(stderr)}.`);
    return stdout.toString().trim();
  }

  private folders(work = this.folder.work): Folders {
    return { work, mirror: this.mirror.folder };
  }

  private ref(kind: "seen" | "head"): string {
    return `refs/dugout/${kind}/${this.taskId}`;
  }
}

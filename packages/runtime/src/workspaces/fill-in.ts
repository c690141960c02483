import { utimes } from "node:fs/promises";
import { join } from "node:path";
import { type Core, Refusal } from "@dugout/core/kernel";
import type { Remote } from "@dugout/core/workspaces";
import type { GitRemote } from "../forges/git-remote.ts";
import { usesLfs } from "../forges/large-files.ts";
import { fetchSubmodules } from "../forges/submodules.ts";
import { type Checkout, PRELUDE } from "./checkout.ts";

const NO_LFS =
  "The repository uses Git LFS, which the server lacks, so those files are only pointers and must not be changed. An admin can install git-lfs there and restart Dugout.";

const LARGE_FILES = `${PRELUDE}
git config lfs.url "$(cd ../origin.git && pwd)"
git lfs pull --include= --exclude=
`;

/**
 * Arguments, in fours: a parent's path, and a submodule's name, path and mirror. One is moved only from the commit at which
 * Dugout left it, so an agent's own choice stays.
 */
const SUBMODULES = `${PRELUDE}
top=$PWD mirrors=$(cd ../origin.git/submodules && pwd)
while [ $# -gt 0 ]; do
  cd "$top/$1"; name=$2 path=./$3 url=$mirrors/$4; shift 4
  git config "submodule.$name.url" "$url"
  git config "submodule.$name.active" true
  if [ -e "$path/.git" ]; then
    git -C "$path" config remote.origin.url "$url"
    git -C "$path" -c protocol.file.allow=always fetch --quiet --no-recurse-submodules origin
    pinned=$(git -C "$path" config dugout.pinned) && [ "$pinned" != "$(git -C "$path" rev-parse HEAD)" ] && continue
    [ -z "$pinned" ] || [ -z "$(git -C "$path" status --porcelain --untracked-files=no --ignore-submodules)" ] || continue
  fi
  git -c protocol.file.allow=always --literal-pathspecs submodule --quiet update --checkout -- "$path"
  git -C "$path" config protocol.file.allow always
  git -C "$path" config dugout.pinned "$(git -C "$path" rev-parse HEAD)"
done
`;

export interface Filling {
  /** What an agent should know of the checkout. */
  notes: string[];
  /** What is missing from it, with the fix. */
  faults: string[];
}

/** Gives a checkout at `commit` its submodules and LFS files. The server fetches them, since the sandbox has no credential. */
export async function fillIn(core: Core, from: Remote, checkout: Checkout, commit: string): Promise<Filling> {
  const remote = from as GitRemote;
  const { mirror } = remote;
  const [lfs, { submodules, faults }] = await Promise.all([
    usesLfs(mirror, commit),
    fetchSubmodules(remote, commit, core.settings.dataDir),
  ]);
  const notes: string[] = [];
  const attempt = async (fault: string, step: () => Promise<unknown>): Promise<void> => {
    try {
      await step();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      faults.push(`${fault} ${error.message}`);
    }
  };

  if (submodules.length > 0) {
    notes.push("Commits in its submodules cannot be pushed.");
    const now = core.clock.now();
    for (const each of submodules) await utimes(join(mirror.folder, "submodules", each.mirror), now, now);
    const args = submodules.flatMap(({ parent, name, path, mirror }) => [parent, name, path, mirror]);
    await attempt("Some submodules are not checked out.", () => checkout.script(SUBMODULES, args));
  }
  if (lfs && !mirror.programs.lfs) faults.push(NO_LFS);
  else if (lfs) {
    const before = faults.length;
    const commits = new Set([commit, (await remote.tip(remote.repository.defaultBranch)) ?? commit]);
    const pointers = "Some Git LFS files may be only pointers.";
    await attempt(pointers, () => remote.fetchLargeFiles([...commits]));
    await attempt(pointers, () => checkout.script(LARGE_FILES, []));
    // Where the fetch failed, the checkout's complaint adds nothing.
    faults.splice(before + 1);
    if (faults.length === before) notes.push("Git LFS files are there, and are pushed with your commits.");
  }
  return { notes, faults };
}

import { utimes } from "node:fs/promises";
import { join } from "node:path";
import { type Core, Refusal } from "@dugout/core/kernel";
import type { Remote } from "@dugout/core/workspaces";
import type { GitRemote } from "../forges/git-remote.ts";
import { usesLfs } from "../forges/large-files.ts";
import { fetchSubmodules, type Submodule } from "../forges/submodules.ts";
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

/** What the mirror has of a commit's submodules and LFS files. */
export interface Parts {
  submodules: Submodule[];
  /** The commits whose LFS files were asked for. */
  largeFilesOf: string[];
  largeFilesWhole: boolean;
  faults: string[];
}

const POINTERS = "Some Git LFS files may be only pointers.";

/** The server fetches them, since neither a sandbox nor a runner has the credential. */
export async function fetchParts(core: Core, from: Remote, commit: string): Promise<Parts> {
  const remote = from as GitRemote;
  const { mirror } = remote;
  const [lfs, { submodules, faults }] = await Promise.all([
    usesLfs(mirror, commit),
    fetchSubmodules(remote, commit, core.settings.dataDir),
  ]);
  const now = core.clock.now();
  for (const each of submodules) await utimes(join(mirror.folder, "submodules", each.mirror), now, now);
  if (lfs && !mirror.programs.lfs) faults.push(NO_LFS);
  if (!lfs || !mirror.programs.lfs) return { submodules, largeFilesOf: [], largeFilesWhole: false, faults };
  const commits = [...new Set([commit, (await remote.tip(remote.repository.defaultBranch)) ?? commit])];
  const fault = await faultOf(POINTERS, remote.fetchLargeFiles(commits));
  return {
    submodules,
    largeFilesOf: commits,
    largeFilesWhole: fault.length === 0,
    faults: [...faults, ...fault],
  };
}

/** Gives a checkout its submodules and LFS files, from the mirror beside it. */
export async function fillIn(checkout: Checkout, parts: Parts): Promise<Filling> {
  const [notes, faults]: [string[], string[]] = [[], [...parts.faults]];
  if (parts.submodules.length > 0) {
    notes.push("Commits in its submodules cannot be pushed.");
    const args = parts.submodules.flatMap(({ parent, name, path, mirror }) => [parent, name, path, mirror]);
    faults.push(
      ...(await faultOf("Some submodules are not checked out.", checkout.script(SUBMODULES, args))),
    );
  }
  if (parts.largeFilesOf.length === 0) return { notes, faults };
  const fault = await faultOf(POINTERS, checkout.script(LARGE_FILES, []));
  // Where the fetch failed, the checkout's complaint adds nothing.
  if (parts.largeFilesWhole) faults.push(...fault);
  if (parts.largeFilesWhole && fault.length === 0)
    notes.push("Git LFS files are there, and are pushed with your commits.");
  return { notes, faults };
}

async function faultOf(fault: string, step: Promise<unknown>): Promise<string[]> {
  try {
    await step;
    return [];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return [`${fault} ${error.message}`];
  }
}

import { existsSync } from "node:fs";
import { lstat, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { type Core, isDue, secondsAfter } from "@dugout/core/kernel";
import type { Mirror } from "../forges/mirror.ts";
import { Checkout, PRELUDE } from "./checkout.ts";
import type { LocalMachine } from "./local-machine.ts";
import { isInUse, removeTree, STATE_SUFFIX, takeFolder, taskFolder } from "./task-folder.ts";

const DAY = 86_400;
const PRUNE_EVERY_SECONDS = 7 * DAY;
/** A thread names the last commit of a branch that was given up, and somebody may yet want it. */
const GRACE_SECONDS = 14 * DAY;
const GC_SECONDS = 3600;

/**
 * Copies into a checkout whatever it needs that the mirror's branches do not lead to, such as the base of a stash that
 * was force-pushed away. The mirror can then lose those objects.
 */
const STAND_ALONE = `${PRELUDE}
git --git-dir=../origin.git for-each-ref --format='^%(objectname)' refs/heads > .git/kept-elsewhere
git pack-objects --quiet --revs --all --reflog --indexed-objects --non-empty .git/objects/pack/pack < .git/kept-elsewhere
rm .git/kept-elsewhere
`;

/**
 * Once a week, at a moment when no run uses it, drops what nothing needs any more from a repository's mirror.
 * The mirror of a repository that is no longer connected goes whole, after its last checkout.
 */
export async function pruneMirror(core: Core, machine: LocalMachine, repositoryId: string): Promise<void> {
  const mirror = machine.mirror(repositoryId);
  if (!existsSync(mirror.folder)) return;
  const [now, mark] = [core.clock.now(), join(mirror.folder, "next-pruning")];
  const next = await readFile(mark, "utf8").catch(() => null);
  if (next && !isDue(new Date(next), now, PRUNE_EVERY_SECONDS)) return;
  const names = await readdir(join(machine.root, repositoryId));
  const ids = names.filter((name) => name.endsWith(STATE_SUFFIX)).map((name) => basename(name, STATE_SUFFIX));
  const folderOf = (id: string): ReturnType<typeof taskFolder> => taskFolder(machine.root, repositoryId, id);
  if (next && ids.some((id) => isInUse(core, folderOf(id)))) return;
  // In the same turn as that look. A run that began in between would keep the whole sweep waiting.
  const releases = next ? await Promise.all(ids.map((id) => takeFolder(core, folderOf(id)))) : [];
  try {
    // First, so that a pruning which fails is not tried again at every sweep.
    await writeFile(mark, secondsAfter(now, PRUNE_EVERY_SECONDS).toISOString());
    if (!next) return;
    // No branch moves meanwhile, and no new checkout begins, since each starts with a fetch.
    await mirror.turn.runExclusive(async () => {
      const connected = (await core.db.byIds("CodeRepository", [repositoryId])).has(repositoryId);
      if (!connected && names.length === 1) return removeTree(join(machine.root, repositoryId));
      for (const id of ids.filter((each) => existsSync(join(folderOf(each).work, ".git"))))
        await new Checkout(machine.sandboxes, mirror, folderOf(id), id).script(STAND_ALONE, []);
      await dropOwnRefs(core, mirror, ids);
      const before = secondsAfter(now, -GRACE_SECONDS);
      await mirror.git(["gc", "--quiet", `--prune=${before.toISOString()}`], { seconds: GC_SECONDS });
      await dropFetchedFiles(mirror, before);
    });
  } finally {
    mirror.refsMoved();
    for (const release of releases) release();
  }
}

/** Those of versions that are forgotten, as when their task is deleted, and of checkouts that are gone. */
async function dropOwnRefs(core: Core, mirror: Mirror, checkouts: string[]): Promise<void> {
  const refs = (await mirror.git(["for-each-ref", "--format=%(refname)", "refs/kept", "refs/dugout"])).split(
    "\n",
  );
  const idOf = (ref: string): string => basename(ref);
  const versions = await core.db.byIds("BranchVersion", refs.map(idOf));
  const unused = refs.filter((ref) => ref && !versions.has(idOf(ref)) && !checkouts.includes(idOf(ref)));
  await mirror.git(["update-ref", "--stdin"], { input: unused.map((ref) => `delete ${ref}\n`).join("") });
}

/** Checkouts have copies of their LFS objects and submodules, and whichever is needed again is fetched again. */
async function dropFetchedFiles(mirror: Mirror, before: Date): Promise<void> {
  const within = async (folder: string, recursive: boolean): Promise<string[]> =>
    (await readdir(join(mirror.folder, folder), { recursive }).catch(() => [])).map((name) =>
      join(mirror.folder, folder, name),
    );
  const objects = (await within("lfs", true)).filter((path) =>
    /^([0-9a-f]{64}|captured-.*)$/.test(basename(path)),
  );
  const needed = objects.length > 0 && mirror.programs.lfs ? await largeFilesOfBranches(mirror) : "";
  for (const path of [...objects, ...(await within("submodules", false))])
    if (!needed.includes(basename(path)) && (await lstat(path)).mtime < before)
      await rm(path, { recursive: true, force: true });
}

async function largeFilesOfBranches(mirror: Mirror): Promise<string> {
  const newest = [
    "for-each-ref",
    "--sort=-committerdate",
    "--count=20",
    "--format=%(objectname)",
    "refs/heads",
  ];
  const listings: string[] = [];
  for (const commit of new Set((await mirror.git(newest)).split("\n")))
    listings.push(await mirror.git(["lfs", "ls-files", "--long", commit]));
  return listings.join("\n");
}

import { lstat, readdir, rm } from "node:fs/promises";
import { join } from "node:path";

/** Where Git and Git LFS put locks and unfinished files. Unfinished loose objects are small, and go when the mirror is pruned. */
const PLACES: { folder: string; deep: boolean; names: RegExp }[] = [
  { folder: "", deep: false, names: /\.lock$|^(gc\.pid|gc\.log|packed-refs\.new)$/ },
  { folder: "refs", deep: true, names: /\.lock$/ },
  { folder: "objects", deep: false, names: /\.lock$/ },
  { folder: "objects/info", deep: true, names: /\.lock$/ },
  { folder: "objects/pack", deep: false, names: /^\.?tmp[-_]|\.(keep|lock)$/ },
  { folder: "lfs/tmp", deep: false, names: /./ },
  { folder: "lfs/incomplete", deep: false, names: /./ },
];

/** Removes what a killed Git has left in a bare repository. Whatever was written since `before` may be a living one's. */
export async function clearLeftovers(repository: string, before: number): Promise<void> {
  for (const { folder, deep, names } of PLACES) {
    const found = await readdir(join(repository, folder), { recursive: deep }).catch(() => []);
    for (const name of found.filter((each) => names.test(each))) {
      const path = join(repository, folder, name);
      const written = (await lstat(path).catch(() => null))?.mtimeMs;
      if (written !== undefined && written < before) await rm(path, { recursive: true, force: true });
    }
  }
}

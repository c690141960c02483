import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { join, sep } from "node:path";
import { SetupError } from "../../setup-error.ts";

const MAX_LISTED = 50_000;
const MAX_FILE_BYTES = 2 ** 20;
const MAX_BYTES = 32 * 2 ** 20;
const UNENTERED = [".git", "node_modules", ".venv"];

export interface Listing {
  /** Where each file is on the disk, by its path within the folder. */
  files: Map<string, string>;
  skipped: { path: string; reason: string }[];
}

/** A link is followed only as far as it stays within the folder. */
export async function listFolder(folder: string): Promise<Listing> {
  const root = await realpath(folder);
  const { files, skipped }: Listing = { files: new Map(), skipped: [] };
  let seen = 0;
  const walk = async (real: string, start: string, above: string[]): Promise<void> => {
    for (const entry of await readdir(real, { withFileTypes: true })) {
      if (UNENTERED.includes(entry.name)) continue;
      if (++seen > MAX_LISTED)
        throw new SetupError(
          `${folder} holds more than ${MAX_LISTED.toLocaleString("en")} files. Name the folder in it that has the skills.`,
        );
      const [path, here] = [start + entry.name, join(real, entry.name)];
      const target = entry.isSymbolicLink() ? await realpath(here).catch(() => "") : here;
      if (
        !target.startsWith(root + sep) ||
        above.includes(target) ||
        target.split(sep).slice(root.split(sep).length).includes(".git")
      ) {
        skipped.push({ path, reason: "It is a link that leads to no file of the source." });
        continue;
      }
      const kind = entry.isSymbolicLink() ? await stat(target) : entry;
      if (kind.isDirectory()) await walk(target, `${path}/`, [...above, target]);
      else if (kind.isFile()) files.set(path, target);
    }
  };
  await walk(root, "", []);
  return { files, skipped };
}

/** As `importMemory` takes them. One that is too large has no content. */
export async function readFiles({ files }: Listing, paths: string[]): Promise<object[]> {
  const read: object[] = [];
  let total = 0;
  for (const path of paths) {
    const file = files.get(path);
    if (!file) continue;
    const { size, mode } = await stat(file);
    const base64 = size > MAX_FILE_BYTES ? null : await readFile(file, "base64");
    total += base64 === null ? 0 : size;
    if (total > MAX_BYTES)
      throw new SetupError(
        `An import takes at most ${MAX_BYTES / 2 ** 20} MB of files. Import one of its folders at a time.`,
      );
    read.push({ path, base64, executable: (mode & 0o100) !== 0 });
  }
  return read;
}

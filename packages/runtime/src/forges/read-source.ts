import { posix } from "node:path";
import { refuse } from "@dugout/core/kernel";
import { MAX_FILE_BYTES } from "@dugout/core/memory";
import type { SourceFiles, SourceRequest } from "@dugout/core/workspaces";
import { fileVersion } from "@dugout/memory";
import { type Mirror, outputOf } from "./mirror.ts";

const LINK = "120000";
const SUBMODULE = "160000";
const MAX_LINKS = 2000;
const MAX_ENTRIES = 300_000;

interface Entry {
  path: string;
  mode: string;
  oid: string;
  size: number;
}

/** The files that the request picks, from Git's objects alone. A link stands for what it leads to within the commit. */
export async function readSource(
  mirror: Mirror,
  commit: string,
  { pick, limits }: SourceRequest,
): Promise<SourceFiles> {
  const listed = (await mirror.git(["ls-tree", "-r", "-l", "-z", commit]))
    .split("\0")
    .flatMap((line): Entry[] => {
      const [, mode = "", oid = "", size, path] = /^(\d+) \w+ (\w+) +(\S+)\t(.*)$/s.exec(line) ?? [];
      return path ? [{ path, mode, oid, size: Number(size) || 0 }] : [];
    });
  const plain = listed
    .filter(({ mode }) => mode !== LINK && mode !== SUBMODULE)
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  const skipped = listed
    .filter(({ mode }) => mode === SUBMODULE)
    .map(({ path }) => ({ path, reason: "It is a submodule. Import its repository." }));

  const links = listed.filter(({ mode }) => mode === LINK);
  const targets = await readBlobs(mirror, links.filter(({ size }) => size < 1000).slice(0, MAX_LINKS));
  const entries = new Map(plain.map((entry) => [entry.path, entry]));
  for (const { path, oid } of links) {
    const written = targets.get(oid)?.toString() ?? "/";
    const target = posix.join(posix.dirname(path), written).replace(/\/$/, "");
    const behind = written.startsWith("/") || entries.size > MAX_ENTRIES ? [] : entriesAt(plain, target);
    if (behind.length === 0)
      skipped.push({ path, reason: "It is a link that leads to no file of the source." });
    for (const entry of behind) entries.set(path + entry.path.slice(target.length), entry);
  }

  const picked = pick([...entries.keys()]).map((path) => ({ ...(entries.get(path) as Entry), path }));
  const wanted = picked.filter(({ size }) => size <= MAX_FILE_BYTES);
  for (const { path, size } of picked)
    if (size > MAX_FILE_BYTES) skipped.push({ path, reason: "It is larger than 1 MB." });
  if (wanted.length > limits.files || wanted.reduce((sum, { size }) => sum + size, 0) > limits.bytes)
    refuse(
      "TOO_LARGE",
      `An import takes at most ${limits.files.toLocaleString("en")} files and ${limits.bytes / 2 ** 20} MB. Give the address of one of the repository's folders.`,
    );
  const blobs = await readBlobs(mirror, wanted);
  const files = wanted.map(
    ({ path, oid, mode }) => [path, fileVersion(blobs.get(oid) as Buffer, mode === "100755")] as const,
  );
  return { files: new Map(files), skipped };
}

/** The file at a path, or those below it. `sorted` is by path. */
function entriesAt(sorted: Entry[], path: string): Entry[] {
  const from = (start: string): number => {
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((sorted[middle] as Entry).path < start) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  const file = sorted[from(path)];
  return file?.path === path ? [file] : sorted.slice(from(`${path}/`), from(`${path}0`));
}

async function readBlobs(mirror: Mirror, entries: Entry[]): Promise<Map<string, Buffer>> {
  const sizes = new Map(entries.map(({ oid, size }) => [oid, size]));
  if (sizes.size === 0) return new Map();
  const result = await mirror.attempt(["cat-file", "--batch"], {
    input: [...sizes.keys()].map((oid) => `${oid}\n`).join(""),
    maxBytes: [...sizes.values()].reduce((sum, size) => sum + size + 100, 0),
  });
  if (result.code !== 0) outputOf(result);
  let at = 0;
  return new Map(
    [...sizes].map(([oid, size]) => {
      const start = result.stdout.indexOf("\n", at) + 1;
      at = start + size + 1;
      // A copy, so that one blob in a cache does not keep the whole output alive.
      return [oid, Buffer.from(result.stdout.subarray(start, start + size))];
    }),
  );
}

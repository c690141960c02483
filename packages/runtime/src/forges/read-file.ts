import { posix } from "node:path";
import type { Mirror } from "./mirror.ts";

const MAX_BYTES = 200_000;
const MAX_WHOLE_BYTES = 2_000_000;
const LINK = "120000";

export async function readFileAt(mirror: Mirror, commit: string, path: string): Promise<string | null> {
  const file = await blobAt(mirror, commit, path);
  if (!file?.isLink) return file?.text ?? null;
  const target = await blobAt(mirror, commit, posix.join(posix.dirname(path), file.text));
  return target && !target.isLink ? target.text : null;
}

export async function readFilesAt(
  mirror: Mirror,
  files: { commit: string; path: string }[],
): Promise<(string | null)[]> {
  const names = files.map(({ commit, path }) => `${commit}:${path}`);
  // Git takes one name to a line, and gives up on a path that starts with `./` or `../`.
  const asked = [...new Set(names)].filter((name) => !/[\r\n]|^\w+:\.\.?\//.test(name));
  const { stdout } = await mirror.read(["cat-file", "--batch"], { input: `${asked.join("\n")}\n` });
  const texts = new Map<string, string>();
  let at = 0;
  for (const name of asked) {
    const start = stdout.indexOf("\n", at) + 1;
    if (start === 0) break;
    const [, type, size] = /^[0-9a-f]+ (\w+) (\d+)\n$/.exec(stdout.toString("utf8", at, start)) ?? [];
    at = size ? start + Number(size) + 1 : start;
    const bytes = stdout.subarray(start, at - 1);
    if (type === "blob" && at <= stdout.length && bytes.length <= MAX_WHOLE_BYTES && !bytes.includes(0))
      texts.set(name, bytes.toString());
  }
  return names.map((name) => texts.get(name) ?? null);
}

async function blobAt(
  mirror: Mirror,
  commit: string,
  path: string,
): Promise<{ text: string; isLink: boolean } | null> {
  // Git fails on a path that leaves the repository, and so lists nothing.
  const listed = await mirror.read(["--literal-pathspecs", "ls-tree", "-z", commit, "--", path]);
  const [, mode, oid, name] = /^(\d+) blob (\w+)\t([^\0]*)/.exec(listed.stdout.toString()) ?? [];
  if (!oid || name !== path) return null;
  const { stdout } = await mirror.read(["cat-file", "blob", oid], { maxBytes: MAX_BYTES });
  return { text: stdout.toString(), isLink: mode === LINK };
}

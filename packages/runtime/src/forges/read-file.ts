import { posix } from "node:path";
import type { Mirror } from "./mirror.ts";

const MAX_BYTES = 200_000;
const LINK = "120000";

export async function readFileAt(mirror: Mirror, commit: string, path: string): Promise<string | null> {
  const file = await blobAt(mirror, commit, path);
  if (!file?.isLink) return file?.text ?? null;
  const target = await blobAt(mirror, commit, posix.join(posix.dirname(path), file.text));
  return target && !target.isLink ? target.text : null;
}

async function blobAt(
  mirror: Mirror,
  commit: string,
  path: string,
): Promise<{ text: string; isLink: boolean } | null> {
  // Git fails on a path that leaves the repository, and so lists nothing.
  const listed = await mirror.attempt(["--literal-pathspecs", "ls-tree", "-z", commit, "--", path]);
  const [, mode, oid, name] = /^(\d+) blob (\w+)\t([^\0]*)/.exec(listed.stdout.toString()) ?? [];
  if (!oid || name !== path) return null;
  const { stdout } = await mirror.attempt(["cat-file", "blob", oid], { maxBytes: MAX_BYTES });
  return { text: stdout.toString(), isLink: mode === LINK };
}

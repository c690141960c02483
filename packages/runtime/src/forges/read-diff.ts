import type { CodeDiff, CodeFile } from "@dugout/core/workspaces";
import type { Mirror } from "./mirror.ts";

const MAX_FILES = 1000;
const MAX_PATCH_CHARACTERS = 200_000;
const MAX_BYTES = 4_000_000;
const changes: Record<string, CodeFile["change"]> = { A: "ADDED", D: "DELETED", R: "RENAMED" };

export async function readDiff(mirror: Mirror, from: string, to: string): Promise<CodeDiff> {
  const diff = ["diff-tree", "-r", "--find-renames", "--no-ext-diff", "--no-textconv"];
  const [listing, patches] = await Promise.all([
    mirror.git([...diff, "-z", "--raw", "--numstat", from, to]),
    mirror.attempt([...diff, "--patch", from, to], { maxBytes: MAX_BYTES }),
  ]);
  const sections = patches.stdout
    .toString()
    .split(/(?<=^|\n)diff --git /)
    .slice(1, patches.cut ? -1 : undefined);

  // With -z, each file has a raw record, and then each has a record of counts, in the same order.
  const fields = listing.split("\0").values();
  const next = (): string => fields.next().value ?? "";
  const listed: { status: string; path: string; oldPath: string | null }[] = [];
  let field = next();
  for (; field.startsWith(":"); field = next()) {
    const status = field.split(" ")[4]?.[0] ?? "M";
    listed.push({ status, oldPath: status === "R" ? next() : null, path: next() });
  }
  let section = 0;
  const files = listed.slice(0, MAX_FILES).map(({ status, path, oldPath }): CodeFile => {
    const [added, deleted] = field.split("\t");
    for (let skipped = oldPath === null ? 0 : 2; skipped >= 0; skipped--) field = next();
    // A file that became a link, or the reverse, is printed as a removal and an addition.
    const own = sections.slice(section, section + (status === "T" ? 2 : 1));
    section += status === "T" ? 2 : 1;
    const hunks = own.map((text) => /\n(@@ .*)$/s.exec(text)?.[1] ?? "").join("");
    const binary = added === "-";
    const patch = binary || own.length === 0 || hunks.length > MAX_PATCH_CHARACTERS ? null : hunks;
    return {
      path,
      oldPath,
      change: changes[status] ?? "MODIFIED",
      additions: Number(added) || 0,
      deletions: Number(deleted) || 0,
      binary,
      patch,
    };
  });
  return {
    files,
    truncated: listed.length > MAX_FILES || files.some((file) => !file.binary && file.patch === null),
  };
}

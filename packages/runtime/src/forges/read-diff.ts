import type { CodeDiff, CodeFile } from "@dugout/core/workspaces";
import type { GitOptions, Mirror } from "./mirror.ts";

const MAX_FILES = 3000;
const MAX_BYTES = 4_000_000;
const MAX_PATCH_CHARACTERS = 200_000;
/** For a file that is asked for alone. */
const MAX_LONE_PATCH_CHARACTERS = 2_000_000;
/** Git prints no patch for a larger file, so that one generated file does not use up the room of all after it. */
const PASS_OVER_LARGE: GitOptions = { settings: [["core.bigFileThreshold", "1m"]] };

const DIFF = ["--literal-pathspecs", "diff-tree", "-r", "--find-renames", "--no-ext-diff", "--no-textconv"];
const changes: Record<string, CodeFile["change"]> = { A: "ADDED", D: "DELETED", R: "RENAMED" };

export type ListedFile = Pick<CodeFile, "path" | "oldPath" | "change" | "mode" | "oldMode" | "blob">;

export async function listChanges(mirror: Mirror, from: string, to: string): Promise<ListedFile[]> {
  return readListing(await mirror.git([...DIFF, "-z", "--raw", from, to])).listed;
}

export async function readDiff(mirror: Mirror, from: string, to: string, only?: string): Promise<CodeDiff> {
  if (only === undefined) return readPatches(mirror, [from, to], MAX_PATCH_CHARACTERS, PASS_OVER_LARGE);
  // Git sees a rename only if it is given both names.
  const file = (await listChanges(mirror, from, to)).find(({ path, oldPath }) =>
    [path, oldPath].includes(only),
  );
  if (!file) return { files: [], truncated: false };
  const range = [from, to, "--", file.path, file.oldPath ?? file.path];
  const { files } = await readPatches(mirror, range, MAX_LONE_PATCH_CHARACTERS, {});
  const own = files.filter(({ path }) => path === file.path);
  return { files: own, truncated: own.some(lacksPatch) };
}

async function readPatches(
  mirror: Mirror,
  range: string[],
  longest: number,
  options: GitOptions,
): Promise<CodeDiff> {
  const [listing, patches] = await Promise.all([
    mirror.git([...DIFF, "-z", "--raw", "--numstat", ...range]),
    mirror.attempt([...DIFF, "--patch", ...range], { ...options, maxBytes: MAX_BYTES }),
  ]);
  const sections = `\n${patches.stdout}`
    .split("\ndiff --git ")
    .map((section, index, all) => (index < all.length - 1 ? `${section}\n` : section))
    .slice(1, patches.cut ? -1 : undefined);
  const { listed, rest } = readListing(listing);
  const files = listed.slice(0, MAX_FILES).map((file): CodeFile => {
    // After the raw records, each file has one of counts, in the same order. A rename's has both names as well.
    const [added, deleted] = (rest.splice(0, file.oldPath === null ? 1 : 3)[0] ?? "").split("\t");
    // A file that became a link, or the reverse, is printed as a removal and an addition.
    const retyped = file.change === "MODIFIED" && file.mode?.slice(0, 2) !== file.oldMode?.slice(0, 2);
    const own = sections.splice(0, retyped ? 2 : 1);
    const hunks = own.map((text) => /\n(@@ .*)$/s.exec(text)?.[1] ?? "").join("");
    const [additions, deletions, binary] = [Number(added) || 0, Number(deleted) || 0, added === "-"];
    const missing = binary || hunks.length > longest || (hunks === "" && additions + deletions > 0);
    return { ...file, additions, deletions, binary, patch: missing ? null : hunks };
  });
  return { files, truncated: listed.length > MAX_FILES || files.some(lacksPatch) };
}

function lacksPatch({ binary, patch }: CodeFile): boolean {
  return !binary && patch === null;
}

/** Reads the records of `--raw -z`, and returns the fields that follow them. */
function readListing(listing: string): { listed: ListedFile[]; rest: string[] } {
  const fields = listing.split("\0");
  const listed: ListedFile[] = [];
  let at = 0;
  const next = (): string => fields[at++] ?? "";
  const unlessZero = (value = "0"): string | null => (/^0+$/.test(value) ? null : value);
  while (fields[at]?.startsWith(":")) {
    const [oldMode, mode, , blob, status = "M"] = next().slice(1).split(" ");
    const change = changes[status.charAt(0)] ?? "MODIFIED";
    listed.push({
      oldPath: change === "RENAMED" ? next() : null,
      path: next(),
      change,
      mode: unlessZero(mode),
      oldMode: unlessZero(oldMode),
      blob: unlessZero(blob),
    });
  }
  return { listed, rest: fields.slice(at) };
}

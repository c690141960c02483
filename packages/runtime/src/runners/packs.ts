// Commits travel between a server and a runner as Git packs, each in one request, so any node can answer.
import type { Readable, Writable } from "node:stream";
import { gitsWords, type Mirror, outputOf } from "../forges/mirror.ts";

const SECONDS = 1800;

/** Branches and tags, as objects by the full name of their ref. */
export async function publicRefs(mirror: Mirror, ...more: string[]): Promise<Record<string, string>> {
  const listed = await mirror.git([
    "for-each-ref",
    "--format=%(refname) %(objectname)",
    "refs/heads",
    "refs/tags",
    ...more,
  ]);
  return Object.fromEntries(listed.split("\n").flatMap((line) => (line ? [line.split(" ")] : [])));
}

export async function missingFrom(mirror: Mirror, objects: string[]): Promise<string[]> {
  if (objects.length === 0) return [];
  const found = await mirror.git(["cat-file", "--batch-check"], {
    input: `${[...new Set(objects)].join("\n")}\n`,
  });
  return found.match(/^\w+(?= missing$)/gm) ?? [];
}

/** Writes all that `want` leads to, less what a reader who has `have` has already. */
export async function writePack(
  mirror: Mirror,
  want: string[],
  have: string[],
  output: Writable,
): Promise<void> {
  const unknown = new Set(await missingFrom(mirror, have));
  const common = have.filter((object) => !unknown.has(object)).map((object) => `^${object}`);
  const args = ["pack-objects", "--quiet", "--revs", "--thin", "--delta-base-offset", "--stdout"];
  outputOf(
    await mirror.attempt(args, { input: `${[...want, ...common].join("\n")}\n`, output, seconds: SECONDS }),
  );
}

/**
 * Stores a pack, and returns Git's complaint if `tips` are not whole after that. With `maxBytes` it is a stranger's, and each
 * object is checked. A repository's own history is not, since old commits often fail that check.
 */
export async function readPack(
  mirror: Mirror,
  input: Readable,
  tips: string[],
  maxBytes?: number,
): Promise<string | null> {
  const checks = maxBytes ? ["--strict", `--max-input-size=${maxBytes}`] : [];
  const stored = await mirror.attempt(["index-pack", "--stdin", "--fix-thin", ...checks], {
    input,
    seconds: SECONDS,
  });
  const walk = ["rev-list", "--quiet", "--objects", "--stdin", "--not", "--all"];
  const { code, stderr } =
    stored.code === 0
      ? await mirror.attempt(walk, { input: `${tips.join("\n")}\n`, seconds: SECONDS })
      : stored;
  return code === 0 ? null : gitsWords(stderr);
}

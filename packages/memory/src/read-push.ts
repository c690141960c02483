import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { FileChange, FileVersion } from "./file-change.ts";
import { GitFailure } from "./git-program.ts";
import { inSlices } from "./give-way.ts";
import { type GitObject, NO_COMMIT } from "./objects.ts";
import { countPack } from "./pack-contents.ts";
import { type ParsedCommit, parseCommit } from "./parse-commit.ts";
import type { RefUpdate } from "./protocol.ts";
import type { Repository } from "./repository.ts";

export interface PushedCommit extends ParsedCommit {
  object: GitObject;
  changes: FileChange[];
}

export interface PushLimits {
  commits: number;
  /** Of all the versions of files that it changes. */
  bytes: number;
}

/** Its message is for the pusher. */
export class PushFault extends Error {}

type Git = (args: string[], input?: Buffer | string[]) => Promise<Buffer>;
type Side = { mode: string; oid: string };
type Entry = { path: string; before: Side; after: Side };

/** The commits that a push adds, oldest first. Its pack is opened in a folder of its own, and the repository is only read. */
export async function readPush(
  repository: Repository,
  update: RefUpdate,
  pack: Buffer,
  limits: PushLimits,
): Promise<PushedCommit[]> {
  requireWithin(limits, await inSlices(countPack(pack, limits)));
  const objects = await mkdtemp(join(tmpdir(), "dugout-push-"));
  const git: Git = (args, input = []) =>
    repository.run(args, {
      input: [Array.isArray(input) ? input.map((line) => `${line}\n`).join("") : input],
      env: { GIT_OBJECT_DIRECTORY: objects },
      maxBytes: 3 * limits.bytes,
    });
  try {
    await mkdir(join(objects, "info"));
    await writeFile(join(objects, "info/alternates"), `${resolve(repository.gitdir, "objects")}\n`);
    if (pack.length > 0) await git(["index-pack", "--stdin", "--fix-thin"], pack);
    return await readCommits(git, update, limits);
  } catch (error) {
    throw error instanceof GitFailure
      ? new PushFault(`Git cannot read this push: ${error.message}`, { cause: error })
      : error;
  } finally {
    await rm(objects, { recursive: true, force: true });
  }
}

function requireWithin(limits: PushLimits, { commits = 0, bytes = 0 }: Partial<PushLimits>): void {
  if (commits > limits.commits)
    throw new PushFault(`A push holds at most ${limits.commits} commits. Push them in parts.`);
  if (bytes > limits.bytes)
    throw new PushFault(`A push holds at most ${limits.bytes / 2 ** 20} MB of files. Push it in parts.`);
}

async function readCommits(git: Git, { from, to }: RefUpdate, limits: PushLimits): Promise<PushedCommit[]> {
  const listed = await git([
    "rev-list",
    "--reverse",
    "--topo-order",
    `--max-count=${limits.commits + 1}`,
    to,
    `^${from}`,
  ]);
  const oids = listed.toString().split("\n").slice(0, -1);
  requireWithin(limits, { commits: oids.length });
  const objects = await readObjects(git, oids);
  const commits = oids.map((oid) => {
    const bytes = objects.get(oid) as Buffer;
    const parsed = parseCommit(bytes);
    if (!parsed)
      throw new PushFault(`Commit ${oid.slice(0, 7)} is malformed or not UTF-8. Make it again with Git.`);
    if (parsed.parents.length > 1) {
      throw new PushFault(
        `Commit ${oid.slice(0, 7)} is a merge, and the memory's history is one line. Run \`git rebase origin/main\`, and push again.`,
      );
    }
    return { ...parsed, object: { oid, type: "commit", bytes } as const };
  });
  if (oids.at(-1) !== to || commits.some(({ parents }, index) => parents[0] !== (oids[index - 1] ?? from))) {
    throw new PushFault(
      "This push is no fast-forward, and history is never rewritten. Run `git pull --rebase`, or undo with `git revert`.",
    );
  }

  const entries = parseEntries(
    await git(
      ["diff-tree", "--stdin", "--always", "-r", "-z", "--no-renames", "--ignore-submodules=none"],
      oids,
    ),
  );
  const blobs = await readBlobs(git, [...entries.values()].flat(), limits);
  const version = ({ oid, mode }: Side): FileVersion | null =>
    oid === NO_COMMIT ? null : { oid, executable: mode === "100755", bytes: blobs.get(oid) as Buffer };
  return commits.map((commit) => ({
    ...commit,
    changes: (entries.get(commit.object.oid) ?? []).map(({ path, before, after }) => ({
      path,
      before: version(before),
      after: version(after),
    })),
  }));
}

/** By commit. */
function parseEntries(output: Buffer): Map<string, Entry[]> {
  const byCommit = new Map<string, Entry[]>();
  let entries: Entry[] = [];
  const faults: string[] = [];
  const fields = output.toString().split("\0").values();
  for (const field of fields) {
    if (!field.startsWith(":")) {
      entries = [];
      byCommit.set(field, entries);
      continue;
    }
    const [was = "", mode = "", earlier = "", oid = ""] = field.slice(1).split(" ");
    const path = fields.next().value as string;
    const kind = { "120000": "a link", "160000": "a submodule" }[mode];
    if (kind)
      faults.push(
        `${JSON.stringify(path)} is ${kind}, and the memory holds only plain files. Put a copy in its place.`,
      );
    entries.push({ path, before: { mode: was, oid: earlier }, after: { mode, oid } });
  }
  if (faults.length > 0) throw new PushFault(faults.join("\n"));
  return byCommit;
}

async function readBlobs(git: Git, entries: Entry[], limits: PushLimits): Promise<Map<string, Buffer>> {
  const oids = [...new Set(entries.flatMap(({ before, after }) => [before.oid, after.oid]))].filter(
    (oid) => oid !== NO_COMMIT,
  );
  const lines = (await git(["cat-file", "--batch-check"], oids)).toString();
  const sizes = new Map(
    [...lines.matchAll(/^(\w+) blob (\d+)$/gm)].map(([, oid, size]) => [oid, Number(size)]),
  );
  if (sizes.size < oids.length)
    throw new PushFault("This push names files that it does not hold. Run `git fsck` in your clone.");
  const total = entries.reduce((sum, { after }) => sum + (sizes.get(after.oid) ?? 0), 0);
  requireWithin(limits, { bytes: total });
  return readObjects(git, oids);
}

async function readObjects(git: Git, oids: string[]): Promise<Map<string, Buffer>> {
  const output = await git(["cat-file", "--batch"], oids);
  let at = 0;
  return new Map(
    oids.map((oid) => {
      const start = output.indexOf("\n", at) + 1;
      const end = start + Number(output.toString("latin1", at, start).split(" ")[2]);
      at = end + 1;
      // A copy, so that one blob in a cache does not keep the whole output alive.
      return [oid, Buffer.from(output.subarray(start, end))];
    }),
  );
}

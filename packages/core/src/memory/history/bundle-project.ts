import { Bundle, isText } from "@dugout/memory";
import { type Core, giveWay, type Project, type ScratchFile } from "../../kernel/index.ts";
import { wholeContents } from "../files/deltas.ts";
import { projectFolder } from "../files/layout.ts";
import { revisionsInFolder, type SizedRevision, storedRevisions } from "../sql.ts";

const COMMITS_AT_ONCE = 50;
const BYTES_AT_ONCE = 4_000_000;
const FILES_AT_ONCE = 500;

type Mask = (text: string) => string;

export interface BundledProject {
  /** As the last commit leaves them, in the order of their paths within the folder. */
  files: AsyncIterable<{ path: string; bytes: Buffer; executable: boolean }>;
  bundle: { size: number; chunks: AsyncIterable<Buffer> };
}

/**
 * The history of one project's folder, as the root of a repository of its own. The memory's own commits cannot be
 * given out, since each names a tree and a parent that hold every other project. Its objects wait in `scratch`.
 */
export async function bundleProject(
  core: Core,
  project: Project,
  mask: Mask,
  scratch: ScratchFile,
): Promise<BundledProject> {
  const [bundle, prefix, start] = [new Bundle(), `${projectFolder(project)}/`, scratch.size];
  const newest = new Map<string, SizedRevision>();
  for (let after: number | undefined = 0; after !== undefined; ) {
    const commits: { number: number; object: Uint8Array }[] = await core.db.prisma.commit.findMany({
      where: { projectId: project.id, number: { gt: after } },
      select: { number: true, object: true },
      orderBy: { number: "asc" },
      take: COMMITS_AT_ONCE,
    });
    const objects = new Map(commits.map(({ number, object }) => [number, Buffer.from(object).toString()]));
    // HQ also inherits the commits of deleted projects.
    const revisions = await core.db.query(revisionsInFolder({ numbers: [...objects.keys()], prefix }));
    let next = 0;
    for await (const [revision, bytes] of withContents(core, revisions, mask)) {
      const { number, path, executable } = revision;
      bundle.change(path.slice(prefix.length), bytes && { bytes, executable });
      newest.set(path, revision);
      if (revisions[++next]?.number !== number) bundle.commit(mask(objects.get(number) as string));
      await scratch.append(bundle.take());
    }
    after = commits.at(-1)?.number;
  }
  await scratch.flush();

  async function* files(): BundledProject["files"] {
    const sorted = [...newest.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
    for await (const [{ path, executable }, bytes] of withContents(core, sorted, mask))
      if (bytes) yield { path: path.slice(prefix.length), bytes, executable };
  }
  return { files: files(), bundle: bundle.encode(scratch.size - start, scratch.chunks(start, scratch.size)) };
}

/** Each with its masked bytes, or null where it deletes its file. It reads a few megabytes at a time. */
async function* withContents(
  core: Core,
  revisions: SizedRevision[],
  mask: Mask,
): AsyncGenerator<[SizedRevision, Buffer | null]> {
  for (const batch of batchesOf(revisions)) {
    const wanted = { numbers: batch.map(({ number }) => number), paths: batch.map(({ path }) => path) };
    const blobs = await wholeContents(core, await core.db.query(storedRevisions(wanted)));
    for (const revision of batch) {
      const stored = revision.after ? (blobs.get(revision.after) as Buffer) : null;
      yield [revision, stored && isText(stored) ? Buffer.from(mask(stored.toString())) : stored];
      await giveWay();
    }
  }
}

function* batchesOf(revisions: SizedRevision[]): Generator<SizedRevision[]> {
  const batch: SizedRevision[] = [];
  let held = 0;
  for (const revision of revisions) {
    held += revision.bytes;
    if (batch.push(revision) < FILES_AT_ONCE && held < BYTES_AT_ONCE) continue;
    yield batch.splice(0);
    held = 0;
  }
  if (batch.length > 0) yield batch;
}

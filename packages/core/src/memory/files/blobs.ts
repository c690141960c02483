import type { FileChange, FileRef, FileVersion } from "@dugout/memory";
import { LRUCache } from "lru-cache";
import { type Core, perNode, refuse } from "../../kernel/index.ts";
import { editToAfter, editToBefore } from "../history/revisions.ts";
import { blobContents, blobMegabytes, type FileSpan } from "../sql.ts";
import { wholeContents } from "./deltas.ts";

const MAX_READ_MB = 64;

const cacheOf = perNode(
  () => new LRUCache<string, Buffer>({ maxSize: 8_000_000, sizeCalculation: (bytes) => bytes.length + 200 }),
);

/** Gives a file its bytes. */
export interface Contents {
  (file: FileRef): FileVersion;
  (file: FileRef | null | undefined): FileVersion | null;
}

/** Reads at once the blobs of all these files. `unstored` holds those of commits that are still being made. */
export async function readContents(
  core: Core,
  files: (FileRef | null | undefined)[],
  unstored?: ReadonlyMap<string, Buffer>,
): Promise<Contents> {
  const cache = cacheOf(core);
  const blobs = new Map(
    files.flatMap((file) => (file ? [[file.oid, unstored?.get(file.oid) ?? cache.get(file.oid)]] : [])),
  );
  const missing = [...blobs.keys()].filter((oid) => !blobs.get(oid));
  if (missing.length > 0) {
    // A file has at most 1 MB, so fewer files need no measuring.
    if (missing.length > MAX_READ_MB) {
      const total = await core.db.first(blobMegabytes({ oids: missing }));
      if ((total?.megabytes ?? 0) > MAX_READ_MB) {
        refuse("TOO_LARGE", `This would read more than ${MAX_READ_MB} MB of files. Ask for fewer.`, {
          limit: MAX_READ_MB * 2 ** 20,
        });
      }
    }
    for (const [oid, content] of await wholeContents(
      core,
      await core.db.query(blobContents({ oids: missing })),
    )) {
      blobs.set(oid, content);
      cache.set(oid, content);
    }
  }
  return ((file: FileRef | null | undefined): FileVersion | null => {
    if (!file) return null;
    const bytes = blobs.get(file.oid);
    if (!bytes) throw new Error(`The memory lacks blob ${file.oid}`);
    return { oid: file.oid, executable: file.executable, bytes };
  }) as Contents;
}

export function rememberBlob(core: Core, { oid, bytes }: FileVersion): void {
  cacheOf(core).set(oid, bytes);
}

export async function readChanges(core: Core, spans: FileSpan[]): Promise<FileChange[]> {
  const sides = spans.map((span) => [editToBefore(span)[1], editToAfter(span)[1]]);
  const contents = await readContents(core, sides.flat());
  return spans.map(({ path }, index) => ({
    path,
    before: contents(sides[index]?.[0]),
    after: contents(sides[index]?.[1]),
  }));
}

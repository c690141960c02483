import { hash } from "node:crypto";
import { type FileRef, type FileVersion, fileVersion } from "@dugout/memory";
import { z } from "zod";
import type { Core, Project } from "../../kernel/index.ts";
import {
  fileAt,
  filesUnder,
  type MemoryState,
  projectFolder,
  readTexts,
  refuseFile,
} from "../../memory/index.ts";
import { type Item, itemKinds, slugOf } from "./item.ts";

const entry = z.object({
  kind: z.enum(itemKinds),
  from: z.string(),
  /** Its place within the project's folder. */
  to: z.string(),
  via: z.string().optional(),
  /** The source's blob for each file, with `x` after that of a program. */
  files: z.record(z.string(), z.string().regex(/^[0-9a-f]{40}x?$/)),
  /** The source's text of each file that was merged with edits made here, and so is in no commit. */
  merged: z.record(z.string(), z.string()).optional(),
});

const record = z.object({
  /** A Git address, or the name of a folder. */
  source: z.string(),
  folder: z.string().optional(),
  ref: z.string().optional(),
  commit: z.string().optional(),
  into: z.string().optional(),
  // An admin can edit the record, and a hire's commit is not checked for pointers to other projects' files.
  items: z.array(entry.refine(({ kind, to }) => kind !== "AGENT" || /^agents\/[a-z0-9-]+$/.test(to))),
  /** What was offered and not taken. */
  declined: z.array(z.string()),
});

export type Entry = z.output<typeof entry>;
/** What was last taken from a source. An update is the difference from it, so that edits made here are told apart. */
export type SourceRecord = z.output<typeof record>;
export type SourceName = Pick<SourceRecord, "source" | "folder">;

export function recordPath(project: Project, { source, folder }: SourceName): string {
  const name = `${source.replace(/^https?:\/\/|\.git$/g, "")}/${folder ?? ""}`;
  const mark = hash("sha1", name.toLowerCase()).slice(0, 6);
  return `${projectFolder(project)}/sources/${slugOf(name, "source")}-${mark}.json`;
}

export async function readRecord(
  core: Core,
  memory: MemoryState,
  path: string,
): Promise<SourceRecord | null> {
  const file = fileAt(memory, path);
  if (!file) return null;
  const [text = ""] = await readTexts(core, [file]);
  return (
    parseRecord(text) ??
    refuseFile(path, "is not as an import wrote it. Restore an earlier version, or delete it.")
  );
}

/** Those that can be read. */
export async function sourcesOfProject(
  core: Core,
  memory: MemoryState,
  project: Project,
): Promise<SourceRecord[]> {
  const texts = await readTexts(core, filesUnder(memory, `${projectFolder(project)}/sources`));
  return texts.flatMap((text) => parseRecord(text) ?? []);
}

export function printRecord({ items, ...rest }: SourceRecord): FileVersion {
  const sorted = items.toSorted((a, b) => (a.to < b.to ? -1 : 1));
  return fileVersion(Buffer.from(`${JSON.stringify({ ...rest, items: sorted }, null, "\t")}\n`));
}

export function entryOf(
  { kind, from, via, files }: Item,
  to: string,
  merged: Record<string, string> = {},
): Entry {
  const blobs = [...files].map(([path, { oid, executable }]) => [path, oid + (executable ? "x" : "")]);
  return {
    kind,
    from,
    to,
    via,
    files: Object.fromEntries(blobs.sort()),
    ...(Object.keys(merged).length > 0 && { merged }),
  };
}

/** By whole path. */
export function filesOfEntry(folder: string, { to, files }: Entry): Map<string, FileRef> {
  return new Map(
    Object.entries(files).map(([path, blob]) => [
      `${folder}/${to}${path}`,
      { oid: blob.slice(0, 40), executable: blob.endsWith("x") },
    ]),
  );
}

function parseRecord(text: string): SourceRecord | undefined {
  try {
    return record.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { fileVersion } from "@dugout/memory";
import { z } from "zod";
import { contentOf, findAttachment } from "../../board/index.ts";
import { type Caller, parseInput, refuse } from "../../kernel/index.ts";
import { folderOf } from "../../memory/index.ts";
import type { SourceFiles } from "../../workspaces/index.ts";

export const SOURCE_LIMITS = { files: 10_000, bytes: 32 * 2 ** 20 } as const;

/** Deeper than the memory can hold. */
const MAX_DEPTH = 40;
/** What tools leave lying about, and where secrets are kept. */
const NEVER =
  /(^|\/)(\.git(attributes|modules)?|node_modules|__pycache__|\.venv|\.DS_Store|\.env(\.(?!example$|sample$)[^/]*)?)(\/|$)/;

export function isSkillFile(path: string): boolean {
  return /(^|\/)skill\.md$/i.test(path);
}

/** The folders that hold a SKILL.md and lie in no other such folder. The source's own is the empty path. */
export function skillFolders(paths: string[]): Set<string> {
  const all = new Set(paths.filter((path) => isSkillFile(path) && !NEVER.test(path)).map(folderOf));
  return new Set([...all].filter((folder) => !folder || skillFolderOf(all, folder) === undefined));
}

export function skillFolderOf(folders: ReadonlySet<string>, path: string): string | undefined {
  for (let folder = folderOf(path); ; folder = folderOf(folder)) {
    if (folders.has(folder)) return folder;
    if (!folder) return undefined;
  }
}

/** Of a folder's files, those that an import looks at, so that the rest never leave their machine. */
export function importablePaths(all: string[]): string[] {
  const paths = all.filter((path) => path.split("/", MAX_DEPTH + 1).length <= MAX_DEPTH);
  const skills = skillFolders(paths);
  return paths.filter(
    (path) =>
      !NEVER.test(path) &&
      (/\.mdc?$|(^|\/)\.cursorrules$/i.test(path) || skillFolderOf(skills, path) !== undefined),
  );
}

export const givenFiles = z
  .array(
    z.object({
      path: z.string().max(1000),
      content: z.string().nullish(),
      base64: z.string().nullish(),
      executable: z.boolean().nullish(),
    }),
  )
  .max(SOURCE_LIMITS.files);

/** A file that is given without content is one that was too large to send. A browser cannot tell a file's mode, but its first line can. */
export function takeFiles(given: z.output<typeof givenFiles>): SourceFiles {
  const wanted = new Set(importablePaths(given.map(({ path }) => path)));
  const source: SourceFiles = { files: new Map(), skipped: [] };
  let total = 0;
  for (const { path, content, base64, executable } of given.filter(({ path }) => wanted.has(path))) {
    const bytes =
      base64 != null ? Buffer.from(base64, "base64") : content != null ? Buffer.from(content) : null;
    if (bytes)
      source.files.set(path, fileVersion(bytes, executable ?? bytes.toString("latin1", 0, 2) === "#!"));
    else source.skipped.push({ path, reason: "It is larger than 1 MB." });
    total += bytes?.length ?? 0;
  }
  if (total > SOURCE_LIMITS.bytes) refuseSize();
  return source;
}

/** An upload holds the list of files as gzipped JSON. */
export async function readUpload(caller: Caller, id: string): Promise<SourceFiles> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of contentOf(caller.core, await findAttachment(caller, id))) chunks.push(chunk);
  const files: unknown = await promisify(gunzip)(Buffer.concat(chunks), {
    maxOutputLength: SOURCE_LIMITS.bytes * 1.5,
  })
    .then((json) => JSON.parse(json.toString()))
    .catch((error: NodeJS.ErrnoException) =>
      error.code === "ERR_BUFFER_TOO_LARGE"
        ? refuseSize()
        : refuse("BAD_INPUT", "The `upload` is not gzipped JSON. Pack a list like that of `files`."),
    );
  return takeFiles(parseInput(z.object({ upload: givenFiles }), { upload: files }).upload);
}

function refuseSize(): never {
  const limit = SOURCE_LIMITS.bytes;
  refuse(
    "TOO_LARGE",
    `An import takes at most ${limit / 2 ** 20} MB of files. Import one of its folders at a time.`,
    { limit },
  );
}

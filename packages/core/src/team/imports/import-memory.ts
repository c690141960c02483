import { z } from "zod";
import {
  findProject,
  line,
  operation,
  permit,
  reference,
  refuse,
  text,
  writeAs,
} from "../../kernel/index.ts";
import { type Commit, headOf, pendingOf } from "../../memory/index.ts";
import type { SourceFiles } from "../../workspaces/index.ts";
import { applyImport } from "./apply-import.ts";
import { findItems } from "./find-items.ts";
import { type FetchPlace, fetcherFor, type GitPlace, parsePlace } from "./git-source.ts";
import { slugOf } from "./item.ts";
import { type Planned, planImport } from "./plan-import.ts";
import { fetchPointed } from "./pointed-skills.ts";
import {
  givenFiles,
  importablePaths,
  isSkillFile,
  readUpload,
  SOURCE_LIMITS,
  takeFiles,
} from "./source-files.ts";
import { readRecord, recordPath } from "./source-record.ts";

export interface MemoryImport {
  source: string;
  /** Of the source, where that is a repository. */
  sourceCommit: string | null;
  items: Planned[];
  skipped: SourceFiles["skipped"];
  commit: Commit | null;
}

const names = z.array(reference).max(SOURCE_LIMITS.files).nullish();

const importInput = z
  .object({
    project: reference,
    url: text(2000).trim().nullish(),
    ref: reference.nullish(),
    sourceCommit: reference.nullish(),
    upload: reference.nullish(),
    files: givenFiles.nullish(),
    name: line(200).nullish(),
    into: reference.nullish(),
    only: names,
    replace: names,
    preview: z.boolean().nullish(),
  })
  .refine(
    ({ url, upload, files }) => [url, upload, files].filter(Boolean).length === 1,
    "needs exactly one of `url`, `upload` and `files`",
  )
  .refine(
    ({ url, name }) => url || name,
    "needs the folder's `name`, by which its next import is known as an update",
  );

/** Brings in the skills, agents and rules of a folder or a repository, or with `preview` only says what that would do. */
export const importMemory = operation(importInput, async (caller, input): Promise<MemoryImport> => {
  const { core, viewer } = caller;
  const project = findProject(viewer, input.project);
  permit(viewer, "changeInstructions", project);
  const place = input.url ? parsePlace(input.url) : null;
  // The page of a SKILL.md stands for its skill.
  const folder =
    (place && isSkillFile(place.path) ? place.path.replace(/\/?[^/]+$/, "") : place?.path) || undefined;
  const source = { source: place?.url ?? (input.name as string), folder };
  const path = recordPath(project, source);
  const ref = input.ref || place?.ref || (await readRecord(core, await headOf(core), path))?.ref;

  const fetch = fetcherFor(caller, project, place);
  const fetched =
    place && (await fetchFolder(fetch, { ...place, ref: input.sourceCommit || ref || null }, folder));
  const files =
    fetched ?? (input.upload ? await readUpload(caller, input.upload) : takeFiles(input.files ?? []));
  const found = await findItems(files, (folder ?? source.source).replace(/^.*\/|\.git$/g, ""));
  if (found.length === 0)
    refuse(
      "BAD_INPUT",
      "No skill, sub-agent or rule was found there. Choose a folder that holds SKILL.md, .mdc or agents' files.",
    );
  await fetchPointed(found, files, fetch);

  return writeAs(caller, "changeInstructions", project, async (draft) => {
    const { tip } = await pendingOf(draft);
    const record = await readRecord(core, tip, path);
    const into = input.into == null ? record?.into : slugOf(input.into, "") || undefined;
    const items = await planImport(draft, tip.tree, found, record, { ...input, into });
    const commit = input.preview
      ? null
      : await applyImport(draft, items, path, { ...source, ref, commit: fetched?.commit, into });
    return {
      source: source.source,
      sourceCommit: fetched?.commit ?? null,
      items,
      skipped: files.skipped,
      commit,
    };
  });
});

/** With paths that start within the folder. */
async function fetchFolder(fetch: FetchPlace, place: GitPlace, folder?: string): ReturnType<FetchPlace> {
  const start = folder ? `${folder}/` : "";
  const inner = (path: string): string => path.slice(start.length);
  const { commit, files, skipped } = await fetch(place, (paths) =>
    importablePaths(paths.filter((path) => path.startsWith(start)).map(inner)).map((path) => start + path),
  );
  return {
    commit,
    files: new Map([...files].map(([path, file]) => [inner(path), file])),
    skipped: skipped
      .filter(({ path }) => path.startsWith(start))
      .map(({ path, reason }) => ({ path: inner(path), reason })),
  };
}

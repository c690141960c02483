import {
  type FileChange,
  type FileRef,
  type FileVersion,
  fileVersion,
  sameFile,
  type Tree,
} from "@dugout/memory";
import { type Draft, padded, Refusal } from "../../kernel/index.ts";
import { projectFolder, readContents, replayChanges } from "../../memory/index.ts";
import type { Placed } from "./place-items.ts";
import { type Entry, entryOf, filesOfEntry } from "./source-record.ts";

export const itemStates = ["NEW", "UPDATED", "UNCHANGED", "CONFLICT", "DECLINED", "GONE", "REFUSED"] as const;
export type ItemState = (typeof itemStates)[number];

export interface Comparison {
  state: ItemState;
  note?: string;
  /** What taking it would do to the memory. */
  changes: FileChange[];
  /** What the record would then say of it. */
  taken: Entry | undefined;
}

/** Sets an item beside what the last import took of it, and beside what the memory holds now. */
export async function compareItem(
  draft: Draft,
  tree: Tree,
  { item, to, entry }: Placed,
): Promise<Comparison> {
  const folder = projectFolder(draft.project);
  const theirs = new Map([...item.files].map(([path, file]) => [`${folder}/${to}${path}`, file]));
  const base = entry ? filesOfEntry(folder, entry) : new Map<string, FileRef>();
  const strangers =
    !entry && item.kind === "SKILL" ? [...tree.files(`${folder}/${to}`)].map(([path]) => path) : [];
  const paths = [...new Set([...theirs.keys(), ...base.keys(), ...strangers])];
  const taken = entryOf(item, to);
  const outright = async (state: ItemState, note?: string): Promise<Comparison> => ({
    state,
    ...(note && { note }),
    taken,
    changes: await overwriting(draft, tree, paths, theirs),
  });

  if (paths.every((path) => sameFile(tree.file(path), theirs.get(path))))
    return { state: "UNCHANGED", changes: [], taken };
  if (!paths.some((path) => tree.file(path)))
    return entry ? outright("DECLINED", "It has been deleted, moved or renamed here.") : outright("NEW");
  if (!entry) return outright("CONFLICT", "The project has its own of this name.");
  const changed = paths.filter((path) => !sameFile(base.get(path), theirs.get(path)));
  if (changed.length === 0) return outright("UNCHANGED", "It has been edited here.");
  if (paths.every((path) => sameFile(base.get(path), tree.file(path)))) return outright("UPDATED");

  const changes = await merging(draft, entry, changed, theirs);
  if (!changes)
    return outright("CONFLICT", "It has been edited here, and the source has changed the same lines.");
  const merged = [...item.files].flatMap(([inner, file]) => {
    const path = `${folder}/${to}${inner}`;
    const kept = changed.includes(path)
      ? (changes.find((change) => change.path === path)?.after ?? tree.file(path))
      : undefined;
    const text =
      kept && kept.oid !== file.oid
        ? file.bytes.toString()
        : changed.includes(path)
          ? undefined
          : entry.merged?.[inner];
    return text === undefined ? [] : [[inner, text]];
  });
  return {
    state: "UPDATED",
    note: "The edits that were made here are kept.",
    changes,
    taken: entryOf(item, to, Object.fromEntries(merged)),
  };
}

/** Null where the source no longer has an item, and the memory has nothing left of it either. */
export async function compareGone(draft: Draft, tree: Tree, entry: Entry): Promise<Comparison | null> {
  const base = filesOfEntry(projectFolder(draft.project), entry);
  const paths = [...base.keys()].filter((path) => tree.file(path));
  if (paths.length === 0) return null;
  if (entry.kind === "AGENT")
    return { state: "GONE", note: "An import retires no agent.", changes: [], taken: undefined };
  const edited = paths.some((path) => !sameFile(base.get(path), tree.file(path)));
  const changes = await overwriting(draft, tree, paths, new Map());
  return { state: "GONE", ...(edited && { note: "It has been edited here." }), changes, taken: undefined };
}

async function overwriting(
  { core }: Draft,
  tree: Tree,
  paths: string[],
  files: Map<string, FileVersion>,
): Promise<FileChange[]> {
  const differing = paths.filter((path) => !sameFile(tree.file(path), files.get(path)));
  const contents = await readContents(
    core,
    differing.map((path) => tree.file(path)),
  );
  return differing.map((path) => ({
    path,
    before: contents(tree.file(path)),
    after: files.get(path) ?? null,
  }));
}

/** Null where the two sides' edits overlap. */
async function merging(
  draft: Draft,
  entry: Entry,
  paths: string[],
  theirs: Map<string, FileVersion>,
): Promise<FileChange[] | null> {
  const { core, project } = draft;
  const base = filesOfEntry(projectFolder(project), entry);
  const texts = Object.values(entry.merged ?? {}).map((text) => fileVersion(Buffer.from(text)));
  const unstored = new Map(texts.map(({ oid, bytes }) => [oid, bytes]));
  const earlier = paths.flatMap((path) => base.get(path) ?? []);
  const oids = [...new Set(earlier.map(({ oid }) => oid).filter((oid) => !unstored.has(oid)))];
  // An admin can edit the record, so it may name a blob that is missing or another project's.
  const stored = await core.db.prisma.revision.findMany({
    where: { projectId: project.id, after: { in: padded(oids) } },
    select: { after: true },
  });
  if (new Set(stored.map(({ after }) => after)).size < oids.length) return null;
  const contents = await readContents(core, earlier, unstored);
  const wanted = paths.map((path) => ({
    path,
    before: contents(base.get(path)),
    after: theirs.get(path) ?? null,
  }));
  return replayChanges(draft, wanted, () => "").catch((error) => {
    if (error instanceof Refusal) return null;
    throw error;
  });
}

import { MemoryFileKind } from "@dugout/core/enums";
import {
  blameFile,
  type Commit,
  type FolderEntry,
  findFile,
  lastCommits,
  listFolder,
  type MemoryFile,
  placeOf,
  presentPath,
  readContents,
  readSkills,
  visibleProjectAt,
  writeAccess,
} from "@dugout/core/memory";
import type { BlameRange } from "@dugout/memory";
import { isText, readText } from "@dugout/memory";
import { builder } from "../builder.ts";
import { opening } from "../coach/opening.ts";
import { connection } from "../connections.ts";
import { batched } from "../loaders.ts";
import { ProjectType } from "../projects/project.ts";
import { CommitType } from "./commit.ts";

const loadBytes = batched(async ({ core }, files: readonly MemoryFile[]) => {
  const contents = await readContents(core, [...files]);
  return files.map((file) => contents(file).bytes);
});
const loadLastCommit = batched(({ core }, files: readonly MemoryFile[]) => lastCommits(core, files));
const loadSkill = batched(({ core }, files: readonly MemoryFile[]) => readSkills(core, [...files]));

export const MemoryFileKindType = builder.enumType(MemoryFileKind, { name: "MemoryFileKind" });

const BlameRangeType = builder.objectRef<BlameRange<Commit>>("BlameRange").implement({
  description: "Lines count from 1, and both ends are included.",
  fields: (t) => ({
    startLine: t.exposeInt("startLine"),
    endLine: t.exposeInt("endLine"),
    commit: t.expose("origin", { type: CommitType }),
  }),
});

export const MemoryFileType = builder.objectRef<MemoryFile>("MemoryFile").implement({
  fields: (t) => ({
    path: t.exposeString("path"),
    kind: t.field({ type: MemoryFileKindType, resolve: ({ path }) => placeOf(path).kind }),
    project: t.field({
      type: ProjectType,
      resolve: ({ path }, _, { viewer }) => visibleProjectAt(viewer, path),
    }),
    content: t.string({
      description: "With plain line feeds and no byte order mark. Empty for a binary file.",
      resolve: async (file, _, context) =>
        readText(await opening(context, file.path, loadBytes(context, file))) ?? "",
    }),
    binary: t.boolean({ resolve: async (file, _, context) => !isText(await loadBytes(context, file)) }),
    base64: t.string({
      description: "Its exact bytes.",
      resolve: async (file, _, context) =>
        (await opening(context, file.path, loadBytes(context, file))).toString("base64"),
    }),
    size: t.int({
      description: "In bytes.",
      resolve: async (file, _, context) => (await loadBytes(context, file)).length,
    }),
    executable: t.exposeBoolean("executable"),
    description: t.string({
      nullable: true,
      description: "Of a SKILL.md: what the skill does and when to use it.",
      resolve: async (file, _, context) =>
        placeOf(file.path).kind === "SKILL" ? (await loadSkill(context, file)).description : null,
    }),
    commit: t.field({
      type: CommitType,
      description: "The commit that last changed it. Its id is a good `base` for a write of this file.",
      resolve: (file, _, context) => loadLastCommit(context, file),
    }),
    blame: t.field({ type: [BlameRangeType], resolve: (file, _, { core }) => blameFile(core, file) }),
    viewerCanEdit: t.boolean({
      resolve: ({ path }, _, { viewer }) =>
        writeAccess(viewer, visibleProjectAt(viewer, path), placeOf(path).kind) !== "NONE",
    }),
  }),
});

export const MemoryFileConnection = connection<MemoryFile>("MemoryFile", MemoryFileType);

const MemoryEntryType = builder.objectRef<FolderEntry>("MemoryEntry").implement({
  fields: (t) => ({
    path: t.exposeString("path"),
    name: t.exposeString("name"),
    file: t.expose("file", { type: MemoryFileType, nullable: true, description: "Null for a folder." }),
    fileCount: t.exposeInt("fileCount", { description: "Of a folder: all the files below it." }),
  }),
});

builder.queryFields((t) => ({
  memoryFile: t.field({
    type: MemoryFileType,
    nullable: true,
    description: "Null where no such file exists at that commit, which is the newest unless given.",
    args: { path: t.arg.string({ required: true }), at: t.arg.string() },
    resolve: (_, { path, at }, caller) => findFile(caller, path, at),
  }),
  presentPath: t.string({
    nullable: true,
    description:
      "Where the file that was at `path` in the commit `at` is now, after moves and renames. Null while its agent is retired.",
    args: { path: t.arg.string({ required: true }), at: t.arg.string({ required: true }) },
    resolve: (_, { path, at }, caller) => presentPath(caller, path, at),
  }),
  memoryFolder: t.field({
    type: [MemoryEntryType],
    description: "What lies directly in a folder, folders first. With `deep`, every file below it instead.",
    args: { path: t.arg.string({ required: true }), at: t.arg.string(), deep: t.arg.boolean() },
    resolve: (_, { path, at, deep }, caller) => listFolder(caller, path, at, deep ?? false),
  }),
}));

import { headOf } from "@dugout/core/memory";
import {
  importablePaths,
  importMemory,
  itemKinds,
  itemStates,
  type MemoryImport,
  type Planned,
  type SourceRecord,
  sourcesOfProject,
} from "@dugout/core/team";
import { builder } from "../builder.ts";
import { CommitType } from "./commit.ts";
import { FileDiffType } from "./file-diff.ts";
import { FileInput } from "./file-input.ts";

const MAX_DIFFS = 20;

const ItemKindType = builder.enumType("MemoryImportKind", { values: itemKinds });
const ItemStateType = builder.enumType("MemoryImportState", { values: itemStates });

const ItemType = builder.objectRef<Planned>("MemoryImportItem").implement({
  description: "One skill, agent, rule or document of a source.",
  fields: (t) => ({
    kind: t.expose("kind", { type: ItemKindType }),
    state: t.expose("state", { type: ItemStateType }),
    from: t.exposeString("from", { description: "Its file or folder in the source." }),
    to: t.exposeString("to", {
      description: "Its place within the project's folder. `only` and `replace` take this.",
    }),
    description: t.string({
      description: "Its first 300 characters.",
      resolve: ({ description }) => description.slice(0, 300).toWellFormed(),
    }),
    notes: t.exposeStringList("notes", {
      description: "What you should know of it, and for a REFUSED one the causes.",
    }),
    chosen: t.exposeBoolean("chosen", { description: "Whether this import takes it." }),
    files: t.field({
      type: [FileDiffType],
      description:
        "What taking it would change, in up to 20 files. Empty where the memory has none of them yet.",
      resolve: ({ changes }) => (changes.some(({ before }) => before) ? changes.slice(0, MAX_DIFFS) : []),
    }),
  }),
});

const SkippedType = builder.objectRef<MemoryImport["skipped"][number]>("SkippedFile").implement({
  fields: (t) => ({ path: t.exposeString("path"), reason: t.exposeString("reason") }),
});

const MemoryImportType = builder.objectRef<MemoryImport>("MemoryImport").implement({
  fields: (t) => ({
    source: t.exposeString("source"),
    sourceCommit: t.exposeString("sourceCommit", { nullable: true, description: "Null for a folder." }),
    items: t.expose("items", { type: [ItemType] }),
    skipped: t.expose("skipped", {
      type: [SkippedType],
      description: "Files of the source that have no place here.",
    }),
    commit: t.expose("commit", {
      type: CommitType,
      nullable: true,
      description: "Null in a preview, and where nothing changed.",
    }),
  }),
});

const MemorySourceType = builder.objectRef<SourceRecord>("MemorySource").implement({
  description: "A folder or a repository that skills, agents or rules were imported from.",
  fields: (t) => ({
    name: t.string({ resolve: ({ source, folder }) => (folder ? `${source}: ${folder}` : source) }),
    url: t.string({
      nullable: true,
      description: "What to give `importMemory` for an update. Null for a folder.",
      resolve: ({ source, folder, ref, commit }) =>
        commit &&
        (folder
          ? `${source}/tree/${encodeURIComponent(ref ?? "HEAD")}/${folder.split("/").map(encodeURIComponent).join("/")}`
          : source),
    }),
    sourceCommit: t.exposeString("commit", { nullable: true }),
    itemCount: t.int({ resolve: ({ items }) => items.length }),
  }),
});

const ImportMemoryInput = builder.inputType("ImportMemoryInput", {
  description: "Give one of `url`, `files` and `upload`.",
  fields: (t) => ({
    project: t.string({ required: true }),
    url: t.string({ description: "Of a Git repository, or of a folder's page on its forge." }),
    ref: t.string({ description: "The branch, tag or commit that this import and later ones take." }),
    sourceCommit: t.string({ description: "That of a preview, so that exactly what was shown is taken." }),
    files: t.field({ type: [FileInput], description: "A folder's files, with paths that start within it." }),
    upload: t.id({ description: "A file from POST /files that holds a list like `files` as gzipped JSON." }),
    name: t.string({ description: "Of the folder. An import of the same name is an update." }),
    into: t.string({ description: "A folder below `skills` for the new skills." }),
    only: t.stringList({ description: "Takes these items alone. The others are not offered again." }),
    replace: t.stringList({
      description: "Makes these items as the source has them, whatever is lost here.",
    }),
    preview: t.boolean({ description: "Changes nothing." }),
  }),
});

builder.mutationField("importMemory", (t) =>
  t.field({
    type: MemoryImportType,
    description:
      "Commits the skills, agents and rules of a folder or a repository with their source. Again, it takes what has changed there and keeps edits made here.",
    args: { input: t.arg({ type: ImportMemoryInput, required: true }) },
    resolve: (_, { input }, caller) => importMemory(caller, input),
  }),
);

builder.queryField("importablePaths", (t) =>
  t.stringList({
    description:
      "Of the paths within a folder, those that `importMemory` looks at. The rest need not be sent.",
    args: { paths: t.arg.stringList({ required: true }) },
    resolve: (_, { paths }) => importablePaths(paths.filter((path) => path.length <= 1000)),
  }),
);

builder.prismaObjectField("Project", "memorySources", (t) =>
  t.field({
    type: [MemorySourceType],
    resolve: async (project, _, { core }) => sourcesOfProject(core, await headOf(core), project),
  }),
);

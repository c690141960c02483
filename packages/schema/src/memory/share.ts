import { caughtOn, missedOn, ruleRecordsOf } from "@dugout/core/coach";
import { may } from "@dugout/core/kernel";
import {
  fileAt,
  maySeeShare,
  mayStopSharing,
  parseRule,
  placeOf,
  pointersTo,
  projectAt,
  readTexts,
  SHAREABLE,
  type Share,
  shareAt,
  shareMemory,
  sharesIn,
  stopSharing,
} from "@dugout/core/memory";
import { builder } from "../builder.ts";
import { batched } from "../loaders.ts";
import { MemoryFileKindType, MemoryFileType } from "./memory-file.ts";
import { MemoryChangeType } from "./memory-mutations.ts";
import { loadHead } from "./project-memory.ts";

const loadRecord = batched(({ core }, paths: readonly string[]) => ruleRecordsOf(core, paths));
const loadText = batched(async (context, paths: readonly string[]) => {
  const head = await loadHead(context, "head");
  return readTexts(
    context.core,
    paths.map((path) => fileAt(head, path)),
  );
});

const keyOf = (path: string): string => (path.split("/")[1] ?? "").toUpperCase();
const isRule = (path: string): boolean => placeOf(path).kind === "RULE";

const ShareType = builder.objectRef<Share>("Share").implement({
  description:
    "One project's rule, skill or document, as another project gets it. It stays one file with one record.",
  fields: (t) => ({
    id: t.exposeID("id", { description: "The path of the pointer in the project that gets it." }),
    source: t.exposeString("source", { description: "The path of the file itself." }),
    kind: t.field({ type: MemoryFileKindType, resolve: ({ source }) => placeOf(source).kind }),
    from: t.string({ description: "The key of the file's project.", resolve: ({ source }) => keyOf(source) }),
    to: t.string({ description: "The key of the project that gets it.", resolve: ({ id }) => keyOf(id) }),
    handle: t.exposeString("handle", {
      nullable: true,
      description: "Of the one agent who gets a rule. Null where the whole project gets it.",
    }),
    content: t.string({
      description: "The file as it is now. Of a rule, its text alone.",
      async resolve({ source }, _, context) {
        const text = await loadText(context, source);
        return text && isRule(source) ? parseRule(source, text).text : text;
      },
    }),
    catches: t.int({
      nullable: true,
      description: "Of a rule: the number of tasks, in any project, on which the Coach credited it.",
      resolve: async ({ source }, _, context) =>
        isRule(source) ? caughtOn(await loadRecord(context, source)).length : null,
    }),
    misses: t.int({
      nullable: true,
      description: "Of a rule: the number of tasks, in any project, on which it was ignored.",
      resolve: async ({ source }, _, context) =>
        isRule(source) ? missedOn(await loadRecord(context, source)).length : null,
    }),
    viewerCanOpenSource: t.boolean({
      description: "Whether you can see the file's project, and so its history.",
      resolve: ({ source }, _, { viewer }) =>
        may(viewer, "read", projectAt(viewer.directory, source)?.id ?? ""),
    }),
    viewerCanStop: t.boolean({ resolve: (share, _, { viewer }) => mayStopSharing(viewer, share) }),
  }),
});

builder.prismaObjectField("Project", "shares", (t) =>
  t.field({
    type: [ShareType],
    description: "What other projects share with it and with its agents.",
    resolve: async (project, _, context) => sharesIn((await loadHead(context, "head")).tree, project),
  }),
);

builder.objectFields(MemoryFileType, (t) => ({
  share: t.field({
    type: ShareType,
    nullable: true,
    description: "Of a SHARE that still stands: what it points to.",
    async resolve({ path }, _, context) {
      const [share, { tree }] = [shareAt(path), await loadHead(context, "head")];
      return share && tree.file(path) && tree.file(share.source) ? share : null;
    },
  }),
  sharedWith: t.field({
    type: [ShareType],
    description:
      "Who else gets it. An admin of its project sees them all, and others those in their own projects.",
    resolve: async ({ path }, _, context) =>
      pointersTo((await loadHead(context, "head")).tree, [path]).filter((share) =>
        maySeeShare(context.viewer, share),
      ),
  }),
  shareCount: t.int({
    description: "How often it is shared, whether or not you can see with whom.",
    resolve: async ({ path }, _, context) =>
      pointersTo((await loadHead(context, "head")).tree, [path]).length,
  }),
  viewerCanShare: t.boolean({
    description: "With another project in which you are an admin too.",
    resolve: ({ path }, _, { viewer }) =>
      SHAREABLE.includes(placeOf(path).kind) &&
      may(viewer, "administer", projectAt(viewer.directory, path)?.id ?? ""),
  }),
}));

builder.mutationFields((t) => ({
  shareMemory: t.field({
    type: MemoryChangeType,
    description:
      "Gives `project` another project's rule, skill or document, for an admin of both. The CEO's call makes a proposal.",
    args: {
      path: t.arg.string({ required: true }),
      project: t.arg.string({ required: true }),
      agent: t.arg.string({ description: "The handle of the one agent who is to get a rule." }),
      reason: t.arg.string({ description: "For the commit's message." }),
    },
    resolve: (_, args, caller) => shareMemory(caller, args),
  }),
  stopSharing: t.boolean({
    description: "Ends a share, for an admin of either project. The file itself stays.",
    args: { share: t.arg.id({ required: true }) },
    resolve: (_, args, caller) => stopSharing(caller, args),
  }),
}));

import { type Core, inSlices } from "@dugout/core/kernel";
import { diffMemory, isShownTo } from "@dugout/core/memory";
import type { FileChange, FileVersion } from "@dugout/memory";
import { isText, type Patch, patchOf, readText } from "@dugout/memory";
import { builder, type Context } from "../builder.ts";
import { opening } from "../coach/opening.ts";
import { batched } from "../loaders.ts";

/** Loads the files of commits or proposals, without those that the viewer is not shown. */
export function batchedFiles<Key, File extends string | { path: string }>(
  load: (core: Core, keys: readonly Key[]) => Promise<File[][]>,
): (context: Context, key: Key) => Promise<File[]> {
  return batched(async ({ core, viewer }, keys) =>
    (await load(core, keys)).map((files) =>
      files.filter((file) => isShownTo(viewer, typeof file === "string" ? file : file.path)),
    ),
  );
}

const patches = new WeakMap<FileChange, Promise<Patch>>();

function patch(change: FileChange): Promise<Patch> {
  if (!patches.has(change)) patches.set(change, inSlices(patchOf(change)));
  return patches.get(change) as Promise<Patch>;
}

function textOf(file: FileVersion | null): string | null {
  return file && (readText(file.bytes) ?? "");
}

export const FileDiffType = builder.objectRef<FileChange>("FileDiff").implement({
  fields: (t) => ({
    path: t.exposeString("path"),
    before: t.string({
      nullable: true,
      description: "Null where the file did not exist, and empty where it was binary.",
      resolve: ({ path, before }, _, context) => opening(context, path, textOf(before)),
    }),
    after: t.string({
      nullable: true,
      resolve: ({ path, after }, _, context) => opening(context, path, textOf(after)),
    }),
    binary: t.boolean({
      resolve: ({ before, after }) => [before, after].some((file) => file && !isText(file.bytes)),
    }),
    patch: t.string({
      description: "A unified diff, as `git apply` takes it.",
      resolve: (change, _, context) =>
        opening(
          context,
          change.path,
          patch(change).then(({ text }) => text),
        ),
    }),
    additions: t.int({ resolve: async (change) => (await patch(change)).additions }),
    deletions: t.int({ resolve: async (change) => (await patch(change)).deletions }),
  }),
});

builder.queryField("memoryDiff", (t) =>
  t.field({
    type: [FileDiffType],
    description: "Between any two commits, in either order. `path` is a file or a folder.",
    args: {
      from: t.arg.string({ required: true }),
      to: t.arg.string({ required: true }),
      path: t.arg.string(),
    },
    resolve: (_, args, caller) => diffMemory(caller, args),
  }),
);

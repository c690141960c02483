import { type FileChange, fileVersion, writeText } from "@dugout/memory";
import { z } from "zod";
import { type Caller, reference, text } from "../../kernel/index.ts";
import { readContents } from "../files/blobs.ts";
import { refuseFile, tidyPath } from "../files/layout.ts";
import { memoryAt, resolveOid } from "../files/snapshots.ts";
import { checkSize } from "./check-changes.ts";

export const conflictSides = ["YOURS", "THEIRS"] as const;

/** A person's answer to a CONFLICT: its `head`, and for each of its files the text to keep or the side that wins whole. */
export const resolutionInput = z.object({
  base: reference,
  files: z
    .array(
      z
        .object({
          path: text(1000).overwrite(tidyPath),
          content: z.string().nullish(),
          keep: z.enum(conflictSides).nullish(),
        })
        .refine(
          ({ content, keep }) => (content == null) !== (keep == null),
          "needs exactly one of `content` and `keep`",
        ),
    )
    .max(2000),
});

export type Resolution = z.infer<typeof resolutionInput>;

/**
 * Puts the resolved files in the place of the changes that conflicted. They count as made on the resolution's base,
 * so an edit that came after the person saw the conflict is merged in turn, or is a new conflict.
 */
export async function withResolution(
  caller: Caller,
  changes: FileChange[],
  resolution: Resolution | null | undefined,
): Promise<FileChange[]> {
  if (!resolution) return changes;
  const answers = new Map(resolution.files.map((file) => [file.path, file]));
  const stray = resolution.files.find((file) => !changes.some(({ path }) => path === file.path));
  if (stray)
    refuseFile(stray.path, "is no part of this change, or has been moved. Try again without a resolution.");
  const { tree } = await memoryAt(caller.core, await resolveOid(caller, resolution.base));
  const contents = await readContents(
    caller.core,
    resolution.files.map(({ path }) => tree.file(path)),
  );
  return changes.flatMap((change) => {
    const answer = answers.get(change.path);
    if (!answer) return [change];
    if (answer.keep === "THEIRS") return [];
    const before = contents(tree.file(change.path));
    if (answer.content == null) return [{ ...change, before }];
    checkSize(change.path, answer.content.length);
    return [
      { ...change, before, after: fileVersion(writeText(answer.content, before?.bytes), before?.executable) },
    ];
  });
}

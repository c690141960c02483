import { type MemoryChange, restoreFile, revertCommit, writeMemory } from "@dugout/core/memory";
import { builder } from "../builder.ts";
import { CommitType } from "./commit.ts";
import { FileInput } from "./file-input.ts";
import { ProposalType } from "./proposal.ts";
import { ResolutionInput } from "./resolution.ts";

const WriteMemoryInput = builder.inputType("WriteMemoryInput", {
  fields: (t) => ({
    base: t.string({ required: true, description: "The commit at which you read the files." }),
    message: t.string({ required: true }),
    files: t.field({ type: [FileInput], required: true }),
  }),
});

export const MemoryChangeType = builder.objectRef<MemoryChange>("MemoryChange").implement({
  description: "A commit, a proposal, or neither where nothing changed.",
  fields: (t) => ({
    commit: t.expose("commit", { type: CommitType, nullable: true }),
    proposal: t.expose("proposal", { type: ProposalType, nullable: true }),
  }),
});

builder.mutationFields((t) => ({
  writeMemory: t.field({
    type: MemoryChangeType,
    description:
      "Edits made since `base` are kept. An overlap is CONFLICT, whose extensions hold `head` and " +
      "`conflicts: [{ path, base, yours, theirs, merged, parts }]`.",
    args: { input: t.arg({ type: WriteMemoryInput, required: true }) },
    resolve: (_, { input }, caller) => writeMemory(caller, input),
  }),
  revertCommit: t.field({
    type: MemoryChangeType,
    description: "Undoes a commit, or the chosen files of it, and keeps later edits. A move is undone whole.",
    args: {
      oid: t.arg.string({ required: true }),
      paths: t.arg.stringList(),
      resolution: t.arg({ type: ResolutionInput }),
    },
    resolve: (_, args, caller) => revertCommit(caller, args),
  }),
  restoreFile: t.field({
    type: MemoryChangeType,
    description:
      "Writes the file as it was at the commit `from`, where it lies now. `path` is the one that it had then, or has now.",
    args: {
      path: t.arg.string({ required: true }),
      from: t.arg.string({ required: true }),
      base: t.arg.string({ required: true }),
    },
    resolve: (_, args, caller) => restoreFile(caller, args),
  }),
}));

import { conflictSides } from "@dugout/core/memory";
import { builder } from "../builder.ts";

const ConflictSideType = builder.enumType("ConflictSide", { values: conflictSides });

const ResolvedFileInput = builder.inputType("ResolvedFileInput", {
  fields: (t) => ({
    path: t.string({ required: true }),
    content: t.string({ description: "The text that the file is to have." }),
    keep: t.field({
      type: ConflictSideType,
      description: "In place of `content`: that side whole, also where it is a deletion.",
    }),
  }),
});

export const ResolutionInput = builder.inputType("ResolutionInput", {
  description: "The answer to a CONFLICT.",
  fields: (t) => ({
    base: t.string({ required: true, description: "The error's `head`." }),
    files: t.field({
      type: [ResolvedFileInput],
      required: true,
      description: "One for each of its `conflicts`.",
    }),
  }),
});

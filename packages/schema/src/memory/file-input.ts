import { builder } from "../builder.ts";

export const FileInput = builder.inputType("FileInput", {
  fields: (t) => ({
    path: t.string({ required: true }),
    content: t.string({ description: "Null deletes the file." }),
    base64: t.string({ description: "In place of `content`, for a skill's binary files." }),
    executable: t.boolean({ description: "As it was, unless given." }),
  }),
});

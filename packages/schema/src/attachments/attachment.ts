import { type AttachedFile, filesOf, signedUrl } from "@dugout/core/board";
import { builder } from "../builder.ts";
import { TaskType } from "../tasks/task.ts";
import { CommentType } from "../threads/thread.ts";

const AttachmentType = builder.objectRef<AttachedFile>("Attachment").implement({
  description: "Upload one with `POST /files?project=KEY&name=NAME`, and pass its id in `attachments`.",
  fields: (t) => ({
    id: t.exposeID("id"),
    name: t.exposeString("name"),
    mediaType: t.exposeString("mediaType"),
    size: t.exposeInt("size", { description: "In bytes." }),
    url: t.string({
      description: "A path on this server that needs no token, good for at least ten minutes.",
      resolve: (file, _, { core }) => signedUrl(core, file),
    }),
  }),
});

builder.prismaObjectField(TaskType, "attachments", (t) =>
  t.field({
    select: { attachments: true },
    type: [AttachmentType],
    description: "Its own, without those of its comments.",
    resolve: filesOf,
  }),
);

builder.prismaObjectField(CommentType, "attachments", (t) =>
  t.field({ select: { attachments: true }, type: [AttachmentType], resolve: filesOf }),
);

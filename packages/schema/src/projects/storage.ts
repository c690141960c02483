import { readStorage, type Storage } from "@dugout/core/schedule";
import { builder } from "../builder.ts";
import { ProjectType } from "./project.ts";

const PartType = builder.objectRef<Storage["parts"][number]>("StoragePart").implement({
  fields: (t) => ({ name: t.exposeString("name"), bytes: t.exposeFloat("bytes") }),
});

const UploadsType = builder.objectRef<Storage["uploads"][number]>("ProjectUploads").implement({
  fields: (t) => ({ project: t.expose("project", { type: ProjectType }), bytes: t.exposeFloat("bytes") }),
});

const StorageType = builder.objectRef<Storage>("Storage").implement({
  fields: (t) => ({
    freeBytes: t.exposeFloat("freeBytes", {
      description: "On the disk of the answering node's data directory.",
    }),
    totalBytes: t.exposeFloat("totalBytes"),
    parts: t.expose("parts", { type: [PartType], description: "Largest first." }),
    uploads: t.expose("uploads", { type: [UploadsType], description: "Largest first." }),
  }),
});

builder.queryField("storage", (t) =>
  t.field({
    type: StorageType,
    description: "For global admins: what takes the room.",
    resolve: (_, __, caller) => readStorage(caller),
  }),
);
